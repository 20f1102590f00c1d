"""Telling a prepared map's own answers from those of a plain search."""

from contextlib import contextmanager
from unittest import mock

import numpy as np

import clew
from clew.grid.grid import model_of
from clew.grid.query import batch, dispatch, fast_path, graph_query


@contextmanager
def no_plain_search():
    refuse = mock.Mock(side_effect=AssertionError("a plain search ran"))
    with (
        mock.patch.object(dispatch, "answer", refuse),
        mock.patch.object(fast_path, "answer", refuse),
        mock.patch.object(graph_query, "answer", refuse),
        mock.patch.object(batch, "_answer_many", refuse),
    ):
        yield


def is_prepared(grid, size=1):
    return size in model_of(grid).prepared


def terrain(side, seed=0, **options):
    """Costs of 1 to 9 with a tenth walls, none of them near two opposite corners."""
    rng = np.random.default_rng(seed)
    walls = rng.random((side, side)) < 0.1
    walls[:4, :4] = walls[-4:, -4:] = False
    return clew.Grid(walls, rng.integers(1, 10, walls.shape), **options)


def random_pairs(grid, count, seed=0):
    return np.random.default_rng(seed).choice(np.argwhere(~grid.walls), (2, count))


def assert_answers_as_dijkstra(grid, count=30):
    for start, goal in zip(*random_pairs(grid, count), strict=True):
        expected = grid.shortest_path(start, goal, method="dijkstra").cost or 0
        assert np.isclose(grid.shortest_path(start, goal).cost or 0, expected, 1e-12)
