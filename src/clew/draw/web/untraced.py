"""A trace to play where a search kept none: the walk along its answer."""

from typing import Any

from clew.draw.drawing import is_problem
from clew.draw.figures import board_scene
from clew.draw.states import states_of
from clew.search import tracer
from clew.search.events import ENTER, NOTHING
from clew.search.result import Result
from clew.search.rules import NO_MOVE
from clew.search.trace import Trace, restart

MOVES = tracer.Story(ENTER, "moves {move} to {state}")
SHOWS = tracer.Story(ENTER, "no search was recorded, so there is only this picture")


def walk_along(subject: Any, result: Result | None) -> Trace:
    trace, moves = Trace(), [NO_MOVE, *(getattr(result, "moves", None) or [])]
    if is_problem(subject):
        teller, step = tracer.Tracer(restart(trace, "solution"), subject), tracer.STEPS
        states = iter(states_of(subject, result, range(len(moves))))
        nodes = [teller.node(at, states.__next__) for at in range(len(moves))]
    elif result is not None and result.waypoints is not None:
        board = board_scene(subject, result)
        teller, step = tracer.Tracer(restart(trace, "solution", board)), MOVES
        nodes = (result.path[:, 0] * board.cols + result.path[:, 1]).tolist()
    else:
        log, scene = restart(trace, "picture"), board_scene(subject, result)
        tracer.Tracer(log).tell(SHOWS, 0)
        log.labels, log.scene_of = ["the picture"], lambda node: scene
        return trace
    for at, (node, move) in enumerate(zip(nodes, moves, strict=True)):
        teller.tell(step if at else tracer.STARTS, node, nodes[at - 1] if at else NOTHING, move, at)
    if result:
        teller.tell(tracer.ARRIVES, nodes[-1], cost=result.cost)
    return trace
