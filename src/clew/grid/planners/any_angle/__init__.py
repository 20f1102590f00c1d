"""Shortest paths at any angle: A* over wall corners, whose successors come from a visibility sweep.

A wall is a solid square. A leg may graze it, and never passes between two that touch.

Notation
    point      `(row, col)` in half cells of the padded map, so that all of it is whole numbers: a
               cell's top-left corner is twice its position, and its centre one more each way.
    corner     A point where one of the four cells that meet is a wall. Paths bend there.
    frame      One of the eight ways to turn and flip the map, so that what matters lies at positive
               x (*along* the rows) and y (*across* them).
    root       The point from which a sweep looks.
    interval   The part of a row that is visible from the root, between two rays.
"""
