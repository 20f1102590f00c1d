"""Recording a search whose rules are in Python."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from clew.core.errors import InputError
from clew.core.protocols import Cost, Move, State
from clew.core.scene import Scene
from clew.core.trace.events import BACK, DEDUCE, ENTER, GOAL, NOTHING, PRUNE, REACH, EventLog
from clew.search.problem.interfaces import NO_MOVE, NoStartYet, Space


class EventTemplate(NamedTuple):
    kind: int
    phrase: str


STARTS = EventTemplate(ENTER, "starts at {state}")
STEPS = EventTemplate(ENTER, "plays {move}, giving {state}")
MOVES = EventTemplate(ENTER, "moves {move} to {state}")
RETRACES = EventTemplate(ENTER, "follows an earlier path to {state}")
EXPANDS = EventTemplate(ENTER, "looks round from {state}")
REACHES = EventTemplate(REACH, "{move} reaches {state} at cost {cost}")
IMPROVES = EventTemplate(REACH, "{move} is a cheaper way to {state}, at cost {cost}")
REPEATS = EventTemplate(PRUNE, "{move} leads to a state already seen")
TOO_COSTLY = EventTemplate(PRUNE, "{move} would cost too much")
DEAD_END = EventTemplate(BACK, "dead end; backs up to {parent}")
BACKS_UP = EventTemplate(BACK, "backs up to {parent}")
ENDS = EventTemplate(BACK, "is back at the start, with nothing left to try")
DEEPENS = EventTemplate(DEDUCE, "looks for a path that costs at most {cost}")
SIGHTS = EventTemplate(
    DEDUCE, "{state} is a goal, at cost {cost}; no path is listed before its turn"
)
SIGHTS_ONE = EventTemplate(DEDUCE, "{state} is a goal, at cost {cost}; there may be a longer way")
ENDS_AT = EventTemplate(GOAL, "the path ends at {state}, at cost {cost}")
RECALLS = EventTemplate(PRUNE, "{move} leads to a state whose paths are already worked out")
LOOKS_BACK = EventTemplate(DEDUCE, "works back from the goals, to learn the cost from each state")
MEETS = EventTemplate(DEDUCE, "the two searches meet, and no cheaper path than {cost} is left")
ARRIVES = EventTemplate(GOAL, "{state} is a goal, at cost {cost}")


class Phrases(NamedTuple):
    """What a best-first search says of its steps."""

    starts: EventTemplate = STARTS
    expands: EventTemplate = EXPANDS
    reaches: EventTemplate = REACHES
    improves: EventTemplate = IMPROVES
    arrives: EventTemplate = ARRIVES


FORWARD = Phrases()
UNRANKED = Phrases(arrives=SIGHTS)
BACKWARD = Phrases(
    EventTemplate(ENTER, "works back from the goal {state}"),
    EventTemplate(ENTER, "looks back from {state}"),
    EventTemplate(REACH, "{state} leads to a goal at cost {cost}"),
    EventTemplate(REACH, "{state} has a cheaper way to a goal, at cost {cost}"),
)


def label_of(value: object) -> str:
    return str(value.tolist() if hasattr(value, "tolist") else value)


def scene_of(problem: object, state: State) -> Scene | None:
    """The picture that a problem draws of a state, if it draws any."""
    if (draw := getattr(problem, "scene", None)) is None or isinstance(state, NoStartYet):
        return None
    return checked_scene(draw(state))


def checked_scene(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise InputError(f"scene() must return a clew.Scene, not {scene!r:.40}")
    return scene


class Tracer:
    """Once its log is full it stops looking at states, and the search runs on at full speed."""

    def __init__(self, log: EventLog, problem: object = None) -> None:
        self._log = log
        self._nodes: dict[State, int] = {}
        self._snapshots: list[State] = []
        log.scene_of = lambda node: scene_of(problem, self._snapshots[node])

    @property
    def is_full(self) -> bool:
        return self._log.truncated

    def node(self, key: State, snapshot: Callable[[], State]) -> int:
        """The number of the state with this key."""
        if self.is_full:
            return NOTHING
        if key not in self._nodes:
            self._snapshots.append(snapshot())
            self._log.labels.append(label_of(self._snapshots[-1]))
            self._nodes[key] = len(self._nodes)
        return self._nodes[key]

    def log_event(
        self,
        template: EventTemplate,
        node: int,
        parent: int = NOTHING,
        move: Move = NO_MOVE,
        cost: Cost = 0,
    ) -> None:
        if not self.is_full:
            log = self._log
            word = NOTHING if move is NO_MOVE else log.word(label_of(move))
            log.add(template.kind, node, parent, word, log.word(template.phrase), float(cost))

    def log_state(
        self,
        space: Space,
        template: EventTemplate,
        state: State,
        parent: State,
        move: Move,
        cost: Cost,
    ) -> None:
        """The same, for the states of a space. With NO_MOVE there is no parent."""
        above = NOTHING if move is NO_MOVE else self.node(parent, lambda: space.snapshot(parent))
        self.log_event(template, self.node(state, lambda: space.snapshot(state)), above, move, cost)

    def log_path(
        self,
        space: Space,
        states: Sequence[State],
        moves: Sequence[Move],
        ending: EventTemplate = ARRIVES,
    ) -> None:
        """Walk a path that the search has pieced together."""
        step: tuple[State, State, Move] = states[0], None, NO_MOVE
        cost: Cost = 0
        self.log_state(space, STARTS, *step, cost)
        for parent, state, move in zip(states, states[1:], moves, strict=False):
            step, cost = (state, parent, move), cost + space.price(parent, move)
            self.log_state(space, STEPS, *step, cost)
        self.log_state(space, ending, *step, cost)
