"""Jump point search: A* on a uniform map that stops only where a shortest path might turn.

`jump_table` explains rays, sweeps and jump points. Distances are integers: DIAGONAL / STRAIGHT is
so close a fraction to the square root of 2 that no two paths on a map compare wrongly.

Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011.
"""

import numpy as np

from clew.core.trace.events import ENTER, REACH
from clew.grid.model.directions import COL_STEP, NOWHERE, ROW_STEP, offset_of
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.driver import drive, jumped_path, recorder_for
from clew.grid.runtime.progress import CELL, EXPANDED, GENERATED, LENGTH, SEEDED, SPAN
from clew.grid.runtime.trace_buffer import Events, EventTemplates, can_log, log
from clew.grid.runtime.workspace import Node
from clew.grid.tables.graph import Graph
from clew.native.arrays import Ints, Records
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper, kernel
from clew.native.radix_heap import RadixHeap, clear, has_room, pop, push, size
from clew.search import tracer

STRAIGHT = 1311738121
DIAGONAL = 1855077841
LONGEST_SWEEP = 256  # A longer one is taken in parts, so that no expansion takes long.


EVENTS = EventTemplates()
STARTS = EVENTS.add(REACH, "starts from {state}")
EXPANDS = EVENTS.add(ENTER, "looks round from {state}")
JUMPS = EVENTS.add(REACH, "jumps {move} to {state}, at cost {cost}")
ARRIVES = EVENTS.add(*tracer.ARRIVES)


def find_route(context: Context, choice: Choice, start: int, goals: list[int]) -> Route | None:
    """Several goals are searched from, not for: the start is then the one target to steer by."""
    tables, space, limits, _ = context
    unit = tables.cost_map.cheapest
    recorder = recorder_for(context, "jps", EVENTS, unit / STRAIGHT)
    graph = tables.graph_with_jumps(limits)
    progress, stamp = space.progress, space.stamp_nodes()
    if len(goals) == 1:
        sources, target = space.source, goals[0]
        sources[0] = start
    else:
        sources, target = np.array(goals), start

    def advance(stop_at: int, buffer: Events) -> int:
        return search(
            graph, space.nodes, stamp, space.open_list, progress, sources, target, stop_at, buffer
        )

    progress[SEEDED] = 0
    if not drive(context, advance, recorder):
        return None
    path = jumped_path(context)
    cost = progress.item(LENGTH) / STRAIGHT * unit
    return Route(path if len(goals) == 1 else path[::-1], cost)


@kernel
def search(
    graph: Graph,
    nodes: Records[Node],
    stamp: int,
    open_list: RadixHeap,
    progress: Ints,
    sources: Ints,
    target: int,
    stop_at: int,
    buffer: Events,
) -> int:
    """Search from the sources to the target, until `stop_at` nodes have been expanded.

    A closed node on a shortest path to the target has its true distance, and its leg leads back
    to another such node.
    """
    exits, width = graph.exits, unsigned(graph.width)
    target_row, target_col = divmod(unsigned(target), width)
    if progress[SEEDED] == 0:
        clear(open_list)
    for source in sources[progress[SEEDED] :]:
        if not (has_room(open_list, 1) and can_log(buffer, progress)):
            return FULL
        row, col = divmod(unsigned(source), width)
        _open(nodes[source], stamp, 0, NOWHERE, 0)
        push(open_list, _heuristic(graph, target_row - row, target_col - col), source)
        log(buffer, progress, STARTS, source, source, NOWHERE, 0)
        progress[SEEDED] += 1

    while size(open_list):
        if progress[EXPANDED] >= stop_at:
            return PAUSED
        if not (has_room(open_list, 8) and can_log(buffer, progress)):
            return FULL
        cell = unsigned(pop(open_list))
        node = nodes[cell]
        if node.closed:
            continue
        node.closed = True
        progress[EXPANDED] += 1
        arrival = as_int64(node.heading)
        back = offset_of(arrival, width)
        parent = cell - back * as_int64(node.span)
        log(buffer, progress, EXPANDS, cell, parent, arrival, node.distance)
        if cell == target:
            log(buffer, progress, ARRIVES, cell, parent, arrival, node.distance)
            progress[CELL], progress[SPAN], progress[LENGTH] = cell, 0, node.distance
            return FOUND

        row, col = divmod(cell, width)
        rows_to_go, cols_to_go = target_row - row, target_col - col
        headings = as_int64(graph.successors[arrival, exits[unsigned(cell - back)]] & exits[cell])
        while headings:
            heading = lowest_bit(headings)
            headings &= headings - 1
            steps = _jump(graph, cell, heading, rows_to_go, cols_to_go)
            if steps <= 0:
                continue
            landing = unsigned(cell + steps * offset_of(heading, width))
            distance = node.distance + steps * (DIAGONAL if heading & 1 else STRAIGHT)
            if nodes[landing].stamp == stamp and nodes[landing].distance <= distance:
                continue
            _open(nodes[landing], stamp, distance, heading, steps)
            rows, cols = steps * ROW_STEP[heading], steps * COL_STEP[heading]
            rest = _heuristic(graph, rows_to_go - rows, cols_to_go - cols)
            push(open_list, distance + rest, landing)
            progress[GENERATED] += 1
            log(buffer, progress, JUMPS, landing, cell, heading, distance)
    return EXHAUSTED


