"""Prepared maps: a contraction hierarchy over the cells, or over the corners of walls.

    preparation.py  Building one, and asking it for routes.
    stored.py       Its stored form, for files and pickles.
    differences.py  What the edits since then have changed.
    network.py      The kernels that turn two cells into a route.
    subgoals.py     The graph of corners that stands for a uniform map of squares.
    snapshot.py     The map as it was when it was prepared.

A hierarchy is never edited. It answers for its snapshot, and `query/prepared_query.py` takes that
answer only where it can prove that the differences do not matter.
"""
