"""Measures of agreement with reference classes."""
