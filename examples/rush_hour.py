"""Slide the cars until A reaches the exit on the right: clew studio examples/rush_hour.py

A state is the square board as a string, row by row. A move slides one car any distance.
"""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

import clew

BOARD = """
CCC..I
DDJJJI
AABG..
KKBGFF
EEELL.
HHMM..
"""


class Slide(NamedTuple):
    car: str
    way: str
    distance: int

    def __str__(self) -> str:
        return f"{self.car} {self.way} {self.distance}"


class RushHour:
    def __init__(self, board: str = BOARD) -> None:
        board = "".join(board.split())
        self.start, self.side = board, isqrt(len(board))
        self.cars = sorted(set(board) - {"."})
        self.strides = {"left": -1, "right": 1, "up": -self.side, "down": self.side}
        self.exit = (board.index("A") // self.side + 1) * self.side - 1

    def moves(self, board: str) -> Iterator[Slide]:
        side = self.side
        for car in self.cars:
            first, last = board.index(car), board.rindex(car)
            if first // side == last // side:
                ends = ("left", first, first % side), ("right", last, side - 1 - last % side)
            else:
                ends = ("up", first, first // side), ("down", last, side - 1 - last // side)
            for way, end, to_edge in ends:
                for distance in range(1, to_edge + 1):
                    if board[end + distance * self.strides[way]] != ".":
                        break
                    yield Slide(car, way, distance)

    def apply(self, board: str, move: Slide) -> str:
        cells = list(board.replace(move.car, "."))
        for cell, mark in enumerate(board):
            if mark == move.car:
                cells[cell + move.distance * self.strides[move.way]] = mark
        return "".join(cells)

    def is_goal(self, board: str) -> bool:
        return board[self.exit] == "A"

    def scene(self, board: str) -> clew.Scene:
        scene = clew.Scene(self.side, self.side).cell(*divmod(self.exit, self.side), "goal")
        for car in self.cars:
            cells = [divmod(cell, self.side) for cell, mark in enumerate(board) if mark == car]
            role = "alert" if car == "A" else "first" if len(cells) == 2 else "second"
            scene.line(cells, role)
            for cell in cells:
                scene.disc(*cell, car, role)
        return scene
