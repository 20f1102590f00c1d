"""An exact cover as a reversible problem, which gives it the engine's traces, workers and
checkpoints. Unless it is traced, the engine's depth-first loop is replaced by a kernel."""

from collections.abc import Callable, Generator, Hashable, Sequence
from typing import Self

from clew.constraints.cover import walk
from clew.constraints.cover.matrix import Matrix
from clew.constraints.cover.workspace import Workspace, workspace_for
from clew.core.limits import Meter
from clew.core.protocols import Cost, Move
from clew.core.scene import Scene
from clew.core.trace.trace import Trace
from clew.native.kernel import EXHAUSTED, FOUND
from clew.search.algorithms.dfs import DepthFirstSearch
from clew.search.engine import Engine
from clew.search.problem.interfaces import Solution

Picture = Callable[[list[Hashable]], Scene]


class Position:
    """Where a search stands. A copy stands at the root, so a checkpoint knows only its matrix."""

    def __init__(self, matrix: Matrix) -> None:
        self.space: Workspace = workspace_for(matrix)
        self.progress = self.space.progress[0]
        walk.enter(self.space, walk.ROOT)

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self.space.matrix,)

    def chosen(self) -> list[int]:
        options: list[int] = self.space.levels["option"][1 : self.progress.depth + 1].tolist()
        return options

    def untried(self, depth: int) -> list[int]:
        level = self.space.levels[depth]
        options: list[int] = self.space.choices[level.next_choice : level.end_choice].tolist()
        return options


class CoverProblem:
    """A move is the number of an option."""

    def __init__(self, matrix: Matrix) -> None:
        self.position = Position(matrix)

    def moves(self) -> list[int]:
        return self.position.untried(self.position.progress.depth)

    def do(self, option: int) -> None:
        walk.enter(self.position.space, int(option))

    def undo(self, option: int) -> None:
        walk.leave(self.position.space)

    def is_goal(self) -> bool:
        return bool(self.position.space.levels[self.position.progress.depth].is_goal)

    def snapshot(self) -> object:
        return tuple(self.position.chosen())

    def __clew_engine__(self, meter: Meter, trace: Trace | None) -> Engine:
        return _CoverEngine(self, meter, trace)


class _Named(int):
    """An option's number that prints as its name."""

    name: Hashable

    @classmethod
    def of(cls, option: int, name: Hashable) -> Self:
        named = cls(option)
        named.name = name
        return named

    def __str__(self) -> str:
        return str(self.name)


class _Chosen(tuple[Hashable, ...]):
    __slots__ = ()

    def __str__(self) -> str:
        return f"{{{', '.join(map(str, self))}}}"


class TracedCoverProblem(CoverProblem):
    """The same, with the names and pictures that a trace needs."""

    def __init__(self, matrix: Matrix, names: list[Hashable], picture: Picture | None) -> None:
        super().__init__(matrix)
        self._names = names
        if picture:
            self.scene: Callable[[_Chosen], Scene] = lambda chosen: picture([*chosen])

    def moves(self) -> list[int]:
        return [_Named.of(option, self._names[option]) for option in super().moves()]

    def snapshot(self) -> _Chosen:
        return _Chosen(map(self._names.__getitem__, self.position.chosen()))


class _CoverEngine(Engine):
    def depth_first(self, task: int, guided: bool = False) -> DepthFirstSearch:
        if self.trace:
            return super().depth_first(task, guided)
        return _NativeDfs(task, self.meter, self.problem.position.space.matrix)


class _NativeDfs(DepthFirstSearch):
    """It makes one pass, in a position of its own, so the problem's stays at the root."""

    def __init__(self, task: int, meter: Meter, matrix: Matrix) -> None:
        super().__init__(task, meter, keyed=False)
        self._position = Position(matrix)

    def solutions(self, bound: Cost | None = None) -> Generator[Solution, None, None]:
        for _ in self.goals():
            options = self._position.chosen()
            yield Solution([*options], len(options), [])

    def count(self) -> None:
        try:
            next(self._walk(pauses_at_goals=False), None)
        finally:
            self.meter.solutions = int(self._position.progress.solutions)

    def goals(self) -> Generator[object, None, None]:
        return self._walk(pauses_at_goals=True)

    def follow(self, choices: Sequence[Sequence[Move]], fruitful: int) -> None:
        space = self._position.space
        for depth, options in enumerate(choices):  # Each is a run of the level's own.
            level, offered = space.levels[depth], self._position.untried(depth)
            index = [*map(options[0].__eq__, offered)].index(True)
            level.end_choice = level.next_choice + index + len(options)
            level.next_choice += index + 1
            walk.enter(space, offered[index])

    def untried(self) -> list[int]:
        levels = self._position.space.levels[: self._position.progress.depth]
        counts: list[int] = (levels["end_choice"].astype(int) - levels["next_choice"]).tolist()
        return counts

    def ahead(self) -> list[list[Move]]:
        position = self._position
        return [[taken, *position.untried(at)] for at, taken in enumerate(position.chosen())]

    def _walk(self, pauses_at_goals: bool) -> Generator[object, None, None]:
        meter, space, progress = self.meter, self._position.space, self._position.progress
        while True:
            # What is left after the last goal may need no node, and so is not refused for a limit.
            allowed = meter.allowance() if progress.is_fresh else min(meter.max_nodes, meter.budget)
            outcome = walk.walk(space, pauses_at_goals, allowed)
            meter.expanded, meter.generated = int(progress.expanded), int(progress.generated)
            meter.backtracks = int(progress.backtracks)
            if outcome == EXHAUSTED:
                return
            if outcome == FOUND:
                yield None
                meter.check_time()
