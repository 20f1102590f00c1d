"""What a solver's kernel tells of each puzzle."""


class SolveStats:
    found: int  # Solutions so far.
    nodes: int
    backtracks: int
    complete: int  # Whether `found` is the whole number, or as many as were asked for.
