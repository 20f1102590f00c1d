"""The solvers that count and list solutions."""