@helper
def _open(node: Node, stamp: int, distance: int, heading: int, span: int) -> None:
    node.stamp, node.distance, node.closed = stamp, distance, False
    node.heading, node.span = heading, span


@helper
def _jump(graph: Graph, cell: int, heading: int, rows_to_go: int, cols_to_go: int) -> int:
    """The steps to the next cell worth a stop: a jump point, or one in line with the target.

    It is 0 or less where there is no such cell.
    """
    rows_ahead, cols_ahead = rows_to_go * ROW_STEP[heading], cols_to_go * COL_STEP[heading]
    if heading & 1:
        return _sweep(graph, cell, heading, 1, min(rows_ahead, cols_ahead))
    if ROW_STEP[heading] and not graph.diagonal:
        return _sweep(graph, cell, heading, 2, rows_ahead)
    steps = as_int64(graph.jumps[cell, heading >> 1])
    aside = cols_to_go if ROW_STEP[heading] else rows_to_go
    if aside == 0 and 0 < rows_ahead + cols_ahead <= abs(steps):
        return as_int64(rows_ahead + cols_ahead)
    return steps


@helper
def _sweep(graph: Graph, cell: int, heading: int, notch: int, steps_to_line_up: int) -> int:
    """The steps to the first cell of a sweep where a branch leads anywhere, or 0.

    The branches are the rays `notch` headings to either side.
    """
    left, right = (heading - notch) & 7, (heading + notch) & 7
    usual = 1 << heading | 1 << left | 1 << right
    offset = offset_of(heading, graph.width)
    most = steps_to_line_up if 0 < steps_to_line_up < LONGEST_SWEEP else LONGEST_SWEEP
    steps = 0
    exits = as_int64(graph.exits[cell])
    while exits >> heading & 1:
        unusual = as_int64(graph.successors[heading, exits]) & ~usual
        cell = unsigned(cell + offset)
        exits = as_int64(graph.exits[cell])
        steps += 1
        sees_jump_point = max(graph.jumps[cell, left >> 1], graph.jumps[cell, right >> 1]) > 0
        if sees_jump_point | (exits & unusual != 0) | (steps == most):
            return steps
    return 0


@helper
def _heuristic(graph: Graph, rows: int, cols: int) -> int:
    """The distance to a cell so far away, were there no walls."""
    rows, cols = abs(rows), abs(cols)
    saving = 2 * STRAIGHT - DIAGONAL if graph.diagonal else 0
    return (rows + cols) * STRAIGHT - min(rows, cols) * saving
