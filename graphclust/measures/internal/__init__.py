"""Measures that need no reference classes."""
