"""The knight's tour: a reversible problem in which the order of the moves is everything."""

from itertools import product

import clew

Square = tuple[int, int]
LEAPS = [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)]
MOST_CHECKERED = 50 * 50  # Squares. More would only blur the tour.


class Knight:
    """Visit every square once, from the top left. A move is the square to leap to.

    Args:
        rows: The height of the board.
        cols: Its width; by default the same.

    Raises:
        InputError: A side is not from 1 to 1,000.

    Example:
        >>> len(clew.find_path(Knight(8)).moves)
        63
    """

    def __init__(self, rows: int = 8, cols: int | None = None) -> None:
        cols = rows if cols is None else cols
        if rows not in range(1, 1001) or cols not in range(1, 1001):
            raise clew.InputError(f"a side has 1 to 1,000 squares, not {rows!r} by {cols!r}")
        self._rows, self._cols = int(rows), int(cols)
        self._tour = [(0, 0)]
        self._unvisited = {*product(range(self._rows), range(self._cols))} - {(0, 0)}

    def _leaps_from(self, square: Square) -> list[Square]:
        landings = ((square[0] + rows, square[1] + cols) for rows, cols in LEAPS)
        return [landing for landing in landings if landing in self._unvisited]

    def moves(self) -> list[Square]:
        """By Warnsdorff's rule: first the square with the fewest ways on, then the outermost."""

        def rank(square: Square) -> tuple[int, int]:
            row, col = 2 * square[0] + 1 - self._rows, 2 * square[1] + 1 - self._cols
            return len(self._leaps_from(square)), -(row * row + col * col)

        return sorted(self._leaps_from(self._tour[-1]), key=rank)

    def do(self, square: Square) -> None:
        self._unvisited.remove(square)
        self._tour.append(square)

    def undo(self, square: Square) -> None:
        self._unvisited.add(self._tour.pop())

    def is_goal(self) -> bool:
        return not self._unvisited

    def snapshot(self) -> tuple[Square, ...]:
        return tuple(self._tour)

    def scene(self, tour: tuple[Square, ...]) -> clew.Scene:
        scene = clew.Scene(self._rows, self._cols).line(tour)
        if self._rows * self._cols <= MOST_CHECKERED:
            for row, col in product(range(self._rows), range(self._cols)):
                if (row + col) % 2:
                    scene.cell(row, col, "muted")
        for number, (row, col) in enumerate(tour, 1):
            scene.disc(row, col, number, "first" if number == 1 else "plain")
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.snapshot())._repr_mimebundle_()
