"""Example problems. Each uses only what any user could."""

from clew.puzzles.frogs import Frogs
from clew.puzzles.jugs import Jugs
from clew.puzzles.knight import Knight
from clew.puzzles.queens import Queens
from clew.puzzles.tiles import Tiles

__all__ = ["Frogs", "Jugs", "Knight", "Queens", "Tiles"]
