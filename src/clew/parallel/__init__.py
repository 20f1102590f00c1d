"""Sharing work among threads, processes or a cluster, and saving a search to resume it.

Glossary
    subject   What all the calls on a worker pool share: a problem, a map or a generator.
    way       A node of the search tree, as an index into `moves()` at each level. An index counts
              from the last move, so it is also the number of moves still to be tried there.
    span      A range of the depth-first order: a node, and much of what comes after it.
    job       One span, searched for a budget of nodes. It gives back the span that it left.

Checkpoints use `way` and `span` as keys.
"""
