"""A search for the player, which runs in a browser and holds no rules of its own.

parcel  JSON with arrays beside it: the one form in which Python and a page talk.
reel    All that the player needs to play one trace, but for the labels and scenes of its states.
states  Those labels and scenes. A saved page holds them, and the studio is asked for each.
layer   The strokes of one stage of a planner, which the player can show or hide.
skin    Artwork that a problem asks for in place of its scenes. The only one is the pond.
fence   A wall between two cells.

The player's modules are in `player`, where `player.js` is the place to start.
"""
