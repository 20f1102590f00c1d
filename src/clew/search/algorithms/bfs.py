"""Breadth-first search: the fewest moves. Its loop is flat, as it is often the whole program.

A state is tested for the goal as it is generated, which saves expanding a whole layer.

Moore, "The shortest path through a maze", 1959.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator

from clew.core.limits import Meter
from clew.core.protocols import Cost, Move, State
from clew.search.problem.interfaces import NO_MOVE, Solution, Space
from clew.search.tracer import ARRIVES, EXPANDS, REACHES, STARTS, STEPS, Tracer

NO_PARENT = -1


def breadth_first(space: Space, meter: Meter, tracer: Tracer | None) -> Solution | None:
    successors, is_goal = space.shortcuts.successors, space.is_goal
    moves, apply = (successors, None) if successors else (space.moves, space.apply)
    queue = [*space.starts]  # It only grows: a state is taken by moving past it.
    parents = [NO_PARENT] * len(queue)  # The place in the queue of each state's parent.
    came_by: dict[State, Move] = dict.fromkeys(queue, NO_MOVE)
    costs: list[Cost] = [0] * len(queue)  # Kept only for a trace.
    meter.allowance()
    for start in queue:
        if is_goal(start):
            if tracer:
                tracer.log_path(space, [start], [])
            return space.solution([start], [])
    expanded = generated = stop_at = 0
    room, is_timed = 0, meter.deadline < math.inf
    try:
        for state in queue:
            if is_timed or expanded >= stop_at or len(queue) > room:
                if len(queue) >= meter.measure_at:
                    meter.measure(state, len(queue))
                room = min(meter.max_states, meter.measure_at)
                meter.expanded, meter.generated = expanded, generated
                stop_at = meter.allowance(len(queue))
            place = expanded
            expanded += 1
            if tracer:
                template = STARTS if parents[place] == NO_PARENT else EXPANDS
                step = state, queue[parents[place]], came_by[state], costs[place]
                tracer.log_state(space, template, *step)
            for move in moves(state):
                child = apply(state, move) if apply else move
                generated += 1
                if child in came_by:
                    continue
                came_by[child] = move
                queue.append(child)
                parents.append(place)
                if tracer:
                    costs.append(costs[place] + space.price(state, move))
                    tracer.log_state(space, REACHES, child, state, move, costs[-1])
                if is_goal(child):
                    if confirm := space.shortcuts.confirm_unit_costs:
                        confirm(_rest_of_layer(queue, parents, place, meter))
                    if tracer:
                        tracer.log_state(space, STEPS, child, state, move, costs[-1])
                        tracer.log_state(space, ARRIVES, child, state, move, costs[-1])
                    states = _ancestors(queue, parents)
                    return space.solution(states, [came_by[each] for each in states[1:]])
    finally:
        meter.expanded, meter.generated = expanded, generated
    return None


def _rest_of_layer(
    queue: list[State], parents: list[int], place: int, meter: Meter
) -> Iterator[State]:
    """The states that are as near as this one, and not yet expanded.

    If one of them had a move that cost less than 1, the path that was found might not be cheapest.
    """
    end = 0
    while end <= place:
        end = bisect_left(parents, end)
    for state in queue[place + 1 : end]:
        meter.check_time()
        yield state


def _ancestors(queue: list[State], parents: list[int]) -> list[State]:
    """From a start to the last state in the queue."""
    states, place = [], len(queue) - 1
    while place != NO_PARENT:
        states.append(queue[place])
        place = parents[place]
    return states[::-1]
