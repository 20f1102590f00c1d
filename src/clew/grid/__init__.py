"""Shortest paths on a map of square cells.

Glossary
    position   `(row, col)`, as users give it.
    cell       A position's index in the flattened map, which has a ring of walls added round it.
               The ring is why kernels need no bounds checks.
    heading    One of eight directions, numbered clockwise from north.
    ground     The walls and costs, as the user gave and edited them.
    terrain    The ground as a unit of one size finds it, with the tables that searches use.
    layer      Land or water. Each is a wall to a unit on the other.
    exits      The headings in which a unit may leave a cell, a bit each. The movement rule lives
               here, and no search knows of it.
    region     Cells that are all connected.
    depot      The terrains and idle workspaces that a grid keeps between queries.
    workspace  The scratch memory of one search at a time.
"""
