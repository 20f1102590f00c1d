"""What generating has in common, whatever is made: where it goes, and in what form."""

from collections.abc import Callable, Iterable
from typing import Any

from clew.cli.options import Options
from clew.cli.report import reporting


def deliver(
    puzzles: Iterable[Any], count: int, options: Options, as_json: Callable[[Any], str]
) -> int:
    """Write each puzzle as it is made. Its `str()` is its text, which clew can read back."""
    with reporting(options) as report:
        options.refuse_rest("this output")
        if easel := report.easel:
            easel.target.admit(count)
        is_silent = bool(easel) and not report.as_json
        for number, puzzle in enumerate(report.progress(puzzles, count, "Generating", is_silent)):
            if easel:
                easel.add_puzzle(puzzle)
            if report.as_json:
                report.write(as_json(puzzle))
            elif not easel:
                report.write(f"\n{puzzle}" if number else str(puzzle))
    return 0
