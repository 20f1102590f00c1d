"""Sudoku against tdoku and CP-SAT, and its levels against two rated sets."""

import csv
import ctypes
import json
import math
import statistics
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

import numpy as np
from measure import CLEW, best_time, main, run, table

import clew
from clew import sudoku

SETS = ("17clue", "top1465", "hardest11plus", "many-solutions")
LEVELS = ("easy", "medium", "hard", "expert", "extreme")


def lines_of(data: Path, name: str) -> list[str]:
    return (data / "sudoku" / f"{name}.txt").read_text().split()


def counts_of(data: Path, name: str) -> list[int]:
    with (data / "sudoku" / f"{name}.answers.tsv").open() as file:
        return [min(int(row["count"]), 2) for row in csv.DictReader(file, delimiter="\t")]


def require_solved(lines: list[str], solutions: np.ndarray) -> None:
    """Each keeps its puzzle's clues, and has every digit in each row, column and box."""
    text = "".join(lines).replace(".", "0").encode()
    clues = np.frombuffer(text, np.uint8).reshape(-1, 81) - ord("0")
    assert (solutions == clues)[clues > 0].all()
    boards = solutions.reshape(-1, 9, 9)
    boxes = boards.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    for houses in (boards, boards.swapaxes(1, 2), boxes):
        assert (np.sort(houses) == np.arange(1, 10)).all()


def tdoku_counts(library: ctypes.CDLL, puzzles: list[bytes]) -> list[int]:
    solve, solution = library.TdokuSolverDpllTriadSimd, ctypes.create_string_buffer(82)
    guesses = ctypes.byref(ctypes.c_size_t())
    return [solve(puzzle, 2, 0, solution, guesses) for puzzle in puzzles]


def bulk(data: Path, tdoku: Path | None) -> None:
    def row(name: str) -> list[object]:
        lines = lines_of(data, name)
        seconds, batch = best_time(lambda: sudoku.solve_many(lines), passes=7)
        assert batch.counts.tolist() == counts_of(data, name)
        require_solved(lines, batch.solutions)
        if tdoku is None:
            return [name, len(lines) / seconds]
        library, puzzles = ctypes.CDLL(str(tdoku)), [line.encode() for line in lines]
        theirs, counts = best_time(lambda: tdoku_counts(library, puzzles), passes=7)
        assert counts == batch.counts.tolist()
        # A board that fails at its second clue shows what the call from Python costs.
        theirs -= best_time(lambda: tdoku_counts(library, [b"11" + b"." * 79] * len(lines)))[0]
        return [name, len(lines) / seconds, len(lines) / theirs, theirs / seconds]

    table(["Puzzles a second", "clew", "tdoku", "Times faster"], map(row, SETS))


