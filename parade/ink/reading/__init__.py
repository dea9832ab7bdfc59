"""From the files that artists have to pictures and stages. `ink.files` and `ink.folder` are the ways in."""
