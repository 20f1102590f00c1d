"""A trace to play where a search kept none: the walk along its answer."""

from collections.abc import Sequence
from itertools import pairwise

from clew.core.result import Result
from clew.core.scene import Scene, content_of
from clew.core.trace.events import ENTER
from clew.core.trace.trace import Trace, restart
from clew.draw.compose.figures import board_scene, check
from clew.draw.compose.request import is_problem
from clew.draw.compose.sample_states import moves_of, states_of, steps_to_show
from clew.search import tracer

MOST_STATES = 10_000  # Of a problem's solution.

SKIPS = tracer.EventTemplate(ENTER, "skips some moves, and plays {move}, giving {state}")
SHOWS = tracer.EventTemplate(ENTER, "no search was recorded, so there is only this picture")


def trace_of_solution(subject: object, result: Result | None) -> Trace:
    trace, moves = Trace(), moves_of(result)
    steps: Sequence[int]
    if is_problem(subject):
        recorder, template = tracer.Tracer(restart(trace, "solution"), subject), tracer.STEPS
        steps = steps_to_show(subject, result, MOST_STATES)
        states = iter(states_of(subject, result, steps))
        nodes = [recorder.node(step, states.__next__) for step in steps]
    elif result is not None and result.waypoints is not None:
        board, steps = board_scene(subject, result), range(len(moves) + 1)
        recorder, template = tracer.Tracer(restart(trace, "solution", board)), tracer.MOVES
        nodes = (content_of(board).layout.cells(result.path) @ (board.cols, 1)).tolist()
    else:
        return _picture(board_scene(subject, result))
    recorder.log_event(tracer.STARTS, nodes[0])
    for (before, parent), (step, node) in pairwise(zip(steps, nodes, strict=True)):
        recorder.log_event(
            template if step == before + 1 else SKIPS, node, parent, moves[step - 1], step
        )
    if result:
        recorder.log_event(tracer.ARRIVES, nodes[-1], cost=result.cost or 0)
    return trace


def _picture(scene: Scene) -> Trace:
    check(scene)
    log = restart(trace := Trace(), "picture")
    tracer.Tracer(log).log_event(SHOWS, 0)
    log.labels, log.scene_of = ["the picture"], lambda node: scene
    return trace
