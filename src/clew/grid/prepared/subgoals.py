"""The subgoal graph of a uniform map: the corners of walls, joined where they see each other.

A *subgoal* is a cell that is a jump point by some heading. A *leg* takes its sweeping steps and
then its straight ones, as in `jump_table`. Some shortest path is always made of legs between
subgoals, with one from the start and one from the goal.

The edges are found on rays that stop at every subgoal. A query's rays are those of jump point
search, which pass the many subgoals where a path of their heading would not turn.

Uras, Koenig and Hernández, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import NO_CHANGES, NO_MIDDLE, OUT, Change, EdgeLists, edges_at
from clew.graph.hierarchy.tasks import BUDGET, Task, spans
from clew.grid.model.directions import COL_STEP, HEADING_OF_STEP, ROW_STEP, offset_of, opposite
from clew.grid.planners.jump_point_search import DIAGONAL, STRAIGHT
from clew.grid.tables import jump_table
from clew.grid.tables.graph import Graph
from clew.grid.tables.jump_table import ALL_EXITS, LONGEST, successor_table
from clew.native.arrays import Bools, Floats, Int16s, Int32s, Ints, Records, UInt8s
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import doubled, joined, records

NO_NODE = -1
UNBOUNDED = LONGEST + 1
LONGEST_SKIP = 255
NO_SKIPS = np.zeros((0, 4), np.uint8)


class Rays(NamedTuple):
    exits: UInt8s
    # `[cell, heading // 2]`: the steps to where the ray stops, or else minus those before a wall.
    steps: Int16s
    # The same along a sweep, for queries: to the next subgoal or cell whose rays stop, or else 0.
    skips: UInt8s
    width: int
    diagonal: bool


class Sighting:
    cell: int
    length: int


def sightings_for(table: Rays) -> Records[Sighting]:
    """Room for all that one cell can see."""
    side = max(table.width, len(table.exits) // table.width)
    found: Records[Sighting] = records(Sighting, 8 * side + 8)
    return found


def find_subgoals(exits: UInt8s, width: int, diagonal: bool) -> Task[tuple[Ints, Rays]]:
    table = Rays(exits, np.zeros((len(exits), 4), np.int16), NO_SKIPS, width, diagonal)
    is_subgoal = np.zeros(len(exits), np.bool_)
    for begin, end in spans(len(exits), BUDGET // 4):
        _mark(table, successor_table(diagonal), is_subgoal, begin, end)
        yield None
    for heading, offset, begin, end in _passes(table, jump_table.rays(diagonal)):
        _measure(table, is_subgoal, heading, offset, begin, end)
        yield None
    return np.flatnonzero(is_subgoal), table


def to_jump_points(table: Rays, node_of: Int32s) -> Task[Rays]:
    """Rewrite a table for queries."""
    exits, steps, _, width, diagonal = table
    graph = Graph(exits, steps, successor_table(diagonal), width, diagonal)
    for heading, offset, begin, end in _passes(table, jump_table.rays(diagonal)):
        jump_table.fill(graph, heading, offset, begin, end)
        yield None
    table = table._replace(skips=np.zeros((len(exits), 4), np.uint8))
    sweeps = range(1, 8, 2) if diagonal else range(0, 8, 4)
    for heading, offset, begin, end in _passes(table, sweeps):
        _measure_skips(table, node_of, heading, offset, begin, end)
        yield None
    return table


def spare_unpacking(table: Rays, cells: Ints, ranked: EdgeLists) -> Task[None]:
    """A shortcut that is an open leg from either end needs no middle."""
    for begin, end in spans(len(cells), BUDGET // 2**11):
        _drop_middles(table, cells, ranked, begin, end)
        yield None


def _passes(table: Rays, headings: range) -> Iterator[tuple[int, int, int, int]]:
    """Each heading, its offset, and each range of cells from the far end."""
    inner = spans(len(table.exits) - 2 * table.width, BUDGET // 4)
    parts = [(begin + table.width, end + table.width) for begin, end in inner]
    for heading in headings:
        offset = int(ROW_STEP[heading] * table.width + COL_STEP[heading])
        for begin, end in parts if offset < 0 else reversed(parts):
            yield heading, offset, begin, end


def straight_potentials(table: Rays, cells: Ints) -> list[Floats]:
    """Were there no walls, the distance between two cells would be the greatest change in these."""
    rows, cols = np.divmod(cells.astype(np.float64), table.width)
    major, minor = STRAIGHT, DIAGONAL - STRAIGHT if table.diagonal else STRAIGHT
    weights = {(major, minor), (major, -minor), (minor, major), (-minor, major)}
    return [
        rows * down + cols * along for down, along in sorted(weights) if table.diagonal or down > 0
    ]


def legs_between(table: Rays, cells: Ints, node_of: Int32s) -> Task[Records[Change]]:
    """The edges. One that only one of its ends sees is no shorter than a way by a third subgoal."""
    found, first = sightings_for(table), np.zeros(len(cells) + 1, np.int64)
    seen, done = np.zeros(4 * len(cells) + len(found), np.int32), 0
    while done < len(cells):
        if len(seen) - first[done] < len(found):
            seen = doubled(seen)
        done = _look_round(table, cells, node_of, found, first, seen, done)
        yield None
    parts, done = [NO_CHANGES], 0
    while done < len(cells):
        edges = records(Change, BUDGET // 64 + len(found))
        done, count = _mutual(table, cells, first, seen, edges, done)
        parts.append(edges[:count])
        yield None
    return joined(parts)


@helper
def jump_points_from(table: Rays, node_of: Int32s, origin: int, found: Records[Sighting]) -> int:
    """List where a query's legs from a cell stop, and return their number."""
    count = 0
    for heading in range(0 if table.diagonal else 2, 8, 2 if table.diagonal else 4):
        count, _ = _along_ray(table, origin, 0, heading, UNBOUNDED, found, count)
    notch, stride = (1, DIAGONAL) if table.diagonal else (2, STRAIGHT)
    for heading in range(1 if table.diagonal else 0, 8, 2 * notch):
        cell, length, offset = unsigned(origin), 0, offset_of(heading, table.width)
        while table.skips[cell, heading >> 1]:
            skip = as_int64(table.skips[cell, heading >> 1])
            cell, length = unsigned(cell + skip * offset), length + skip * stride
            if node_of[cell] != NO_NODE:
                found[count].cell, found[count].length = cell, length
                count += 1
                break
            for ray in ((heading - notch) & 7, (heading + notch) & 7):
                count, _ = _along_ray(table, cell, length, ray, UNBOUNDED, found, count)
    return count


