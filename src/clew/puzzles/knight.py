"""The knight's tour: a reversible problem in which the order of the moves is everything."""

import clew

Square = tuple[int, int]
LEAPS = [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)]


class Knight:
    """Visit every square once, from the top left. A move is the square to leap to.

    >>> len(clew.find_path(Knight(8)).moves)
    63
    """

    def __init__(self, rows: int = 8, cols: int | None = None) -> None:
        self.rows, self.cols = rows, rows if cols is None else cols
        if not (1 <= self.rows <= 1000 and 1 <= self.cols <= 1000):
            raise clew.InputError(f"a side has 1 to 1,000 squares, not {rows} by {self.cols}")
        self.tour = [(0, 0)]
        self.unvisited = {(row, col) for row in range(rows) for col in range(self.cols)} - {(0, 0)}

    def leaps_from(self, square: Square) -> list[Square]:
        landings = ((square[0] + rows, square[1] + cols) for rows, cols in LEAPS)
        return [landing for landing in landings if landing in self.unvisited]

    def moves(self) -> list[Square]:
        """By Warnsdorff's rule: first the square with the fewest ways on, then the outermost."""

        def rank(square: Square) -> tuple[int, int]:
            row, col = 2 * square[0] + 1 - self.rows, 2 * square[1] + 1 - self.cols
            return len(self.leaps_from(square)), -(row * row + col * col)

        return sorted(self.leaps_from(self.tour[-1]), key=rank)

    def do(self, square: Square) -> None:
        self.unvisited.remove(square)
        self.tour.append(square)

    def undo(self, square: Square) -> None:
        self.unvisited.add(self.tour.pop())

    def is_goal(self) -> bool:
        return not self.unvisited

    def snapshot(self) -> tuple[Square, ...]:
        return tuple(self.tour)

    def scene(self, tour: tuple[Square, ...]) -> clew.Scene:
        scene = clew.Scene(self.rows, self.cols).line(tour)
        for number, (row, col) in enumerate(tour, 1):
            scene.disc(row, col, "first" if number == 1 else "plain", str(number))
        return scene

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.scene(self.snapshot())._repr_mimebundle_()
