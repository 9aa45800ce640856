"""Rank stored documents, and cluster the hits."""
