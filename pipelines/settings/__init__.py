"""Every default, once. Light to import, since the command line's help reads it."""
