"""Sliding tiles: a reversible problem with an estimate, which `clew.compile` takes as it is."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from numbers import Integral

import clew

UP, LEFT, RIGHT, DOWN = range(4)  # The opposite of a move is 3 - move.


class Tiles:
    """Slide the tiles of a square board into the order 0, 1, 2..., where 0 is the blank.

    A move takes the blank up (0), left (1), right (2) or down (3). A board that cannot be solved
    offers no moves, so every search answers it at once, and its state graph is that board alone.

    Args:
        tiles: Row by row, on a board of 2 to 5 a side.

    Raises:
        InputError: They are not each number once.

    Example:
        >>> clew.shortest_path(Tiles([1, 2, 0, 3, 4, 5, 6, 7, 8])).moves
        [1, 1]
    """

    def __init__(self, tiles: Iterable[int]) -> None:
        tiles = [*tiles] if isinstance(tiles, Iterable) else []
        side, cells = math.isqrt(len(tiles)), range(len(tiles))
        is_numbered = all(isinstance(tile, Integral) for tile in tiles) and {*tiles} == {*cells}
        if not 2 <= side <= 5 or len(tiles) != side * side or not is_numbered:
            raise clew.InputError("a board holds each of 0 to 3, 8, 15 or 24 once, row by row")
        self._board = [int(tile) for tile in tiles]
        self._blank = self._board.index(0)
        self._steps = [-side, -1, 1, side]
        self._away = [  # How far a tile is from home in each cell.
            [abs(tile // side - at // side) + abs(tile % side - at % side) for at in cells]
            for tile in cells
        ]
        self._distance = sum(self._away[tile][at] for at, tile in enumerate(self._board) if tile)
        self._ways = [
            (row > 0) << UP
            | (col > 0) << LEFT
            | (col < side - 1) << RIGHT
            | (row < side - 1) << DOWN
            for row, col in (divmod(at, side) for at in cells)
        ]
        # A move swaps two cells and takes the blank one step, so these keep to one parity.
        swaps = sum(first > second for first, second in combinations(tiles, 2))
        if (swaps + self._away[0][self._blank]) % 2:
            self._ways = [0] * len(tiles)

    def moves(self) -> Iterator[int]:
        return clew.bits(self._ways[self._blank])

    def do(self, move: int) -> None:
        self._slide(self._blank + self._steps[move])

    def undo(self, move: int) -> None:
        self._slide(self._blank - self._steps[move])

    def way_back(self, move: int) -> int:
        return 3 - move

    def _slide(self, cell: int) -> None:
        blank, tile = self._blank, self._board[cell]
        self._distance += self._away[tile][blank] - self._away[tile][cell]
        self._board[blank], self._board[cell], self._blank = tile, 0, cell

    def is_goal(self) -> bool:
        return self._distance == 0

    def estimate(self) -> int:
        """The steps that the tiles are from home, of which a move saves one at most."""
        return self._distance

    def key(self) -> tuple[int, int]:
        """Five bits a tile, twelve tiles a word. The first tile follows from the others."""
        even = odd = 0
        for cell in range(1, len(self._board)):
            even, odd = odd << 5 | self._board[cell], even
        return even, odd

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self._board)

    def scene(self, board: tuple[int, ...]) -> clew.Scene:
        side = math.isqrt(len(board))
        scene = clew.Scene(side, side)
        for at, tile in enumerate(board):
            if tile:
                scene.disc(*divmod(at, side), tile, "first" if tile == at else "second")
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.snapshot())._repr_mimebundle_()
