import numpy as np
import pytest
from support.oracle import drawn

import clew

METHODS = ["jps", "astar", "dijkstra", "bfs"]


def test_breadth_first_search_step_by_step():
    trace = drawn("S./.G").shortest_path(method="bfs", trace=True).trace
    assert [(event.kind, event.state, event.move) for event in trace] == [
        ("reach", "(0, 0)", None),
        ("enter", "(0, 0)", None),
        ("reach", "(0, 1)", "east"),
        ("reach", "(1, 0)", "south"),
        ("enter", "(0, 1)", "east"),
        ("reach", "(1, 1)", "south"),
        ("enter", "(1, 0)", "south"),
        ("enter", "(1, 1)", "south"),
        ("goal", "(1, 1)", "south"),
    ]
    moment = trace.at(5)
    assert moment.event.text == "reaches (1, 1) at cost 2"
    assert moment.path == moment.visited == ["(0, 0)", "(0, 1)"]
    assert moment.frontier == ["(1, 0)", "(1, 1)"]


@pytest.mark.parametrize("method", METHODS)
def test_tracing_changes_nothing_and_misses_nothing(method):
    walls = np.random.default_rng(10).random((300, 300)) < 0.2
    walls[:4, :4] = walls[:4, -4:] = False
    walls[:280, 150] = True
    grid = clew.Grid(walls)
    plain = grid.shortest_path((0, 0), (0, 299), method=method)
    traced = grid.shortest_path((0, 0), (0, 299), method=method, trace=True)
    assert (traced.path == plain.path).all() and plain.trace is None
    assert traced.stats[:3] == plain.stats[:3]
    assert len(traced.trace) == plain.stats.expanded + plain.stats.generated + 2
    end = traced.trace.at(-1)
    assert end.event.kind == "goal" and end.event.cost == pytest.approx(plain.cost)
    cells = [str(tuple(cell)) for cell in plain.path.tolist()]
    assert [cell for cell in cells if cell in set(end.path)] == end.path
    assert method == "jps" or end.path == cells


def test_expansion_counts_on_an_open_map():
    grid = clew.Grid(np.zeros((50, 50), bool))
    counts = [grid.shortest_path((0, 0), (49, 49), method=m).stats.expanded for m in METHODS]
    assert counts == [3, 99, 2500, 2500]


def test_a_hopeless_search_is_shown_every_time():
    grid = drawn("S.#G")
    assert [len(grid.shortest_path(method="bfs", trace=True).trace) for _ in range(2)] == [4, 4]


def test_a_capped_trace_says_so_and_the_search_goes_on():
    trace = clew.Trace(max_events=5)
    result = drawn("S....G").shortest_path(method="astar", trace=trace)
    assert result.cost == 5 and result.trace is trace
    assert [event.state for event in trace] == ["(0, 0)"] * 2 + ["(0, 1)"] * 2 + ["(0, 2)"]
    assert trace.truncated
    drawn("SG").shortest_path(method="astar", trace=trace)
    assert len(trace) == 5 and not trace.truncated


def test_a_field_can_be_traced():
    trace = drawn("..G").field(trace=True).trace
    assert trace.at(-1).visited == ["(0, 0)", "(0, 1)", "(0, 2)"]
