"""The commands, in modules that each have `add_commands`."""
