"""Curve-based editing and style transfer (Chen): rules, a renderer, and the search for their values."""
