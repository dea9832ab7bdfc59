"""Figures in the formats of print, plotter, cutter and screen. Each writer gives bytes."""
