"""How many generated pictures of mazes clew solves, refuses and misreads, with no options."""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from measure import table
from picture_samples import Sample, sample
from scipy import ndimage

import clew

VERDICTS = ("Solved", "Refused", "Misread")


def fault(drawn: Sample, path: np.ndarray | None) -> str | None:
    """How a route differs from the true one, judged on the walls as they were before drawing."""
    if path is None:
        return "no route was found"
    blocked = np.asarray(drawn.blocked) > 64  # Resampling must leave no hole in a thin wall.
    depth, nearest = ndimage.distance_transform_edt(blocked, return_indices=True)
    steps = np.flatnonzero(~blocked[*path.T])
    if not len(steps):
        return "it never touches the floor"
    ends = [np.clip((end.imag, end.real), 0, np.subtract(blocked.shape, 1)) for end in drawn.ends]
    ends = [nearest[:, *np.round(end).astype(int)].tolist() for end in ends]
    truth = clew.Grid(blocked)
    fields = (truth.field(end).distances[*path[steps].T] for end in ends)
    first, last = sorted(fields, key=lambda distances: distances[0])
    strays = np.linalg.norm(path[[0, -1], None] - ends, axis=2).min(axis=1)
    # A route may begin a little before a gap, or run along the very edge of a wall.
    along = max(first[0] - steps[0], last[-1] - (len(path) - 1 - steps[-1]))
    if not (along <= drawn.cell and strays.max() <= 1.2 * drawn.cell):
        return "it has other ends"
    # A step through a wall is a leap in the true distance to an end.
    leap = (np.abs(np.diff(np.minimum([first, last], 1e9))) - np.diff(steps)).max()
    if max(leap, 2 * depth[*path[steps[0] : steps[-1] + 1].T].max()) > 0.8 * drawn.cell:
        return "it crosses a wall or leaves the maze"
    length, true = steps[-1] - steps[0], truth.shortest_path(*path[steps[[0, -1]]].tolist()).cost
    if abs(length - true) > 0.15 * true:
        return f"it is {length} pixels long, not {true:.0f}"
    return None


def judge(drawn: Sample, file: Path) -> tuple[str, str]:
    """The verdict and its cause."""
    try:
        picture = clew.load(file)
        cause = fault(drawn, picture.shortest_path().path)
    except clew.InputError as refusal:
        return "Refused", str(refusal)
    return ("Misread", f"{cause} ({picture.legend})") if cause else ("Solved", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--keep", type=Path, help="a folder for the pictures")
    arguments = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(arguments.count):
            drawn, data = sample(arguments.seed, number)
            file = folder / f"{number}.{'jpg' if 'JPEG' in drawn.style else 'png'}"
            file.write_bytes(data)
            verdict, cause = judge(drawn, file)
            if verdict == "Misread":
                print(f"{file.name} ({', '.join(drawn.style)}): {cause}")
            for style in ("all", *drawn.style):
                counts[style][verdict] += 1
    rows = sorted(counts.items(), key=lambda row: -row[1].total())
    table(
        ["Pictures", *VERDICTS], ([style, *map(each.__getitem__, VERDICTS)] for style, each in rows)
    )


if __name__ == "__main__":
    main()
