"""`clew.watch`: a user's own recursion as a trace. A call is a node, whose cost is its depth."""
