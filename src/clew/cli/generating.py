"""What generating has in common, whatever is made: where it goes, and in what form."""

from collections.abc import Callable, Iterable
from typing import Any

from clew.cli.options import Options
from clew.cli.report import reporting


def deliver(
    puzzles: Iterable[Any], count: int, options: Options, as_json: Callable[[Any], str]
) -> int:
    """Write each puzzle as it is made. Its `str()` is its text, which clew can read back."""
    with reporting(options.take("out"), options.take("json")) as report:
        options.refuse_rest("this output")
        for number, puzzle in enumerate(report.progress(puzzles, count, "Generating")):
            if report.as_json:
                report.write(as_json(puzzle))
            else:
                report.write(f"\n{puzzle}" if number else str(puzzle))
    return 0
