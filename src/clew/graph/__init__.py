"""Searches over directed, weighted adjacency: the core under every map but the flat, square one.

    best_first.py     Breadth-first search, Dijkstra's algorithm and A*, forwards or backwards.
    bidirectional.py  Two such searches, which meet in the middle.
    hierarchy         Contraction hierarchies, for graphs that are asked many questions.
    workspace.py      Their scratch memory.
    lattice.py        Squares, hexes, voxels and floors: who neighbours whom, and how far apart.
    heuristic.py      A*'s estimate, which stays consistent with wrap-around and links.
    adjacency.py      The graph that kernels read, to and from compressed sparse rows.

Notation
    node    A number from 0. On a map, a cell.
    step    An edge that a lattice repeats at every node. It is stored as one bit of `exits`.
    kind    Nodes of one kind have the same offset for each step: odd rows, say, or the last column.
    arc     An edge that is listed on its own, with its whole cost. A map's links are arcs.
    state   A node, or with turn costs a node and the step by which it was entered.
"""
