"""Telling whether two problems are the same, across processes and across runs.

Indices into `moves()` mean nothing to another problem, and a count made with them would be wrong
without a sign. So a problem is known by how it acts, and by its code and data.
"""

import gc
import inspect
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from time import perf_counter

from clew.core.errors import InputError
from clew.core.limits import Meter, OverBudget
from clew.core.user_code import (
    OWN_FOLDER,
    IsFollowed,
    Part,
    attributes_of,
    function_in,
    is_users,
    members_of,
    package_of,
    reachable,
)
from clew.core.value_digest import checksums_of, digest_of
from clew.parallel.split.dfs_range import MOVES_DIFFER, listed
from clew.search.algorithms.dfs import ONE, PythonDfs
from clew.search.engine import Engine
from clew.search.problem.interfaces import Cursor
from clew.search.problem.neighbors import NeighborProblem

WALKS, WALK_STEPS, ALL_STEPS, MOVES_SEEN = 8, 100, 200, 100  # Checkpoints depend on these.
FIRST_STATES, FIRST_SECONDS = 2000, 0.25
MOST_SETTINGS = 32  # A dict with so few names as its keys is known entry by entry, too.
MOST_LOADED = 4  # A cached function with so few results is taken to load data.
STATES, METHODS = "its first states", "its methods"

Identity = dict[str, str]
Order = Callable[[Cursor], Cursor]  # As `Engine.in_own_order`.


def identify(
    problem: object, order: Order, aim: str, stored: Identity | None
) -> tuple[Identity, list[str]]:
    """A digest of each part, and the names of those that differ from a stored identity's.

    What the search itself changes, such as a counter or a cache, is left out.
    """
    is_from_0_1 = stored is not None and STATES not in stored
    before = digests_of(problem, is_from_0_1)
    cursor = order((engine := Engine(problem, Meter(), None)).cursor)
    count = states_in(stored or {})
    acts = {"moves": behavior_of(cursor)}
    # What has no value until the rules first run is loaded then, and is known as it is after.
    unset = digest_of(None)
    before = digests_of(problem, is_from_0_1) | {k: v for k, v in before.items() if v != unset}
    acts[STATES] = _first_states(cursor, aim, count)
    engine.check_restored()
    steady = dict(sorted(before.items() & digests_of(problem, is_from_0_1).items()))
    identity = {"class": type(problem).__name__} | acts | steady
    if stored is None:
        return identity, []
    if is_from_0_1:  # It gave primes to names in another order.
        known = {(name.rstrip("'"), part) for name, part in identity.items()}
        differing = [
            name
            for name in identity
            if (name.rstrip("'"), stored.get(name, identity[name])) not in known
        ]
        identity |= digests_of(problem)
    else:
        differing = [name for name, part in identity.items() if stored.get(name, part) != part]
    # What an earlier run saw change stays out, though a cache seems steady once it is full.
    kept = stored.keys() & {"class", *acts, *steady} | {STATES, METHODS}
    return {name: part for name, part in identity.items() if name in kept}, differing


def states_in(identity: Identity) -> int | None:
    """How many states its digest of them covers."""
    return min(int(identity[STATES].split(":")[0]), FIRST_STATES) if STATES in identity else None


def behavior_of(cursor: Cursor) -> str:
    """A digest of the moves and goals along a few fixed walks, which must go the same way twice."""
    if (seen := _walked(cursor)) != _walked(cursor):
        raise InputError(MOVES_DIFFER)
    return digest_of(seen)


def _walked(cursor: Cursor) -> tuple[int, ...]:
    seen: list[tuple[object, ...]] = []
    rng = 1
    for _ in range(WALKS):
        made, keys = list[object](), set()
        try:
            while len(made) < WALK_STEPS and len(seen) < ALL_STEPS:
                if cursor.key:
                    if (key := cursor.key()) in keys:
                        break
                    keys.add(key)
                is_goal = bool(cursor.is_goal())
                moves = () if is_goal else listed(cursor)
                seen.append((is_goal, len(moves), *moves[:MOVES_SEEN]))
                if not moves:
                    break
                rng = rng * 48271 % (2**31 - 1)
                cursor.do(move := moves[rng % len(moves)])
                made.append(move)
        finally:
            for move in reversed(made):
                cursor.undo(move)
    return checksums_of(seen)


