"""The studio: a local web page over the same pipelines as the command line."""
