import math
import pickle
import traceback

import numpy as np
import pytest

import clew
from clew.native.rules import compiled, fidelity, walker
from clew.puzzles import Queens

LIMIT = 5000


def half(number):
    return number // 2


class Numbers:
    """From 1 to a target, by adding one, doubling or halving."""

    start = 1
    name = "not needed by the rules"

    def __init__(self, target=777):
        self.target = target

    def moves(self, number):
        return np.arange(3 if number < LIMIT else 0)

    def apply(self, number, move):
        return (number + 1, 2 * number, half(number))[move]

    def is_goal(self, number):
        return number == self.target


class PricedNumbers(Numbers):
    def cost(self, number, move):
        return math.sqrt(number + move)

    def estimate(self, number):
        return math.inf if number > LIMIT else 0.0


@pytest.mark.parametrize("kind", [Numbers, PricedNumbers])
@pytest.mark.parametrize("target", [4999, -1])
def test_searches_that_outgrow_their_tables(kind, target):
    for method in ("dfs", "bfs", "astar"):
        slow, fast = (
            clew.find_path(p, method=method) for p in (kind(target), clew.compile(kind(target)))
        )
        assert (fast.path, fast.cost, fast.stats[:3]) == (slow.path, slow.cost, slow.stats[:3])


class Wide(Numbers):
    """Each state leads to 3000 numbers, again and again if it is `endless`."""

    endless = False

    def moves(self, number):
        while True:
            for move in range(3000):  # noqa: UP028 (Numba has no yield from)
                yield move
            if not self.endless:
                return

    def apply(self, number, move):
        return move


def test_a_state_with_very_many_moves():
    for method in ("dfs", "bfs", "dijkstra"):
        slow, fast = (clew.find_path(p, method=method) for p in (Wide(9), clew.compile(Wide(9))))
        assert fast.path == slow.path


def test_the_default_cap_counts_the_bytes_of_keys_and_of_untried_moves(monkeypatch):
    monkeypatch.setattr(walker, "MAX_BYTES", 100_000)
    for problem in map(clew.compile, (Numbers(4999), Wide(99))):
        assert clew.find_path(problem).status == "stopped"
        assert clew.find_path(problem, max_states=10**6)


def test_changes_are_seen(monkeypatch):
    fast = clew.compile(Numbers(8))
    fast.target = 16
    assert (
        clew.shortest_path(pickle.loads(pickle.dumps(fast))).cost
        == clew.shortest_path(fast).cost
        == 4
    )
    monkeypatch.setitem(globals(), "LIMIT", 4)
    assert clew.shortest_path(clew.compile(Numbers(16))).status == "none"


class UsesText(Numbers):
    def is_goal(self, number):
        return number == len(self.name)


class UsesAFile(Numbers):
    def apply(self, number, move):
        number += move
        return int(open("x").read())  # noqa: PTH123


class FailsInAHelper(Numbers):
    def is_goal(self, number):
        return self.looks_up(number)

    def looks_up(self, number):
        return number.missing


class LosesFractions(Numbers):
    def is_goal(self, number):
        self.target = number / 2
        return False


class TextMoves(Numbers):
    def moves(self, number):
        return ["up"]


class TextStates(Numbers):
    start = "one"


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (UsesText, r"line \d+: self.name is a str.*\n    return number == len\(self.name\)$"),
        (UsesAFile, r"test_compiled_rules.py, line \d+: .*open.*\n    return int\(open"),
        (FailsInAHelper, r"line \d+: .*'missing'.*\n    return number.missing$"),
        (LosesFractions, r"float is stored.*\n    self.target = number / 2$"),
        (TextMoves, "TextMoves.moves: it must always return or yield integers"),
        (TextStates, "its start is 'one'"),
    ],
)
def test_rules_that_cannot_compile_get_a_short_message(kind, message):
    with pytest.raises(clew.InputError, match=message) as caught:
        clew.compile(kind())
    assert str(caught.value).count("\n") <= 1


class Careless(Numbers):
    """It counts up, with the bit `shift` for its one move, until it runs off its table."""

    table, shift = (0,) * 20, 0

    def moves(self, number):
        return clew.bits(1 << self.shift)

    def apply(self, number, move):
        return number + 1 + self.table[number]


