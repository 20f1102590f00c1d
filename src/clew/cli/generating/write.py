"""Writing generated puzzles as text, JSON or a picture."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from clew.cli.options import Options
from clew.cli.output.reporting import reporting
from clew.core.progress import track_progress

Puzzle = TypeVar("Puzzle")


def write_puzzles(
    puzzles: Iterable[Puzzle],
    count: int,
    options: Options,
    as_json: Callable[[Puzzle], str],
    as_text: Callable[[Puzzle], str] = str,
) -> int:
    """Write each puzzle as it is made. Its text is one that clew can read back."""
    with reporting(options) as report:
        options.reject_unused("this output")
        report.has_several = count > 1
        if image := report.image:
            image.target.admit(count)
        is_printed = report.is_on_screen and (report.as_json or not image)
        with track_progress(puzzles, count, "puzzle", wanted=not is_printed) as made:
            for number, puzzle in enumerate(made):
                report.has_results = True
                if image:
                    image.add_puzzle(puzzle)
                if report.as_json:
                    report.write(as_json(puzzle))
                elif not image:
                    report.write("\n" * (number > 0) + as_text(puzzle))
    return 0
