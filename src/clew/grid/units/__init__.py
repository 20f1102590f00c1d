"""Moving units on a map that may change: the flow field and the walker."""