@pytest.mark.parametrize("method", ["dfs", "bfs"])
def test_an_index_out_of_range_comes_with_the_users_traceback(method):
    with pytest.raises(IndexError) as caught:
        clew.find_path(clew.compile(Careless()), method=method)
    assert "self.table[number]" in traceback.extract_tb(caught.tb)[-1].line


def test_a_negative_cost_is_named():
    class Refund(Numbers):
        def cost(self, number, move):
            return 5 - number

    with pytest.raises(clew.InputError, match="from 8 costs -3"):
        clew.shortest_path(clew.compile(Refund()))


def test_limits_and_traces():
    queens = clew.compile(Queens(30))
    with pytest.raises(clew.Stopped):
        clew.count_paths(queens, timeout=0.05)
    with pytest.raises(clew.Stopped) as slow:
        clew.count_paths(Queens(8), max_nodes=999)
    with pytest.raises(clew.Stopped) as fast:
        clew.count_paths(clew.compile(Queens(8)), max_nodes=999)
    assert 0 < fast.value.count == slow.value.count
    assert clew.find_path(clew.compile(Queens(4)), trace=True).trace[-1].kind == "goal"


def test_ctrl_c_ends_a_count_that_would_take_years(ctrl_c_soon):
    clew.count_paths(clew.compile(Queens(4)))
    queens = clew.compile(Queens(30))
    with ctrl_c_soon():
        clew.count_paths(queens)
    assert queens.snapshot() == ()


def test_rules_may_return_an_empty_list():
    class Steps:
        start = 0

        def moves(self, total):
            if total > 5:
                return []
            halves = []
            halves.append(0.5)
            return [move for move in (1, 2) if halves[0] < move] if total < 5 else []

        def apply(self, total, move):
            return total + move

        def is_goal(self, total):
            return total == 5

    assert clew.count_paths(clew.compile(Steps())) == 8


def test_stop_iteration_does_not_cut_a_path_short():
    numbers = Numbers(4)
    result = clew.find_path(clew.compile(numbers))
    numbers.apply = lambda number, move: next(iter(()))
    with pytest.raises(StopIteration):
        _ = result.path


@pytest.mark.parametrize("method", ["dfs", "bfs"])
def test_moves_that_never_end(method):
    problem = Wide()
    problem.endless = True
    assert clew.find_path(clew.compile(problem), method=method).status == "stopped"


def test_a_method_set_on_the_object_is_refused():
    fast = clew.compile(Numbers(8))
    fast.is_goal = lambda number: number == 2
    with pytest.raises(clew.InputError, match=r"Numbers\.is_goal: it is replaced"):
        clew.shortest_path(fast)


def test_a_global_named_as_an_attribute_causes_no_compiling(monkeypatch):
    clew.compile(Numbers())
    compilations = []
    monkeypatch.setattr(compiled, "compile_hooks", [compilations.append])
    monkeypatch.setitem(globals(), "target", 3)
    clew.compile(Numbers())
    assert compilations == []


def test_any_failure_of_the_compiler_points_at_the_method(monkeypatch):
    def fail(*_):
        raise AssertionError

    class Fresh(Numbers):
        def apply(self, number, move):
            return number + move

    monkeypatch.setattr(fidelity.RefuseDifferences, "run_pass", fail)
    with pytest.raises(clew.InputError, match=r"line \d+: Numba fails.*\n    def apply"):
        clew.compile(Fresh())


@pytest.mark.parametrize("method", ["dfs", "bfs"])
def test_a_mask_with_bit_63(method):
    problem = Careless(2)
    problem.shift = 63
    assert clew.find_path(problem, method=method).moves == [63]
    with pytest.raises(clew.InputError, match="only bits 0 to 62"):
        clew.find_path(clew.compile(problem), method=method)


def test_a_new_process_compiles_a_class_only_once(python):
    script = """
import clew
from clew.native.rules.compiled import _programs
clew.compile(clew.puzzles.Queens(4)), clew.compile(clew.puzzles.Queens(5))
print(len(_programs))
"""
    assert python("-c", script).stdout == "1\n"
