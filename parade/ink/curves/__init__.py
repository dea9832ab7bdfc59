"""Drawings as cubic Beziers: fitting them, and finding how they hang together."""
