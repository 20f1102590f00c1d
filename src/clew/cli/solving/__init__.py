"""`clew solve`. `dispatch` reads the source, and there is a file for each kind that it can be."""
