"""`clew generate`, with a file for each kind of puzzle."""
