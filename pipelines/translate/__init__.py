"""Unpaired translation with GANs N' Roses: one picture, many styles."""
