"""Graph neural architecture search. Importing this package loads nothing heavy."""

__version__ = "0.1.0"
