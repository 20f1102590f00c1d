"""Answering a file of Sudokus with a line for each, a block at a time."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from clew import sudoku
from clew.cli.aims import take_aim
from clew.cli.gauge import gauge
from clew.cli.options import Options
from clew.cli.report import EXIT_STATUS, FIELDS, Report, counted
from clew.cli.workers import Workers
from clew.errors import InputError, Stopped, one_of, whole_number
from clew.formats.sudokus import SudokuStream
from clew.native.records import Array, records
from clew.parallel.crew import Crew
from clew.search.limits import UNLIMITED, Limits
from clew.search.result import Stats, Status
from clew.sudoku.board import Sudoku
from clew.sudoku.counting import tallies_of
from clew.sudoku.position import level_needed
from clew.sudoku.solving import METHODS
from clew.sudoku.symbols import FROM_ONE, NUMBERS, Symbols
from clew.sudoku.tally import Tally
from clew.sudoku.text import Entry, Fault, Run

BLOCK = 8192  # Of 9x9 puzzles, by the fast solver. Anything slower is answered in smaller ones.


def take_sudoku_aim(options: Options) -> str:
    """Every solution is as short as any other."""
    aim = take_aim(options, "any")
    if aim == "shortest" and options.peek("method") == "backtrack":
        raise InputError("method backtrack looks for any solution; leave out --aim")
    return "any" if aim == "shortest" else aim


class Bulk:
    def __init__(self, options: Options, as_json: bool) -> None:
        aim = take_sudoku_aim(options)
        if aim == "all":
            raise InputError("--aim all lists the solutions of one puzzle, and this file has many")
        self._is_counting, self._as_json = aim == "count", as_json
        methods = METHODS[:2] if self._is_counting else METHODS
        self._method = one_of("method", options.take("method", "fast"), methods)
        self._threads = 1
        if self._method == "fast":
            self._threads = whole_number("--threads", options.take("threads", 1), 1)
        self._is_graded = options.take("grade")
        self.limits = Limits(options.take("timeout"), options.take("max_nodes"))
        options.refuse_rest(f"a file of many Sudokus with method {self._method}")

    def blocks(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if isinstance(entry, Fault):
                yield entry
                continue
            is_quick = entry.layout.is_classic and self._method == "fast" and not self._is_counting
            size = BLOCK * min(self._threads, 4) if is_quick else 4 * self._threads
            for first in range(0, len(entry.lines), size):
                block = slice(first, first + size)
                yield entry._replace(lines=entry.lines[block], clues=entry.clues[block])

    def answer(self, run: Entry) -> tuple[str, dict[Status, int]] | Fault:
        """The lines for a block, and how many have each status. A fault keeps its place."""
        if isinstance(run, Fault):
            return run
        began = self.limits.seconds()
        tallies, solutions = self._solved(run)
        seconds = (self.limits.seconds() - began) / len(tallies)
        found, complete = tallies["found"] > 0, tallies["complete"] > 0
        masks = {Status.FOUND: found & complete, Status.NONE: ~found & complete}
        masks[Status.STOPPED] = ~complete
        statuses = np.select([*masks.values()], range(len(masks)))
        if self._as_json:
            lines = self._objects(
                run, tallies, solutions, [*map([*masks].__getitem__, statuses)], seconds
            )
        else:
            lines = self._words(run, tallies, solutions)
        return "\n".join(lines), {status: int(mask.sum()) for status, mask in masks.items()}

    def _solved(self, run: Run) -> tuple[Array, Array]:
        limit = UNLIMITED if self._is_counting else 2
        if self._method == "fast":
            return tallies_of(run.layout, run.clues, limit, self.limits, self._threads)
        tallies, solutions = records(Tally, len(run.lines)), np.zeros_like(run.clues)
        for index, clues in enumerate(run.clues):
            board = Sudoku._of(run.layout, clues)
            search = {"timeout": self.limits.left(), "max_nodes": self.limits.max_nodes}
            answer = sudoku.solve(board, method=self._method, **search)  # type: ignore[arg-type]
            count, complete = answer.count, answer.status is not Status.STOPPED
            if self._is_counting and answer:
                try:
                    count = sudoku.count_solutions(board, method=self._method, **search)  # type: ignore[arg-type]
                except Stopped as stop:
                    count, complete = stop.count, False
            tallies[index] = count, answer.stats.expanded, answer.stats.backtracks, complete
            solutions[index] = 0 if answer.solution is None else answer.solution.ravel()
        return tallies, solutions

    def _words(self, run: Run, tallies: Array, solutions: Array) -> list[str]:
        lines = solution_lines(solutions, run.symbols, run.layout.side)
        is_plain = (tallies["found"] == 1) & (tallies["complete"] > 0)
        is_plain &= not (self._is_counting or self._is_graded)
        for index in np.flatnonzero(~is_plain).tolist():
            found, _, _, complete = tallies[index].item()
            if not complete:
                lines[index] = "stopped" + f": at least {counted(found, 'solution')}" * (found > 0)
            elif not found:
                lines[index] = ": ".join(filter(None, ["none", run.layout.clash(run.clues[index])]))
            else:
                lines[index] += f" {self._remark(run, index, found)}"
        return lines

    def _remark(self, run: Run, index: int, found: int) -> str:
        count = counted(found, "solution") if self._is_counting else "several" * (found > 1)
        level = level_needed(run.layout, run.clues[index]) if self._is_graded and found == 1 else ""
        return ", ".join(filter(None, [count, level]))

    def _objects(
        self, run: Run, tallies: Array, solutions: Array, statuses: list[Status], seconds: float
    ) -> list[str]:
        """As `Report` would write them, but ten times as fast."""
        template, lines = _template(self._is_graded, f"{seconds:.3g}"), []
        blanks = (run.clues == 0).sum(axis=1).tolist()
        boards = json_boards(solutions, run.layout.side)
        for index, (found, nodes, backtracks, complete) in enumerate(tallies.tolist()):
            cost = blanks[index] if found and complete else "null"
            clash = "null" if found else json.dumps(run.layout.clash(run.clues[index]))
            values: tuple[Any, ...] = (
                *(statuses[index], cost, nodes, nodes, backtracks),
                *(boards[index] if found else "null", found, clash, run.lines[index]),
            )
            if self._is_graded:
                is_unique = found == 1 and complete
                values += (
                    json.dumps(level_needed(run.layout, run.clues[index]) if is_unique else None),
                )
            lines.append(template % values)
        return lines


def solve_each(
    stream: SudokuStream, entries: Iterable[Entry], options: Options, report: Report
) -> None:
    if report.easel:
        raise InputError("a file of many Sudokus gives a line for each; write to .txt or .jsonl")
    workers = Workers(options)
    bulk, outcomes = Bulk(options, report.as_json), report.outcomes

    def progress() -> tuple[str, float | None]:
        length = stream.source.length
        return counted(outcomes.total(), "puzzle"), min(
            stream.bytes_read / length, 1
        ) if length else None

    outcomes.update(dict.fromkeys(EXIT_STATUS, 0))  # The gauge's thread reads these meanwhile.
    with workers.executor() as executor, gauge(progress, wanted=not report.is_on_screen):
        for answers in Crew(executor, bulk).in_order(Bulk.answer, bulk.blocks(entries)):
            if isinstance(answers, Fault):
                report.bad_line(*answers)
            else:
                report.write(answers[0])
                outcomes.update(answers[1])
    report.sum_up(bulk.limits.seconds())


def solution_lines(solutions: Array, symbols: Symbols, side: int) -> list[str]:
    """With a character for each cell, so that they read back."""
    letters = "".join(FROM_ONE if symbols is NUMBERS else symbols).encode().ljust(256)
    text = solutions.tobytes().translate(letters).decode()
    return [text[first : first + side * side] for first in range(0, len(text), side * side)]


def json_boards(boards: Array, side: int) -> list[str]:
    if side > 9:
        squares = boards.reshape(-1, side, side).tolist()
        return [json.dumps(square, separators=(",", ":")) for square in squares]
    blank = np.frombuffer(json.dumps([[0] * side] * side, separators=(",", ":")).encode(), np.uint8)
    letters = np.tile(blank, (len(boards), 1))
    letters[:, blank == ord("0")] += boards
    text = letters.tobytes().decode()
    return [text[first : first + len(blank)] for first in range(0, len(text), len(blank))]


def _template(is_graded: bool, seconds: str) -> str:
    stats = dict.fromkeys(Stats._fields, "%s") | {"seconds": float(seconds)}
    more = ["solution", "count", "clash", "line", *["level"] * bool(is_graded)]
    fields = dict.fromkeys(FIELDS) | {"status": "<status>", "cost": "%s", "stats": stats}
    text = json.dumps(fields | dict.fromkeys(more, "%s"), separators=(",", ":"))
    return text.replace('"%s"', "%s").replace("<status>", "%s")
