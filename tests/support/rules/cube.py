"""Rotate squares of a board of bytes, by closures that a function has made."""

from operator import itemgetter


def turner(corner):
    order = list(range(6))
    ring = [corner, corner + 1, corner + 4, corner + 3]
    for old, new in zip(ring, ring[1:] + ring[:1], strict=True):
        order[new] = old
    pick = itemgetter(*order)
    return lambda board: bytes(pick(board))


TURNS = {"left": turner(0), "right": turner(1)}
start = bytes([3, 1, 2, 5, 0, 4])


def moves(board):
    yield from (turn(board) for turn in TURNS.values())
    yield board[::-1]


def is_goal(board):
    return list(board) == sorted(board)
