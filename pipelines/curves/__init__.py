"""Tracing pictures to Beziers, editing them by rules, and finding the rules that give them a style."""
