"""A split search against a plain one, the cost of checkpoints, and the cost of a job."""

import json
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster
from measure import CLEW, main, run, table

import clew
from clew.core.limits import Limits
from clew.parallel.pool.worker_pool import WorkerPool
from clew.parallel.split import scheduler
from clew.parallel.split.checkpoint import Checkpoint
from clew.parallel.split.dfs_range import DfsRange
from clew.parallel.split.worker import SearchSpec, SubtreeJob, work
from clew.puzzles import Queens

COUNTS = {14: 365_596, 16: 14_772_512}


def seconds_to_count(size: int, **options: Any) -> float:
    began = time.perf_counter()
    assert clew.count_paths(clew.compile(Queens(size)), **options) == COUNTS[size]
    return time.perf_counter() - began


def cluster_of(workers: int) -> LocalCluster:
    return LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None)


def on_threads(workers: int) -> float:
    with ThreadPoolExecutor(workers) as pool:
        return seconds_to_count(16, executor=pool)


def on_dask(workers: int) -> float:
    with cluster_of(workers) as cluster, Client(cluster) as client:
        client.run(lambda: clew.count_paths(clew.compile(Queens(4))))  # Each compiles the rules.
        return seconds_to_count(16, executor=client)


def as_command(workers: int) -> float:
    done = run(CLEW, "solve", "queens:16", "--aim", "count", "--workers", workers, "--json")
    assert json.loads(done.output)["count"] == COUNTS[16]
    return done.seconds


def best_in_turns(*ways: Callable[[], float]) -> list[float]:
    """So that a slow spell of the machine falls on them all."""
    rounds = [[way() for way in ways] for _ in range(3)]
    return [*map(min, zip(*rounds, strict=True))]


def workers(data: Path) -> None:
    def row(name: str, seconds: Callable[[int], float]) -> list[object]:
        one, two = best_in_turns(lambda: seconds(1), lambda: seconds(2))
        return [name, one, two, one / two]

    seconds_to_count(14)
    rows = [row("Threads", on_threads), row("Dask", on_dask)]
    rows.append(row("The command, compiling included", as_command))
    table(["Seconds to count 16 queens", "One worker", "Two", "Times faster"], rows)


def checkpoints(data: Path) -> None:
    saves, save = [], Checkpoint.save

    def timed_save(*arguments: Any) -> None:
        began = time.perf_counter()
        save(*arguments)
        saves.append(time.perf_counter() - began)

    seconds_to_count(14)
    Checkpoint.save = timed_save
    with tempfile.TemporaryDirectory() as folder:

        def with_checkpoint() -> float:
            saves.clear()
            return seconds_to_count(16, checkpoint=Path(tempfile.mkdtemp(dir=folder), "search"))

        plain, saved = best_in_turns(lambda: seconds_to_count(16), with_checkpoint)
    rows = [
        ["A plain count", f"{plain:.2f} s"],
        ["With a checkpoint", f"{saved:.2f} s ({saved / plain - 1:+.1%})"],
        [f"Of that, its {len(saves)} saves", f"{sum(saves) / saved:.2%}"],
    ]
    table(["16 queens", "Measured"], rows)


def jobs(data: Path) -> None:
    """Jobs of one node, so that passing them round is all that is done."""
    count, job = 2000, SubtreeJob(DfsRange(), 1, 0.0, Limits())
    with cluster_of(2) as cluster, Client(cluster) as client:
        # The scheduler is in this process, so this is its time and the driver's together.
        crew, began = (
            WorkerPool(client, SearchSpec(Queens(16), "count", None, None)),
            time.process_time(),
        )
        assert sum(each.stats.expanded for each in crew.in_order(work, [job] * count)) == count
        cost = (time.process_time() - began) / count
    rows = [
        ["CPU time of scheduler and driver for a job", f"{1000 * cost:.1f} ms"],
        [
            f"Workers that jobs of {scheduler.CLUSTER_JOB_SECONDS} s keep busy",
            f"{scheduler.CLUSTER_JOB_SECONDS / cost:.0f}",
        ],
        ["Their load at the most jobs a second", f"{cost * scheduler.JOBS_A_SECOND:.0%} of a core"],
    ]
    table(["On Dask", "Measured"], rows)


if __name__ == "__main__":
    main({part.__name__: part for part in (workers, checkpoints, jobs)})
