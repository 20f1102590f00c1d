"""Routes made of straight legs at any angle.

One geometry serves them all. A wall is a solid square. A leg may graze it, and never passes between
two that touch.

Glossary
    point      `(row, col)` in half cells of the padded map, so that all of it is whole numbers: a
               cell's top-left corner is twice its position, and its centre one more each way.
    corner     A point where one of the four cells that meet is a wall. Paths bend there.
    frame      One of the eight ways to turn and flip the map, so that what matters lies at positive
               x (*along* the rows) and y (*across* them).
    beam       A fan of rays from one point, all of which have got as far as some row of a frame.
    leg        The segment between two waypoints.
"""
