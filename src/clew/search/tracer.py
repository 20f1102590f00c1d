"""Recording a search whose rules are in Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.scene import Scene
from clew.search.events import BACK, DEDUCE, ENTER, GOAL, NOTHING, PRUNE, REACH, Log
from clew.search.rules import NO_MOVE, Space


class Story(NamedTuple):
    kind: int
    phrase: str


STARTS = Story(ENTER, "starts at {state}")
STEPS = Story(ENTER, "plays {move}, giving {state}")
MOVES = Story(ENTER, "moves {move} to {state}")
RETRACES = Story(ENTER, "follows an earlier path to {state}")
EXPANDS = Story(ENTER, "looks round from {state}")
REACHES = Story(REACH, "{move} reaches {state} at cost {cost}")
IMPROVES = Story(REACH, "{move} is a cheaper way to {state}, at cost {cost}")
REPEATS = Story(PRUNE, "{move} leads to a state already seen")
TOO_DEAR = Story(PRUNE, "{move} would cost too much")
DEAD_END = Story(BACK, "dead end; backs up to {parent}")
BACKS_UP = Story(BACK, "backs up to {parent}")
ENDS = Story(BACK, "is back at the start, with nothing left to try")
DEEPENS = Story(DEDUCE, "looks for a path that costs at most {cost}")
SIGHTS = Story(DEDUCE, "{state} is a goal, at cost {cost}; no path is listed before its turn")
ARRIVES = Story(GOAL, "{state} is a goal, at cost {cost}")


def label_of(value: Any) -> str:
    return str(value.tolist() if hasattr(value, "tolist") else value)


def scene_of(problem: Any, state: Any) -> Scene | None:
    """The picture that a problem draws of a state, if it draws any."""
    if getattr(problem, "scene", None) is None:
        return None
    if not isinstance(scene := problem.scene(state), Scene):
        raise InputError(f"scene() must return a clew.Scene, not {scene!r:.40}")
    return scene


class Tracer:
    """Once its log is full it stops looking at states, and the search runs on at full speed."""

    def __init__(self, log: Log, problem: Any = None) -> None:
        self._log = log
        self._nodes: dict[Any, int] = {}
        self._snapshots: list[Any] = []
        log.scene_of = lambda node: scene_of(problem, self._snapshots[node])

    @property
    def is_full(self) -> bool:
        return self._log.truncated

    def node(self, key: Any, snapshot: Callable[[], Any]) -> int:
        """The number of the state with this key."""
        if self.is_full:
            return NOTHING
        if key not in self._nodes:
            self._snapshots.append(snapshot())
            self._log.labels.append(label_of(self._snapshots[-1]))
            self._nodes[key] = len(self._nodes)
        return self._nodes[key]

    def tell(
        self, story: Story, node: int, parent: int = NOTHING, move: Any = NO_MOVE, cost: Any = 0
    ) -> None:
        if not self.is_full:
            log = self._log
            word = NOTHING if move is NO_MOVE else log.word(label_of(move))
            log.add(story.kind, node, parent, word, log.word(story.phrase), float(cost))

    def tell_of(
        self, space: Space, story: Story, state: Any, parent: Any, move: Any, cost: Any
    ) -> None:
        """The same, for the states of a space. With NO_MOVE there is no parent."""
        above = NOTHING if move is NO_MOVE else self.node(parent, lambda: space.snapshot(parent))
        self.tell(story, self.node(state, lambda: space.snapshot(state)), above, move, cost)
