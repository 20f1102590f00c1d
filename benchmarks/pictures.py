"""`clew solve` on pictures of mazes: the whole command, from its start to its last line."""

import csv
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from measure import CLEW, Run, main, require_close, run, table

LARGEST = "px-perfect4k.png"
SLACK = {"exact": 0.0, "guide": 0.15}  # Of a route's length, by the kind of reference answer.


def best_run(*arguments: object, passes: int) -> Run:
    return min(run(CLEW, "solve", *arguments) for _ in range(passes))


def references(data: Path) -> list[dict[str, str]]:
    with (data / "pictures" / "expected.tsv").open() as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["pixel_moves"]]


def largest(data: Path) -> None:
    picture = data / "pictures" / LARGEST
    (moves,) = (int(row["pixel_moves"]) for row in references(data) if row["file"] == LARGEST)

    def row(name: str, flags: list[str]) -> Sequence[object]:
        done = best_run(picture, *flags, passes=3)
        assert re.search(rf'"cost":{moves}\b| {moves:,} moves', done.output)
        return f"`clew solve {LARGEST}{name}`", done.seconds, done.megabytes

    run(CLEW, "solve", picture)  # It compiles, if it must.
    with tempfile.TemporaryDirectory() as folder:
        ways = {"": [], " --json": ["--json"], " --out route.png": ["--out", f"{folder}/route.png"]}
        table(["4001 x 4001 pixels", "Seconds", "Peak MB"], map(row, ways, ways.values()))


def public(data: Path) -> None:
    def rows() -> Iterator[Sequence[object]]:
        for picture in references(data):
            done = best_run(data / "pictures" / picture["file"], "--json", passes=2)
            moves, listed = json.loads(done.output)["cost"], int(picture["pixel_moves"])
            require_close([moves], [listed], SLACK[picture["answer"]])
            yield picture["file"], f"{moves:,.0f}", f"{listed:,}", done.seconds, done.megabytes

    table(["`clew solve --json`", "Moves", "Reference", "Seconds", "Peak MB"], rows())


if __name__ == "__main__":
    main({"largest": largest, "public": public})
