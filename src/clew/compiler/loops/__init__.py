"""The search loops, compiled round the rules, and the Python that drives them."""
