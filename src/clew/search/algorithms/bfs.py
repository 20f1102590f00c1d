"""Breadth-first search: the fewest moves. Its loop is flat, as it is often the whole program.

Moore, "The shortest path through a maze", 1959.
"""

import math

from clew.core.limits import Meter
from clew.core.protocols import Cost, State
from clew.search.problem.interfaces import NO_MOVE, Solution, Space
from clew.search.tracer import ARRIVES, EXPANDS, REACHES, STARTS, Tracer


def breadth_first(space: Space, meter: Meter, tracer: Tracer | None) -> Solution | None:
    moves, apply, is_goal = space.moves, space.apply, space.is_goal
    queue = [space.start]  # It only grows: a state is taken by moving past it.
    parents = [0]  # The place in the queue of each state's parent.
    came_by = {space.start: NO_MOVE}
    costs: list[Cost] = [0]  # Kept only for a trace.
    expanded = generated = stop_at = 0
    room, is_timed = 0, meter.deadline < math.inf
    try:
        for state in queue:
            if is_timed or expanded >= stop_at or len(queue) > room:
                if len(queue) >= meter.measure_at:
                    meter.measure(state, len(queue))
                room = min(meter.max_states, meter.measure_at)
                meter.expanded = expanded
                stop_at = meter.allowance(len(queue))
            place = expanded
            expanded += 1
            if tracer:
                step = state, queue[parents[place]], came_by[state], costs[place]
                tracer.log_state(space, EXPANDS if place else STARTS, *step)
            if is_goal(state):
                if tracer:
                    tracer.log_state(space, ARRIVES, *step)
                states = _ancestors(queue, parents, place)
                return space.solution(states, [came_by[each] for each in states[1:]])
            for move in moves(state):
                child = apply(state, move)
                generated += 1
                if child not in came_by:
                    came_by[child] = move
                    queue.append(child)
                    parents.append(place)
                    if tracer:
                        costs.append(costs[place] + space.price(state, move))
                        tracer.log_state(space, REACHES, child, state, move, costs[-1])
    finally:
        meter.expanded, meter.generated = expanded, generated
    return None


def _ancestors(queue: list[State], parents: list[int], place: int) -> list[State]:
    states = [queue[place]]
    while place:
        place = parents[place]
        states.append(queue[place])
    return states[::-1]
