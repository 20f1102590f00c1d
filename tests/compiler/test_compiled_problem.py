import math
import pickle
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba.extending import overload

import clew
from clew.compiler import compiled_problem, engine
from clew.compiler.frontend import semantic_checks
from clew.compiler.loops import dfs_driver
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
    monkeypatch.setattr(dfs_driver, "MAX_BYTES", 100_000)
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
        (UsesAFile, r"test_compiled_problem.py, line \d+: .*open.*\n    return int\(open"),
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
    monkeypatch.setattr(compiled_problem, "compile_hooks", [compilations.append])
    monkeypatch.setitem(globals(), "target", 3)
    clew.compile(Numbers())
    assert compilations == []


def test_any_failure_of_the_compiler_points_at_the_method(monkeypatch):
    def fail(*_):
        raise AssertionError

    class Fresh(Numbers):
        def apply(self, number, move):
            return number + move

    monkeypatch.setattr(semantic_checks.RefuseDifferences, "run_pass", fail)
    with pytest.raises(clew.InputError, match=r"line \d+: Numba fails.*\n    def apply"):
        clew.compile(Fresh())


@pytest.mark.parametrize("method", ["dfs", "bfs"])
@pytest.mark.turns_to_python
def test_a_mask_with_bit_63(method):
    problem = Careless(2)
    problem.shift = 63
    assert clew.find_path(clew.compile(problem), method=method).moves == [63]


def test_a_new_process_compiles_a_class_only_once(python):
    script = """
import clew
from clew.compiler.compiled_problem import _programs
clew.compile(clew.puzzles.Queens(4)), clew.compile(clew.puzzles.Queens(5))
print(len(_programs))
"""
    assert python("-c", script).stdout == "1\n"


WEIGHTS = np.zeros((2, 3), np.int64)


class ReadsAnArray(Numbers):
    def apply(self, number, move):
        return number + len(WEIGHTS) + WEIGHTS[0, move % 2]


def test_a_global_that_changes_after_compiling(monkeypatch):
    monkeypatch.setitem(globals(), "WEIGHTS", np.zeros((2, 3), np.int64))
    fast = clew.compile(ReadsAnArray(13))
    assert clew.count_paths(fast) == 3**6
    WEIGHTS[0] = 2
    assert clew.count_paths(fast) == 3**3
    monkeypatch.setitem(globals(), "WEIGHTS", WEIGHTS.reshape(1, 6))
    assert clew.count_paths(fast) == 3**4


@pytest.mark.turns_to_python
def test_a_global_array_that_is_an_attribute_too(monkeypatch):
    class Tolls(ReadsAnArray):
        def is_goal(self, number):
            self.weights[0, 0] = 10
            return number == self.target

    monkeypatch.setitem(globals(), "WEIGHTS", np.zeros((2, 3), np.int64))
    problem = Tolls(13)
    problem.weights = WEIGHTS
    assert clew.count_paths(clew.compile(problem)) == 3


def test_moves_that_yield_beside_a_long_list():
    class Long(Numbers):
        def __init__(self):
            self.target, self.table, self.rows = 9, [1] * 19_881, np.ones((141, 141), np.int64)

        def moves(self, number):
            table, rows = self.table, self.rows
            for move in range(2 * (number < 9)):
                yield move * table[number] * rows[number, 0]

    assert clew.count_paths(clew.compile(Long())) == clew.count_paths(Long()) == 10


class Endless(Numbers):
    def is_goal(self, number):
        while number != 5:
            number = self.step(number)
        return False

    def step(self, number):
        return number + 1 if number < self.target else 6


class Overflows(Endless):
    """So that it goes on in Python."""

    def step(self, number):
        return 3 * number % 2**62 + 6


@pytest.mark.parametrize("kind", [Endless, Overflows])
@pytest.mark.turns_to_python
def test_a_rule_that_never_returns(kind, ctrl_c_soon):
    fast = clew.compile(kind())
    assert clew.find_path(fast, timeout=0.1).status == "stopped"
    with pytest.raises(clew.Stopped):
        next(clew.all_paths(fast, timeout=0.1))
    with ThreadPoolExecutor(2) as pool, pytest.raises(clew.Stopped):
        clew.count_paths(fast, executor=pool, timeout=0.1)
    with ctrl_c_soon():
        clew.count_paths(fast)


class Visits:
    """Paths from 0 to 68 along `steps`, with a bit for each place that was visited."""

    def __init__(self):
        self.used, self.at, self.trail = 1, 0, [0] * 9
        self.depth, self.steps = 0, [1, 2, 4, 66, 68]

    def moves(self):
        return [place for place in self.steps if not self.used & 1 << place]

    def do(self, place):
        self.trail[self.depth], self.at = self.at, place
        self.used |= 1 << place
        self.depth += 1

    def undo(self, place):
        self.depth -= 1
        self.at = self.trail[self.depth]
        self.used ^= 1 << place

    def is_goal(self):
        return self.at == 68

    def snapshot(self):
        return self.at


@pytest.mark.turns_to_python
def test_a_mask_of_more_than_64_bits(tmp_path, caplog):
    engine.tell_once.cache_clear()
    fast, paths = clew.compile(Visits()), [each.path for each in clew.all_paths(Visits())]
    assert clew.count_paths(fast) == len(paths) == 65
    assert "more than 64 bits" in caplog.text and "1 << place" in caplog.text
    assert [each.path for each in clew.all_paths(fast)] == paths
    assert clew.shortest_path(fast).path == [0, 68]
    with ThreadPoolExecutor(2) as pool:
        assert clew.count_paths(fast, executor=pool, checkpoint=tmp_path / "visits.json") == 65


@pytest.mark.turns_to_python
def test_a_listing_goes_on_in_python_where_it_left_off():
    class Late(Numbers):
        def moves(self, number):
            return range(2 * (number < 9))

        def cost(self, number, move):
            return 2**62 if number == 1 and move else 1

    for verb in (clew.all_paths, clew.all_shortest_paths):
        slow, fast = ([(r.path, r.cost) for r in verb(p)] for p in (Late(9), clew.compile(Late(9))))
        assert fast == slow != []


@pytest.mark.parametrize("method", ["dfs", "bfs"])
@pytest.mark.turns_to_python
def test_each_solution_is_replayed_in_python(method):
    """This helper is told apart by whether it is compiled."""

    def is_compiled():
        return False

    overload(is_compiled)(lambda: lambda: True)
    is_compiled.__module__ = "numba"

    class TwoFaced(Numbers):
        def is_goal(self, number):
            return number == (2 if is_compiled() else 3)

    assert clew.find_path(clew.compile(TwoFaced()), method=method).path == [1, 2, 3]


class Forgetful(Queens):
    """It leaves a column taken, after the moves `first` and `second`."""

    first = second = 0

    def undo(self, column):
        self._row -= 1
        self._toggle(column)
        if self._row == 1 and self._placed[0] == self.first and column == self.second:
            self._free_columns ^= 1 << column


@pytest.mark.parametrize("moves", [(0, 2), (5, 2)])
def test_an_undo_that_does_not_restore(moves):
    problem = Forgetful(6)
    problem.first, problem.second = moves
    with pytest.raises(clew.InputError, match=r"undo\(\) does not restore"):
        clew.count_paths(clew.compile(problem))


def test_a_key_on_snapshots():
    class Parity(Numbers):
        def key(self, number):
            return number % 7

    for method in ("dfs", "bfs", "idastar"):
        slow, fast = (clew.find_path(p, method=method) for p in (Parity(), clew.compile(Parity())))
        assert (fast.status, fast.stats[:2]) == ("none", slow.stats[:2])
