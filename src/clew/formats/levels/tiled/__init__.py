"""Tiled's maps, by the TMX and JSON map format references at https://doc.mapeditor.org.

A *gid* is a tile's number in the map. Its four highest bits say how the tile is flipped.
"""
