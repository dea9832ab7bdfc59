"""Long jobs in numbered pieces, which are made anywhere, and made only once. See docs/cluster.md."""
