"""Cluster documents on a similarity graph, and measure how far to trust the result."""

import lazy_loader

from graphclust.model.version import VERSION

__version__ = VERSION

# The names of __init__.pyi load on first use, so that `graphclust --help` does not wait for Numba and SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
