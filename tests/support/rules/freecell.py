"""A small FreeCell, whose piles are a frozenset of tuples of cards."""

import random
from collections import namedtuple

Card = namedtuple("Card", ["rank", "suit"])
RED = {"♥", "♦"}
deck = [Card(r, s) for r in range(1, 4) for s in "♠♥♦♣"]
random.Random(2).shuffle(deck)
State = namedtuple("State", "piles cells done")
start = State(frozenset(tuple(deck[i::4]) for i in range(4)), frozenset(), (0, 0, 0, 0))


def fits(card, onto):
    return onto.rank == card.rank + 1 and (onto.suit in RED) != (card.suit in RED)


def lifted(state):
    for pile in state.piles:
        yield (
            pile[-1],
            state._replace(piles=state.piles - {pile} | ({pile[:-1]} if len(pile) > 1 else set())),
        )
    for card in state.cells:
        yield card, state._replace(cells=state.cells - {card})


def moves(state):
    for card, s in lifted(state):
        i = "♠♥♦♣".find(card.suit)
        if s.done[i] == card.rank - 1:
            yield s._replace(done=tuple(n + (k == i) for k, n in enumerate(s.done)))
        if len(s.cells) < 2:
            yield s._replace(cells=s.cells | {card})
        if len(s.piles) < 4:
            yield s._replace(piles=s.piles | {(card,)})
        yield from (
            s._replace(piles=s.piles - {p} | {(*p, card)}) for p in s.piles if fits(card, p[-1])
        )


def is_goal(state):
    return min(state.done) == 3
