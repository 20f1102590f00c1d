"""Keeping a pool busy with the spans of a progress."""

from clew.core.limits import Limits, Meter
from clew.parallel.pool.worker_pool import Task, WorkerPool
from clew.parallel.split.dfs_range import DfsRange
from clew.parallel.split.progress import SearchProgress
from clew.parallel.split.worker import SubtreeJob, work

JOB_SECONDS = 0.1  # On Ctrl-C, threads must be waited for.
CLUSTER_JOB_SECONDS = 0.4  # A cluster need not be, and each job costs its scheduler more.
JOBS_A_SECOND = 100  # With many workers, jobs grow longer so that the scheduler keeps up.
BACKLOG = 32  # Batches of solutions that may wait for their turn, for each job under way.


class Scheduler:
    def __init__(self, pool: WorkerPool, meter: Meter, aim: str) -> None:
        self._pool, self._meter, self._aim = pool, meter, aim
        self._limits = Limits(meter.left())
        self._jobs: dict[Task, SubtreeJob] = {}

    def advance(self, progress: SearchProgress) -> SearchProgress:
        """Start what jobs there is room for, wait a moment, and enter those that are done."""
        meter = self._meter
        meter.check(meter.expanded)
        progress = self._with_jobs(progress, self._pool.room)
        self._pool.wait()
        for task in [task for task in self._jobs if task.is_done]:
            progress = progress.after(self._jobs.pop(task).span, task.value, self._aim == "count")
            meter.expanded += task.value.stats.expanded
            meter.generated += task.value.stats.generated
            meter.backtracks += task.value.stats.backtracks
        return progress

    def close(self) -> None:
        """Jobs on this process's threads that have yet to begin give up at once."""
        self._limits.deadline = 0

    def _with_jobs(self, progress: SearchProgress, room: int) -> SearchProgress:
        ready = self._ready(progress)
        while len(ready) + len(self._jobs) < room and len(progress.entries) < BACKLOG * room:
            forks = [(level, span) for span, _ in ready if (level := span.fork()) is not None]
            if not forks:
                break
            # Solutions are listed in order, so there the work must stay near the front.
            level, span = forks[0] if self._aim == "all" else min(forks, key=lambda fork: fork[0])
            progress = progress.split(span, level)
            ready = self._ready(progress)
        least = CLUSTER_JOB_SECONDS if self._pool.is_cluster else JOB_SECONDS
        seconds = max(least, self._pool.width / JOBS_A_SECOND)
        for span, budget in ready[: max(room - len(self._jobs), 0)]:
            promised = self._meter.expanded + sum(job.budget for job in self._jobs.values())
            if (budget := min(budget, self._meter.max_nodes - promised)) > 0:
                job = SubtreeJob(span, budget, seconds, self._limits)
                self._jobs[self._pool.start(work, job)] = job
        return progress

    def _ready(self, progress: SearchProgress) -> list[tuple[DfsRange, int]]:
        """The spans that are not under way and have room for more solutions, with their budgets."""
        taken = {id(job.span) for job in self._jobs.values()}
        return [
            (entry.span, entry.budget)
            for entry in progress.entries
            if entry.span and id(entry.span) not in taken and not entry.is_full()
        ]
