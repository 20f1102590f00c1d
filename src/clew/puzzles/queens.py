"""N queens: a reversible problem on bit masks, which `clew.compile` takes as it is."""

from collections.abc import Iterator

import clew


class Queens:
    """Place a queen on each row so that none attacks another. A move is the next one's column.

    >>> clew.count_paths(Queens(6))
    4
    """

    def __init__(self, size: int = 8) -> None:
        if not 1 <= size <= 32:
            raise clew.InputError(f"the board's size is from 1 to 32, not {size}")
        self.size = size
        self.row = 0
        self.placed = [0] * 32  # The column of each row's queen.
        # A bit for each line that is free or attacked. Diagonals are numbered by column + row, and
        # by column - row + size - 1, so that a shift lines either kind up with a row.
        self.free_columns = (1 << size) - 1
        self.rising = self.falling = 0

    def moves(self) -> Iterator[int]:
        attacked = self.rising >> self.row | self.falling >> (self.size - 1 - self.row)
        return clew.bits(self.free_columns & ~attacked)

    def do(self, column: int) -> None:
        self.placed[self.row] = column
        self.toggle(column)
        self.row += 1

    def undo(self, column: int) -> None:
        self.row -= 1
        self.toggle(column)

    def toggle(self, column: int) -> None:
        self.free_columns ^= 1 << column
        self.rising ^= 1 << (column + self.row)
        self.falling ^= 1 << (column + self.size - 1 - self.row)

    def is_goal(self) -> bool:
        return self.row == self.size

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self.placed[: self.row])

    def scene(self, columns: tuple[int, ...]) -> clew.Scene:
        scene = clew.Scene(self.size, self.size)
        for row in range(self.size):
            for column in range((row + 1) % 2, self.size, 2):
                scene.cell(row, column, "muted")
        for row, column in enumerate(columns):
            scene.disc(row, column, "first", "Q")
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.snapshot())._repr_mimebundle_()
