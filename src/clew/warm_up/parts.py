"""The parts by name, and running them. The jobs are imported late, so that `--help` is quick."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from clew.core.errors import InputError, one_of
from clew.core.progress import Progress, reporting_progress

Job = Callable[[], object]

PARTS = {  # Each is a generator of jobs in this module.
    "routes": "maps",
    "shapes": "maps",
    "voxels": "maps",
    "natural": "maps",
    "prepare": "maps",
    "crowds": "crowds",
    "mazes": "puzzles",
    "sudoku": "puzzles",
    "constraints": "puzzles",
    "puzzles": "puzzles",
}


def precompile(parts: str | Iterable[str] | None, progress: Progress) -> None:
    jobs = [job for name in _names(parts) for job in _jobs_of(name)]
    with reporting_progress("Compiling", progress) as report:
        report(0.0)
        for done, job in enumerate(jobs, 1):
            job()
            report(done / max(len(jobs), 1))


def _names(parts: str | Iterable[str] | None) -> list[str]:
    if parts is None:
        return [*PARTS]
    if not isinstance(parts, Iterable):
        raise InputError(f"parts must be a name or a list of names, not {parts!r:.60}")
    names = [parts] if isinstance(parts, str) else parts
    return [*dict.fromkeys(one_of("a part", name, [*PARTS]) for name in names)]


def _jobs_of(name: str) -> Iterator[Job]:
    jobs: Iterator[Job] = getattr(import_module(f"clew.warm_up.{PARTS[name]}"), name)()
    return jobs
