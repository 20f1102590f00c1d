"""Each search has a copy of the problem's attributes, which acts as they would in Python."""

import runpy

import numpy as np
import pytest

import clew

RULES = """
import numpy as np

def tail(items):
    return items[1:]

def first(items):
    return items[0]

class Rules:
    start = 0

    def __init__(self):
        self.a, self.b, self.pair = [1, 2, 3], [4, 5, 6], (7, 8)
        self.rows, self.flags, self.flag = [[1, 2], [3, 4]], [True, False], True
        self.x, self.y, self.bytes = np.array([1, 2]), np.array([3, 4]), bytearray([1, 2])

    def moves(self, state):
        return [1]

    def apply(self, state, move):
        return self.work(move)

    def is_goal(self, state):
        return state != 0

    def work(self, one):
        {}
"""


@pytest.fixture
def rules(write):
    return lambda line: runpy.run_path(str(write(RULES.format(line), "rules.py")))["Rules"]()


ANSWERS = {
    "a = self.a; a[0], a[one] = a[one], a[0]; return self.a[0]": 2,
    "row = self.rows[one]; row[0] = 9; return self.rows[1][0]": 9,
    "old = self.a.copy(); self.a[0] = 9; return old[0]": 1,
    "return sum(self.a) + max(self.b) + len(self.rows) + (8 in self.pair)": 15,
    "return sum([i * row[0] for i, row in enumerate(self.rows)]) + np.sum(self.a)": 9,
    "p, q = self.pair; return first(self.a if one else self.rows[0]) + p * q": 57,
    "self.flags[1] = 1; self.flag = not self.flag; return sum(self.flags) + self.flag": 2,
    "return sorted(self.b)[0] + list(self.a)[0]": 5,
    "self.x += 1; self.y[:] = self.x * 2; return self.y[1:].sum()": 6,
    "return (self.bytes[0] - self.bytes[1]) // 2": -1,
    "return 3 ** (one + 1) + int(4 * 2.0**-one)": 11,
    "old = self.a[:]; self.a[0] = 9; return old[0] + tail(self.b)[0]": 6,
    "either = self.a if one else self.x; return either[:1][0]": 1,
    "g = self.rows; g[0], g[one] = g[one], g[0]; return self.rows[0][0]": 3,
    "g = self.rows.copy(); g[0][0] = 9; return self.rows[0][0]": 9,
    "return len(self.a + self.b) + len(self.pair * 2) + len(self.x + self.y)": 12,
    "return (1 if self.a else 2) + (self.a < self.b)": 2,
    "self.a, self.b = self.b, self.a; return self.b[0]": 1,
    "self.x, self.y = self.y, self.x; return self.y[1]": 2,
    "self.flags[0] += 1; self.flag += one; return sum(self.flags) + self.flag": 4,
    "self.a[0] = one / 2; return int(self.a[0] * 8)": 4,
}


def test_what_compiles_gives_pythons_answer(rules):
    """The lines are methods of one class, so that one loop is compiled for them all."""
    numbers = range(len(ANSWERS))
    work = "".join(f"if self.which == {n}: return self.line{n}(one)\n        " for n in numbers)
    methods = "".join(f"\n    def line{n}(self, one): {line}" for n, line in enumerate(ANSWERS))
    kind = type(rules(f"{work}return 0{methods}"))
    for which, (line, answer) in enumerate(ANSWERS.items()):
        slow, fast = kind(), kind()
        slow.which = fast.which = which
        paths = clew.shortest_path(slow).path, clew.shortest_path(clew.compile(fast)).path
        assert paths == ([0, answer], [0, answer]), line
        assert (fast.a, fast.x.tolist()) == ([1, 2, 3], [1, 2])


def test_a_list_does_not_get_the_code_compiled_for_an_array(rules):
    problem = rules("return len(self.x + self.y)")
    assert clew.shortest_path(clew.compile(problem)).path == [0, 2]
    problem.x, problem.y = [1, 2], [3, 4]
    assert clew.shortest_path(clew.compile(problem)).path == [0, 4]


@pytest.mark.parametrize(
    ("name", "value", "answer"),
    [
        ("b", lambda problem: problem.b, 4 + 3 + 4),
        ("b", lambda problem: problem.a, 10 + 3 + 4),
        ("b", lambda problem: problem.rows[0], 20 + 3 + 4),
        ("rows", lambda problem: [[0, 0]] * 2, 4 + 20 + 4),
        ("y", lambda problem: problem.x, 4 + 3 + 2),
        pytest.param(
            "y", lambda problem: problem.x[::-1], 4 + 3 + 30, marks=pytest.mark.turns_to_python
        ),
    ],
)
def test_shared_items_stay_shared(rules, name, value, answer):
    problem = rules(
        "self.a[0], self.rows[0][0], self.x[0] = 10, 20, 30; "
        "return self.b[0] + self.rows[1][0] + self.y[1]"
    )
    setattr(problem, name, value(problem))
    assert clew.shortest_path(clew.compile(problem)).path == [0, answer]


def test_what_only_seems_shared_is_not(rules):
    problem = rules("return self.x[1] + self.rows[1][0]")
    problem.x, problem.y = np.arange(4).reshape(2, 2).T
    problem.rows = [problem.pair] * 2
    assert clew.shortest_path(clew.compile(problem)).path == [0, 9]


class Tally:
    """Each move adds to `counts`, until `watched` shows it."""

    def __init__(self):
        self.counts, self.watched = [0], [0]

    def moves(self):
        return range(2 * (self.counts[0] < 3))

    def do(self, move):
        self.counts[0] += 1

    def undo(self, move):
        self.counts[0] -= 1

    def is_goal(self):
        return self.watched[0] == 2

    def snapshot(self):
        return self.counts[0]


def test_a_list_that_never_changed_may_be_shared_with_one_that_does():
    fast = clew.compile(Tally())
    assert clew.count_paths(fast) == 0
    fast.watched = fast.counts
    assert clew.count_paths(fast) == 4
