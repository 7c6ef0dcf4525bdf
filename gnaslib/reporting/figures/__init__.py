"""A module for each figure. Its `draw(plan)` returns a matplotlib Figure."""
