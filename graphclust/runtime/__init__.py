"""How work runs: compiled kernels, threads, Dask and progress."""
