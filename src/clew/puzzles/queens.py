"""N queens: a reversible problem on bit masks, which `clew.compile` takes as it is."""

from collections.abc import Iterator

import clew


class Queens:
    """Place a queen on each row so that none attacks another. A move is the next one's column.

    Args:
        size: The side of the board.

    Raises:
        InputError: It is not from 1 to 32.

    Example:
        >>> clew.count_paths(Queens(6))
        4
    """

    def __init__(self, size: int = 8) -> None:
        if size not in range(1, 33):
            raise clew.InputError(f"the board's size is from 1 to 32, not {size!r}")
        self._size = int(size)
        self._row = 0
        self._placed = [0] * 32  # The column of each row's queen.
        # A bit for each line that is free or attacked. Diagonals are numbered by column + row, and
        # by column - row + size - 1, so that a shift lines either kind up with a row.
        self._free_columns = (1 << self._size) - 1
        self._rising = self._falling = 0

    def moves(self) -> Iterator[int]:
        attacked = self._rising >> self._row | self._falling >> (self._size - 1 - self._row)
        return clew.bits(self._free_columns & ~attacked)

    def do(self, column: int) -> None:
        self._placed[self._row] = column
        self._toggle(column)
        self._row += 1

    def undo(self, column: int) -> None:
        self._row -= 1
        self._toggle(column)

    def _toggle(self, column: int) -> None:
        self._free_columns ^= 1 << column
        self._rising ^= 1 << (column + self._row)
        self._falling ^= 1 << (column + self._size - 1 - self._row)

    def is_goal(self) -> bool:
        return self._row == self._size

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self._placed[: self._row])

    def scene(self, columns: tuple[int, ...]) -> clew.Scene:
        scene = clew.Scene(self._size, self._size)
        for row in range(self._size):
            for column in range((row + 1) % 2, self._size, 2):
                scene.cell(row, column, "muted")
        for row, column in enumerate(columns):
            scene.disc(row, column, "Q", "first")
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.snapshot())._repr_mimebundle_()