@helper
def _subgoals_from(table: Rays, node_of: Int32s, origin: int, found: Records[Sighting]) -> int:
    """The same on rays that stop at every subgoal, which may be pruned.

    From as far along as an earlier ray of its sweep met one, a ray is reached as soon by that.
    """
    count = 0
    for heading in range(0 if table.diagonal else 2, 8, 2 if table.diagonal else 4):
        count, _ = _along_ray(table, origin, 0, heading, UNBOUNDED, found, count)
    notch, stride = (1, DIAGONAL) if table.diagonal else (2, STRAIGHT)
    for heading in range(1 if table.diagonal else 0, 8, 2 * notch):
        left, right = (heading - notch) & 7, (heading + notch) & 7
        cell, length, offset = unsigned(origin), 0, offset_of(heading, table.width)
        _, to_left = _along_ray(table, cell, 0, left, UNBOUNDED, found, count)
        _, to_right = _along_ray(table, cell, 0, right, UNBOUNDED, found, count)
        while as_int64(table.exits[cell]) >> heading & 1:
            cell, length = unsigned(cell + offset), length + stride
            if node_of[cell] != NO_NODE:
                found[count].cell, found[count].length = cell, length
                count += 1
                break
            count, to_left = _along_ray(table, cell, length, left, to_left, found, count)
            count, to_right = _along_ray(table, cell, length, right, to_right, found, count)
    return count


@helper
def _along_ray(
    table: Rays,
    cell: int,
    length: int,
    heading: int,
    bound: int,
    found: Records[Sighting],
    count: int,
) -> tuple[int, int]:
    """Note where a ray stops, if within a bound. Returns the count, and the next ray's bound."""
    steps = as_int64(table.steps[unsigned(cell), unsigned(heading >> 1)])
    if steps <= 0 or steps >= bound:
        return count, bound if abs(steps) >= bound else UNBOUNDED
    sighting = found[unsigned(count)]
    sighting.cell = cell + steps * offset_of(heading, table.width)
    sighting.length = length + steps * STRAIGHT
    return count + 1, steps


@helper
def leg_of(diagonal: bool, rows: int, cols: int) -> tuple[int, int, int, int, int, int]:
    """For a move by so many rows and columns: the count and the step of its sweep, then its ray."""
    down, right = as_int64(rows > 0) - as_int64(rows < 0), as_int64(cols > 0) - as_int64(cols < 0)
    rows, cols = abs(rows), abs(cols)
    if not diagonal:
        return rows, down, 0, cols, 0, right
    is_tall = as_int64(rows > cols)
    return min(rows, cols), down, right, abs(rows - cols), down * is_tall, right * (1 - is_tall)


@helper
def leg_length(table: Rays, source: int, target: int) -> int:
    sweep, _, _, ray, _, _ = _leg_between(table, source, target)
    return sweep * (DIAGONAL if table.diagonal else STRAIGHT) + ray * STRAIGHT