def _first_states(cursor: Cursor, aim: str, count: int | None) -> str:
    """How many states were entered, once each, and a digest of their moves.

    This sees rules that come from a file, or from anywhere else that their code does not show.
    """
    seen: list[int] = []
    entered, deadline = 0, perf_counter() + FIRST_SECONDS

    def is_goal() -> bool:
        nonlocal entered
        is_late = count is None and perf_counter() > deadline
        if is_late or entered == (FIRST_STATES if count is None else count):
            raise OverBudget
        entered += 1
        return bool(cursor.is_goal())

    def moves() -> tuple[object, ...]:
        onward = listed(cursor)
        seen.extend(checksums_of([(entered, len(onward), *onward[:MOVES_SEEN])]))
        return onward

    dfs = PythonDfs(ONE, Meter(), replace(cursor, is_goal=is_goal, moves=moves), None)
    with suppress(OverBudget), closing(dfs.goals()) as goals:
        for _ in goals:
            if aim == "any":
                break
    return f"{entered}:{digest_of(seen)}"


def digests_of(problem: object, as_in_0_1: bool = False) -> Identity:
    """Of the problem's code and data."""
    package = package_of(type(problem))

    def is_rules(thing: object) -> bool:
        """The problem's own package counts, even if it is installed."""
        is_own = package_of(thing) == package and package not in ("clew", *sys.stdlib_module_names)
        return is_own or is_users(thing)

    members = members_of(type(problem), is_rules)
    roots = {f"self.{name}": value for name, value in (members | attributes_of(problem)).items()}
    if isinstance(problem, NeighborProblem):
        del roots["self.scene"]  # As with a class, a picture is no rule.
    roots |= {f"self.{name}()": value for name, value in _cached_properties(problem).items()}
    parts = {METHODS: sorted(name for name in members if function_in(members[name]))} | {
        name: value
        for each in reachable(roots, is_rules).items()
        for name, value in _with_details(*each, is_rules)
    }
    has_code = _was_users_in_0_1 if as_in_0_1 else is_rules
    return {name: digest_of(value, has_code) for name, value in parts.items()}


def _with_details(name: str, value: object, is_rules: IsFollowed, depth: int = 2) -> Iterator[Part]:
    """A value, and what would be lost with it if the search changes some other part of it."""
    yield name, value
    if isinstance(value, defaultdict) and value.default_factory:  # A look-up adds a default.
        blank = digest_of(value.default_factory())
        yield f"{name}.items()", {k: v for k, v in value.items() if digest_of(v) != blank}
    elif hasattr(value, "cache_info") and 0 < value.cache_info().currsize <= MOST_LOADED:
        held = [each for each in gc.get_referents(value) if not callable(each)]
        yield f"{name}()", [each for each in held if each is not vars(value)]
    elif (function := function_in(value)) and not is_rules(function):
        yield f"{name}.__name__", function.__name__ * (package_of(function) != "clew")
    elif depth and not callable(value) and not inspect.ismodule(value):
        inner = attributes_of(value) | _cached_properties(value) if is_rules(type(value)) else value
        if isinstance(inner, dict) and len(inner) <= MOST_SETTINGS:
            for key, item in inner.items():
                if isinstance(key, str) and not isinstance(item, float | date):  # As a time is.
                    yield from _with_details(f"{name}[{key!r}]", item, is_rules, depth - 1)


def _cached_properties(value: object) -> dict[str, object]:
    plain = attributes_of(value)
    return {
        name: held for name, held in getattr(value, "__dict__", {}).items() if name not in plain
    }


def _was_users_in_0_1(thing: object) -> bool:
    """Its checkpoints hold a digest of the code of each library outside these folders."""
    folders = OWN_FOLDER, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")
    return not (getattr(inspect.getmodule(thing), "__file__", None) or "").startswith(folders)
