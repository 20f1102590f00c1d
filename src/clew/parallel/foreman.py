"""Keeping a crew busy with the spans of a ledger."""

from clew.parallel.crew import Crew, Task
from clew.parallel.jobs import Job, work
from clew.parallel.ledger import Ledger
from clew.parallel.spans import Span
from clew.search.limits import Limits, Meter

JOB_SECONDS = 0.1  # On Ctrl-C, threads must be waited for.
CLUSTER_JOB_SECONDS = 0.4  # A cluster need not be, and each job costs its scheduler more.
JOBS_A_SECOND = 100  # With many workers, jobs grow longer so that the scheduler keeps up.
BACKLOG = 32  # Batches of solutions that may wait for their turn, for each job under way.


class Foreman:
    def __init__(self, crew: Crew, meter: Meter, aim: str) -> None:
        self._crew, self._meter, self._aim = crew, meter, aim
        self._limits = Limits(meter.left())
        self._jobs: dict[Task, Job] = {}

    def advance(self, ledger: Ledger) -> Ledger:
        """Start what jobs there is room for, wait a moment, and enter those that are done."""
        meter = self._meter
        meter.check(meter.expanded)
        ledger = self._staffed(ledger, self._crew.room)
        self._crew.wait()
        for task in [task for task in self._jobs if task.is_done]:
            ledger = ledger.after(self._jobs.pop(task).span, task.value, self._aim == "count")
            meter.expanded += task.value.stats.expanded
            meter.generated += task.value.stats.generated
            meter.backtracks += task.value.stats.backtracks
        return ledger

    def dismiss(self) -> None:
        """Jobs on this process's threads that have yet to begin give up at once."""
        self._limits.deadline = 0

    def _staffed(self, ledger: Ledger, room: int) -> Ledger:
        ready = self._ready(ledger)
        while len(ready) + len(self._jobs) < room and len(ledger.entries) < BACKLOG * room:
            forks = [(level, span) for span, _ in ready if (level := span.fork()) is not None]
            if not forks:
                break
            # Solutions are listed in order, so there the work must stay near the front.
            level, span = forks[0] if self._aim == "all" else min(forks, key=lambda fork: fork[0])
            ledger = ledger.split(span, level)
            ready = self._ready(ledger)
        least = CLUSTER_JOB_SECONDS if self._crew.is_cluster else JOB_SECONDS
        seconds = max(least, self._crew.width / JOBS_A_SECOND)
        for span, budget in ready[: max(room - len(self._jobs), 0)]:
            promised = self._meter.expanded + sum(job.budget for job in self._jobs.values())
            if (budget := min(budget, self._meter.max_nodes - promised)) > 0:
                job = Job(span, budget, seconds, self._limits)
                self._jobs[self._crew.start(work, job)] = job
        return ledger

    def _ready(self, ledger: Ledger) -> list[tuple[Span, int]]:
        """The spans that are not under way and have room for more solutions, with their budgets."""
        taken = {id(job.span) for job in self._jobs.values()}
        return [
            (entry.span, entry.budget)
            for entry in ledger.entries
            if entry.span and id(entry.span) not in taken and not entry.is_full()
        ]
