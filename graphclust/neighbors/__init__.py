"""Nearest-neighbour search over sparse and dense vectors."""
