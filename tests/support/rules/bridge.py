"""Cross a bridge by night, in pairs. The moves are a mapping of states to minutes."""

from itertools import chain, combinations

MINUTES = {"Ada": 1, "Ben": 2, "Cleo": 5, "Dev": 8, "Eve": 13, "Finn": 14.5}
EVERYONE = frozenset(MINUTES)
start = (EVERYONE, "near")


def moves(state):
    near, torch = state
    here = near if torch == "near" else EVERYONE - near
    groups = chain(combinations(here, 1), combinations(here, 2))
    return {
        (near ^ frozenset(group), "far" if torch == "near" else "near"): max(
            MINUTES[p] for p in group
        )
        for group in groups
    }


def is_goal(state):
    return not state[0]
