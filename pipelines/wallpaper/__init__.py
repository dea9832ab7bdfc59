"""Wallpaper: seamless tiles, and endless panels.

The wall is a row of panels, each of which wraps from top to bottom. A layout gives the figures that
belong to one panel, some of which reach into its neighbours. A tile is a wall whose panels are all alike.
"""
