"""`clew solve` on pictures of mazes: the whole command, from its start to its last line."""

import csv
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from measure import CLEW, Run, main, require_close, run, table

LARGEST = "px-perfect4k.png"
SLACK = {"exact": 0.0, "guide": 0.15}  # Of a route's length, by the kind of reference answer.


def best_run(*arguments: object, passes: int) -> Run:
    return min(run(CLEW, "solve", *arguments) for _ in range(passes))


def largest(data: Path) -> None:
    picture = data / "pictures" / LARGEST
    run(CLEW, "solve", picture)  # It compiles, if it must.
    with tempfile.TemporaryDirectory() as folder:
        ways = {"": [], " --json": ["--json"], " --out route.png": ["--out", f"{folder}/route.png"]}
        rows = (
            (f"`clew solve {LARGEST}{name}`", *best_run(picture, *flags, passes=3)[:2])
            for name, flags in ways.items()
        )
        table(["4001 x 4001 pixels", "Seconds", "Peak MB"], rows)


def public(data: Path) -> None:
    with (data / "pictures" / "expected.tsv").open() as file:
        pictures = [row for row in csv.DictReader(file, delimiter="\t") if row["pixel_moves"]]

    def rows() -> Iterator[Sequence[object]]:
        for picture in pictures:
            done = best_run(data / "pictures" / picture["file"], "--json", passes=2)
            moves, listed = json.loads(done.output)["cost"], int(picture["pixel_moves"])
            require_close([moves], [listed], SLACK[picture["answer"]])
            yield picture["file"], f"{moves:,.0f}", f"{listed:,}", done.seconds, done.megabytes

    table(["`clew solve --json`", "Moves", "Reference", "Seconds", "Peak MB"], rows())


if __name__ == "__main__":
    main({"largest": largest, "public": public})
