"""A user's own rules, in everyday Python, searched as machine code.

    translator    Python to LLVM's assembly. It knows nothing of search.
    loops         The search loops, and the adapters by which they call rules of each style. Both
                  are written in Python, for the translator.
    runtime       A program for one set of rules, its cached machine code, and its memory.
    drivers       Python's side of each loop: limits, growing tables and reading out paths.
    verification  Compares the first states with Python's, and replays each solution.
    engine        Takes the place of the Python engine's inner loops.

The loops follow the Python engine step for step. Where machine code could give another result than
Python, it fails, and the search begins again in Python.
"""
