"""From artists' files to pictures and stages. `survey`, `ink.files` and `ink.folder` are the ways in."""
