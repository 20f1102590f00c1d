"""Mazes of hexes, triangles and rings, and those cut out by a mask. They run on the graph core.

A `Tiling` (`clew.core.tiling`) numbers the cells and their sides. A maze is a tiling with a flag
for each side that is open: a passage if it lies between two cells, and else a gap.

    builder.py   One maze from a seed and an index.
    maze.py      `ShapedMaze`, and its searches.
    carving.py   The generators, over any adjacency.
    measure.py   Distances and difficulty.
    events.py    From the events of kernels to a trace.
    masks.py     From a picture, an array or a word to the cells that are kept.
"""
