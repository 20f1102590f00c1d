"""The search algorithms for rules in Python, a file for each."""
