"""The release, which stored runs record and Dask workers must share."""

VERSION = "0.2.0"
