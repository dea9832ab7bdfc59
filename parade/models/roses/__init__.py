"""GANs N' Roses (arXiv 2106.06561): content is where things are, and style is how they look."""
