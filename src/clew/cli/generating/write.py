"""What generating has in common, whatever is made: where it goes, and in what form."""

from collections.abc import Callable, Iterable
from typing import Any

from clew.cli.options import Options
from clew.cli.output.progress import gauged
from clew.cli.output.reporting import reporting


def deliver(
    puzzles: Iterable[Any], count: int, options: Options, as_json: Callable[[Any], str]
) -> int:
    """Write each puzzle as it is made. Its `str()` is its text, which clew can read back."""
    with reporting(options) as report:
        options.refuse_rest("this output")
        report.has_several = count > 1
        if easel := report.easel:
            easel.target.admit(count)
        is_printed = report.is_on_screen and (report.as_json or not easel)
        with gauged(puzzles, count, "puzzle", wanted=not is_printed) as made:
            for number, puzzle in enumerate(made):
                report.has_findings = True
                if easel:
                    easel.add_puzzle(puzzle)
                if report.as_json:
                    report.write(as_json(puzzle))
                elif not easel:
                    report.write(f"\n{puzzle}" if number else str(puzzle))
    return 0
