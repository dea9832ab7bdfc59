"""Scores on held-out drawings, and the paper's experiment."""
