"""Codes for blocks and architectures, and their lowering to a flat Program."""
