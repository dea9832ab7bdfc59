"""Warps, recipes, registration and drafts. No Keras, no file access."""
