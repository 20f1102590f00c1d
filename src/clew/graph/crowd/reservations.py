"""The reservation table: each place's stays, in order of time.

A place's stays lie together in one pool, and end with a sentinel that begins at FOREVER. So every
gap, or *safe interval*, comes before some stay, and is known by it.
"""

from typing import Annotated, NamedTuple

import numpy as np

from clew.graph.crowd.roadmap import NO_CROSSING, NOBODY, Roadmap, crossing_of, edge_between
from clew.native.arrays import Int32s, Ints, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import records

FOREVER = 2**30


class Stay:
    begin: Annotated[int, np.int32]
    end: Annotated[int, np.int32]  # Its last tick.
    unit: Annotated[int, np.int32]
    visit: Annotated[int, np.int32]  # A search's note on the safe interval before it.


class Place:
    first: Annotated[int, np.int32]
    last: Annotated[int, np.int32]  # The sentinel.
    limit: Annotated[int, np.int32]  # The end of its part of the pool.


class Reservations(NamedTuple):
    places: Records[Place]
    stays: Records[Stay]
    used: Ints  # One number: how much of the pool has been given out.


def reservations_for(roadmap: Roadmap, paths: Int32s) -> Reservations:
    """An empty table, with room at each node for the stays of some paths, a row each."""
    arrivals = paths[:, 1:][paths[:, 1:] != paths[:, :-1]]
    room = np.bincount(arrivals, minlength=roadmap.places) * 5 // 4 + 2
    places, limits = records(Place, roadmap.places), np.cumsum(room)
    places["first"] = places["last"] = limits - room
    places["limit"] = limits
    stays = records(Stay, int(limits[-1]) * 2)
    stays["begin"][places["last"]], stays["unit"][places["last"]] = FOREVER, NOBODY
    return Reservations(places, stays, limits[-1:].copy())


@helper
def stay_after(table: Reservations, place: int, tick: int) -> int:
    """The first stay that begins later than a tick."""
    about = table.places[unsigned(place)]
    low, count = as_int64(about.first), as_int64(about.last - about.first) + 1
    while count > 1:
        half = count >> 1
        low += half if table.stays[unsigned(low + half - 1)].begin <= tick else 0
        count -= half
    return unsigned(low)


@helper
def opens_at(table: Reservations, place: int, stay: int) -> int:
    """The first tick of the safe interval before a stay."""
    if stay == table.places[unsigned(place)].first:
        return 0
    return as_int64(table.stays[unsigned(stay - 1)].end) + 1


@helper
def occupant(table: Reservations, place: int, tick: int) -> int:
    stay = stay_after(table, place, tick)
    return as_int64(table.stays[stay - 1].unit) if opens_at(table, place, stay) > tick else NOBODY


@kernel
def book(roadmap: Roadmap, table: Reservations, unit: int, path: Int32s) -> bool:
    """Enter a path, on whose last node the unit stays. False if the pool ran out on the way."""
    begin = 0
    for tick in range(1, len(path)):
        if path[tick] != path[begin]:
            crossing = _crossing_at(roadmap, path, tick)
            if crossing != NO_CROSSING and not _insert(table, crossing, unit, tick, tick):
                return False
            if not _insert(table, as_int64(path[begin]), unit, begin, tick - 1):
                return False
            begin = tick
    return _insert(table, as_int64(path[begin]), unit, begin, FOREVER)


@kernel
def cancel(roadmap: Roadmap, table: Reservations, unit: int, path: Int32s) -> None:
    """Remove as much of a path as was entered."""
    for tick in range(len(path)):
        if tick == 0 or path[tick] != path[tick - 1]:
            _remove(table, as_int64(path[tick]), unit, tick)
            crossing = _crossing_at(roadmap, path, tick) if tick else NO_CROSSING
            if crossing != NO_CROSSING:
                _remove(table, crossing, unit, tick)


@helper
def _crossing_at(roadmap: Roadmap, path: Int32s, tick: int) -> int:
    if not len(roadmap.crossings):
        return NO_CROSSING
    return crossing_of(roadmap, edge_between(roadmap, path[tick - 1], path[tick]))


@helper
def _insert(table: Reservations, place: int, unit: int, begin: int, end: int) -> bool:
    about, stays = table.places[unsigned(place)], table.stays
    if about.last + 1 == about.limit:  # Move to twice the room, at the end of the pool.
        first, count = as_int64(table.used[0]), as_int64(about.limit - about.first)
        if first + 2 * count > len(stays):
            return False
        for index in range(count):
            stays[first + index] = stays[about.first + index]
        about.first, about.last, about.limit = first, first + count - 1, first + 2 * count
        table.used[0] = about.limit
    about.last += 1
    at = as_int64(about.last)
    while at > about.first and stays[unsigned(at - 1)].begin > begin:
        stays[unsigned(at)] = stays[unsigned(at - 1)]
        at -= 1
    stay = stays[unsigned(at)]
    stay.begin, stay.end, stay.unit = begin, end, unit
    return True


@helper
def _remove(table: Reservations, place: int, unit: int, begin: int) -> None:
    about, stays = table.places[unsigned(place)], table.stays
    at = stay_after(table, place, begin) - 1
    if at >= about.first and stays[unsigned(at)].begin == begin and stays[at].unit == unit:
        for index in range(at, about.last):
            stays[unsigned(index)] = stays[unsigned(index + 1)]
        about.last -= 1
