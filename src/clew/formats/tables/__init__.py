"""Reading a map from numbers: a table of text, nested lists, or a NumPy array."""