@helper
def is_leg_open(table: Rays, source: int, target: int) -> bool:
    sweep, down, right, ray, ray_down, ray_right = _leg_between(table, source, target)
    stride, ray_stride = down * table.width + right, ray_down * table.width + ray_right
    cell = unsigned(source + sweep * stride)
    while ray > 0:  # It comes first, as it takes few reads, and mostly settles the matter.
        steps = as_int64(table.steps[cell, _heading(ray_down, ray_right) >> 1])
        if steps <= 0 and -steps < ray:
            return False
        cell, ray = unsigned(cell + abs(steps) * ray_stride), ray - abs(steps)
    heading = _heading(down, right)
    for step in range(sweep):
        if not as_int64(table.exits[unsigned(source + step * stride)]) >> heading & 1:
            return False
    return True


@helper
def _leg_between(table: Rays, source: int, target: int) -> tuple[int, int, int, int, int, int]:
    rows = unsigned(target) // unsigned(table.width) - unsigned(source) // unsigned(table.width)
    return leg_of(table.diagonal, rows, target - source - rows * table.width)


@helper
def _heading(down: int, right: int) -> int:
    return as_int64(HEADING_OF_STEP[down, right])


@kernel
def _mark(table: Rays, successors: UInt8s, is_subgoal: Bools, begin: int, end: int) -> None:
    for cell in range(begin, end):
        exits = backs = as_int64(table.exits[unsigned(cell)])
        while backs:
            back = lowest_bit(backs)
            backs &= backs - 1
            behind = table.exits[unsigned(cell + offset_of(back, table.width))]
            ahead = successors[opposite(back)]
            if as_int64(ahead[behind]) & ~as_int64(ahead[ALL_EXITS]) & exits:
                is_subgoal[cell] = True


@kernel
def _measure(
    table: Rays, is_subgoal: Bools, heading: int, offset: int, begin: int, end: int
) -> None:
    """Work out a range of cells' entries. Those of the cells ahead of the range are ready."""
    for index in range(end - begin):
        cell = unsigned(begin + index if offset < 0 else end - 1 - index)
        if as_int64(table.exits[cell]) >> heading & 1:
            beyond = as_int64(table.steps[unsigned(cell + offset), heading >> 1])
            steps = beyond + 1 if beyond > 0 else beyond - 1
            table.steps[cell, heading >> 1] = 1 if is_subgoal[unsigned(cell + offset)] else steps


@kernel
def _measure_skips(
    table: Rays, node_of: Int32s, heading: int, offset: int, begin: int, end: int
) -> None:
    notch = 1 if table.diagonal else 2
    left, right = ((heading - notch) & 7) >> 1, ((heading + notch) & 7) >> 1
    for index in range(end - begin):
        cell = unsigned(begin + index if offset < 0 else end - 1 - index)
        if as_int64(table.exits[cell]) >> heading & 1:
            ahead = unsigned(cell + offset)
            beyond = as_int64(table.skips[ahead, heading >> 1])
            if (
                node_of[ahead] != NO_NODE
                or max(table.steps[ahead, left], table.steps[ahead, right]) > 0
            ):
                table.skips[cell, heading >> 1] = 1
            elif beyond:
                table.skips[cell, heading >> 1] = min(beyond + 1, LONGEST_SKIP)


@kernel
def _look_round(
    table: Rays,
    cells: Ints,
    node_of: Int32s,
    found: Records[Sighting],
    first: Ints,
    seen: Int32s,
    begin: int,
) -> int:
    """List what each subgoal sees, in sparse rows, while there is room. Returns the next."""
    end = min(begin + BUDGET // len(found) + 1, len(cells))
    for node in range(begin, end):
        if len(seen) - first[node] < len(found):
            return node
        count = _subgoals_from(table, node_of, cells[node], found)
        for index in range(count):
            seen[first[node] + index] = node_of[found[index].cell]
        first[node + 1] = first[node] + count
    return end


@kernel
def _mutual(
    table: Rays, cells: Ints, first: Ints, seen: Int32s, edges: Records[Change], begin: int
) -> tuple[int, int]:
    """List the pairs that see each other, while there is room. Returns the next, and a count."""
    count = 0
    for node in range(begin, len(cells)):
        if count + first[node + 1] - first[node] > len(edges):
            return node, count
        for other in seen[first[node] : first[node + 1]]:
            if other < node:
                continue
            for back in seen[first[other] : first[other + 1]]:
                if back == node:
                    edge = edges[count]
                    edge.source, edge.target, edge.middle = node, other, NO_MIDDLE
                    edge.cost = leg_length(table, cells[node], cells[other])
                    count += 1
                    break
    return len(cells), count


@kernel
def _drop_middles(table: Rays, cells: Ints, ranked: EdgeLists, begin: int, end: int) -> None:
    for node in range(begin, end):
        for number in edges_at(ranked, node, OUT):
            edge = ranked.edges[number]
            one, other = cells[node], cells[edge.end]
            is_straight = edge.middle != NO_MIDDLE and edge.cost == leg_length(table, one, other)
            if is_straight and is_leg_open(table, one, other) and is_leg_open(table, other, one):
                edge.middle = NO_MIDDLE
