"""Neural style transfer, from files to files."""