def single(data: Path, tdoku: Path | None) -> None:
    lines = lines_of(data, "17clue")
    seconds, answers = best_time(lambda: [sudoku.solve(line) for line in lines])
    assert all(answer.count == 1 for answer in answers)
    solutions = np.array([answer.solution.ravel() for answer in answers])
    require_solved(lines, solutions)
    rows = [["One 17-clue puzzle, from a string", f"{seconds / len(lines) * 1e6:.0f} µs"]]
    with tempfile.TemporaryDirectory() as folder:
        puzzles = Path(folder, "million.txt")
        puzzles.write_text("\n".join(lines * (10**6 // len(lines))))
        boards = solutions.reshape(-1, 9, 9).tolist()
        written = {
            "txt": ["".join(map(str, digits)) for digits in solutions.tolist()],
            "jsonl": [json.dumps(board, separators=(",", ":")) for board in boards],
        }
        for kind, expected in written.items():
            out = Path(folder, f"answers.{kind}")
            best = min(run(CLEW, "solve", puzzles, "--out", out) for _ in range(3))
            with out.open() as file:
                assert sum(map(str.__contains__, file, cycle(expected))) == 10**6
            figures = f"{best.seconds:.2f} s, {best.megabytes:.0f} MB"
            rows.append([f"`clew solve` on a million of them, to .{kind}", figures])
    table(["Work", "Measured"], rows)


def generating(data: Path, tdoku: Path | None) -> None:
    seconds, boards = best_time(lambda: sudoku.generate(10_000, seed=1))
    assert set(sudoku.solve_many(boards).counts) == {1}
    rows = [["Minimal puzzles, ungraded", f"{len(boards) / seconds:,.0f} a second"]]
    if tdoku is not None:
        library = ctypes.CDLL(str(tdoku))

        def make_one() -> None:
            puzzle = ctypes.create_string_buffer(b"." * 81)
            library.TdokuConstrain(False, puzzle)
            library.TdokuMinimize(False, False, puzzle)

        seconds, _ = best_time(lambda: [make_one() for _ in range(2000)])
        rows.append(["The same by tdoku", f"{2000 / seconds:,.0f} a second"])
    for level in LEVELS:
        seconds, boards = best_time(lambda level=level: sudoku.generate(100, level=level, seed=1))
        assert [sudoku.grade(board.puzzle) for board in boards] == [level] * 100
        rows.append([f"100 {level} puzzles", f"{seconds:.2f} s"])
    table(["Generating", "Measured"], rows)


def by_cp_sat(clues: np.ndarray) -> np.ndarray:
    from ortools.sat.python import cp_model

    side, model = len(clues), cp_model.CpModel()
    cells = np.array(
        [model.new_int_var(clue or 1, clue or side, "") for clue in clues.ravel().tolist()]
    ).reshape(side, side)
    boxes = cells.reshape([math.isqrt(side)] * 4).swapaxes(1, 2).reshape(side, side)
    for house in (*cells, *cells.T, *boxes):
        model.add_all_different(house)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return np.vectorize(solver.value)(cells)


def large(data: Path, tdoku: Path | None) -> None:
    def row(kind: str) -> list[object]:
        ours, theirs = [], []
        for path in sorted((data / "sudoku" / "large").glob(f"{kind}_*")):
            clues = clew.load(path)[0].puzzle
            for times, solve in ((ours, lambda x: sudoku.solve(x).solution), (theirs, by_cp_sat)):
                seconds, solution = best_time(lambda solve=solve, clues=clues: solve(clues))
                assert sudoku.solve(solution).cost == 0 and (solution == clues)[clues > 0].all()
                times.append(1000 * seconds)
        ranges = [f"{min(times):.3g} to {max(times):.3g}" for times in (ours, theirs)]
        return [kind, *ranges, min(np.divide(theirs, ours))]

    header = ["Milliseconds a board", "clew", "CP-SAT", "Least times faster"]
    table(header, map(row, ("16x16_45", "25x25_45", "25x25_60")))


def levels(data: Path, tdoku: Path | None) -> None:
    rated = data / "sudoku" / "rated"
    rows = []
    for name in ("simple", "easy", "intermediate", "expert"):
        counts = Counter(board.level for board in clew.load(rated / f"qqwing-{name}.txt"))
        rows.append([name, *(counts[level] for level in LEVELS)])
    table(["QQwing's level", *LEVELS], rows)
    with (rated / "sudoku-exchange.tsv").open() as file:
        _, *pairs = csv.reader(file, delimiter="\t")
    ranks = [LEVELS.index(sudoku.grade(puzzle)) for puzzle, _ in pairs]
    ratings = np.array([float(rating) for _, rating in pairs])
    groups = [ratings[np.equal(ranks, rank)] for rank in range(len(LEVELS))]
    rows = [
        [level, len(group), group.min(), statistics.median(group), group.max()]
        for level, group in zip(LEVELS, groups, strict=True)
        if len(group)
    ]
    table(["Level", "Puzzles", "Least Explainer rating", "Median", "Greatest"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (bulk, single, generating, large, levels)}
    main(parts, tdoku="a shared library built from tdoku")
