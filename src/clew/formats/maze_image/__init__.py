"""Reading a maze from a picture. A cell is a pixel.

paper     The colour of the floor.
ink       The pixels that stand out from the paper. Light ink is read in the negative.
piece     Connected ink. A maze is a few large pieces; letters and arrows are small ones.
corridor  The usual width of the floor between two walls, by which all other sizes are judged.
mark      A spot in another colour than the walls', which shows an end.
outside   The floor that a ball, wider than any gap, touches as it rolls round the maze.
gap       A place where the maze's own floor meets the outside.
desk      What lies round the page in a photograph.
reading   An `Interpretation` of the picture: its walls, marks, outside and gaps.
flaw      A reason not to trust a reading, which is then given no ends.
"""
