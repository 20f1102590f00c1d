"""Reading a maze that is typed as text.

symbol   A character, or a table's field of one character.
mark     The symbol of a start or a goal.
rows     A maze at one symbol a cell, so that a wall fills a cell.
lattice  A maze whose walls lie between its cells.
gap      An opening in the outer wall.
pointer  An arrow or a label outside a gap.
"""
