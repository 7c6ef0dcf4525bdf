"""Named datasets and their splits, from raw files to a Graph."""
