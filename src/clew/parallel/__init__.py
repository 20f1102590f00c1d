"""Sharing work among threads, processes or a cluster, and saving a search to resume it.

Glossary
    crew      An executor's workers, all working on one *subject*: a problem, a map, a generator.
    way       A node of the search tree, as an index into `moves()` at each level. An index counts
              from the last move, so it is also the number of moves still to be tried there.
    span      A stretch of the depth-first order: a node, and much of what comes after it.
    job       One span, searched for a budget of nodes. It gives back the span that it left.
    ledger    The spans that are open, in order, and the totals of all that is done.
"""
