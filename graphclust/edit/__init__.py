"""Steps that make one result from another: add, merge, rename, import and repeat."""
