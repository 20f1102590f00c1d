"""Sliding tiles: a reversible problem with an estimate, which `clew.compile` takes as it is."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import clew

UP, LEFT, RIGHT, DOWN = range(4)  # The opposite of a move is 3 - move.
ANY_WAY = 0b1111


class Tiles:
    """Slide the tiles of a square board into the order 0, 1, 2..., where 0 is the blank.

    A move takes the blank up (0), left (1), right (2) or down (3). A board that cannot be solved
    offers no moves, so every search answers it at once, and its state graph is that board alone.

    >>> clew.shortest_path(Tiles([1, 2, 0, 3, 4, 5, 6, 7, 8])).moves
    [1, 1]
    """

    def __init__(self, tiles: Sequence[int]) -> None:
        side, cells = math.isqrt(len(tiles)), range(len(tiles))
        if not 2 <= side <= 5 or sorted(tiles) != list(range(side * side)):
            raise clew.InputError("a board holds each of 0 to 3, 8, 15 or 24 once, row by row")
        self.board = [int(tile) for tile in tiles]
        self.blank = self.board.index(0)
        self.steps = [-side, -1, 1, side]
        self.away = [  # How far a tile is from home in each cell.
            [abs(tile // side - at // side) + abs(tile % side - at % side) for at in cells]
            for tile in cells
        ]
        self.distance = sum(self.away[tile][at] for at, tile in enumerate(self.board) if tile)
        self.onward = ANY_WAY  # Just after a move, all but its opposite.
        self.offered = ANY_WAY
        self.ways = [
            (row > 0) << UP
            | (col > 0) << LEFT
            | (col < side - 1) << RIGHT
            | (row < side - 1) << DOWN
            for row, col in (divmod(at, side) for at in cells)
        ]
        # A move swaps two cells and takes the blank one step, so these keep to one parity.
        swaps = sum(first > second for first, second in combinations(tiles, 2))
        if (swaps + self.away[0][self.blank]) % 2:
            self.ways = [0] * len(tiles)

    def moves(self) -> Iterator[int]:
        return clew.bits(self.ways[self.blank] & self.offered)

    def do(self, move: int) -> None:
        self.slide(self.blank + self.steps[move])
        self.onward, self.offered = ANY_WAY ^ 1 << (3 - move), ANY_WAY

    def undo(self, move: int) -> None:
        self.slide(self.blank - self.steps[move])
        self.onward = self.offered = ANY_WAY

    def slide(self, cell: int) -> None:
        blank, tile = self.blank, self.board[cell]
        self.distance += self.away[tile][blank] - self.away[tile][cell]
        self.board[blank], self.board[cell], self.blank = tile, 0, cell

    def is_goal(self) -> bool:
        return self.distance == 0

    def estimate(self) -> int:
        """Whoever asks is looking for the goal, and so is not offered the move straight back.

        IDA* remembers too few states to rule that move out itself.
        """
        self.offered = self.onward
        return self.distance

    def key(self) -> tuple[int, int]:
        """Five bits a tile, twelve tiles a word. The first tile follows from the others."""
        even = odd = 0
        for cell in range(1, len(self.board)):
            even, odd = odd << 5 | self.board[cell], even
        return even, odd

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self.board)

    def scene(self, board: tuple[int, ...]) -> clew.Scene:
        side = math.isqrt(len(board))
        scene = clew.Scene(side, side)
        for at, tile in enumerate(board):
            if tile:
                scene.disc(*divmod(at, side), "first" if tile == at else "second", str(tile))
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.snapshot())._repr_mimebundle_()
