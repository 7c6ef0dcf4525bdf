"""Carry out one Job of a Plan, from a prepared graph to a published record."""
