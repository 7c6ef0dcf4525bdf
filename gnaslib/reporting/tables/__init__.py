"""A module for each table. Its `build(plan)` returns a Table."""
