"""The validity study: a grid of runs, and how well each internal measure follows the F-measure over it."""
