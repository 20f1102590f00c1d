"""Reach a number by arithmetic. A state is the sorted numbers that are left."""

import operator
from itertools import combinations

TARGET = 121
start = (2, 3, 7, 25, 50)


def exact_quotient(a, b):
    return a // b if b and a % b == 0 else None


OPERATIONS = [operator.add, operator.sub, operator.mul, exact_quotient]


def moves(numbers):
    for (i, small), (j, large) in combinations(enumerate(numbers), 2):
        rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
        for operation in OPERATIONS:
            if result := operation(large, small):
                yield tuple(sorted([*rest, result]))


def is_goal(numbers):
    return TARGET in numbers
