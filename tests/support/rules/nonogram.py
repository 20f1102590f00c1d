"""A nonogram, as a reversible dataclass whose moves come from a recursive generator."""

from dataclasses import dataclass, field
from itertools import groupby


@dataclass
class Solver:
    rows: list
    cols: list
    grid: list = field(default_factory=list)

    def lines(self, clue, n):
        if not clue:
            yield "." * n
            return
        first, *rest = clue
        for gap in range(n - sum(clue) - len(rest) + 1):
            head = "." * gap + "#" * first
            if rest:
                for tail in self.lines(rest, n - len(head) - 1):
                    yield head + "." + tail
            else:
                yield head.ljust(n, ".")

    def fits(self, line):
        for clue, col in zip(self.cols, zip(*self.grid, line, strict=True), strict=True):
            runs = [sum(1 for _ in g) for k, g in groupby(col) if k == "#"]
            if (
                runs[:-1] != clue[: max(len(runs) - 1, 0)]
                or len(runs) > len(clue)
                or (runs and runs[-1] > clue[len(runs) - 1])
            ):
                return False
        return True

    def moves(self):
        if len(self.grid) == len(self.rows):
            return []
        return filter(self.fits, self.lines(self.rows[len(self.grid)], len(self.cols)))

    def do(self, line):
        self.grid.append(line)

    def undo(self, line):
        self.grid.pop()

    def is_goal(self):
        return len(self.grid) == len(self.rows)

    def snapshot(self):
        return tuple(self.grid)


problem = Solver([[1, 1]] * 4 + [[2]] * 2, [[1, 1]] * 3 + [[2], [3], [1]])
