"""A maze as a networkx graph, built from its public walls alone."""

import networkx as nx
import numpy as np

import clew

METHODS = ["backtracker", "kruskal", "prim", "wilson", "eller"]


def graph_of(maze):
    graph = nx.grid_2d_graph(*maze.shape)
    graph.remove_edges_from(((r, c), (r + 1, c)) for r, c in places(maze.horizontal[1:-1]))
    graph.remove_edges_from(((r, c), (r, c + 1)) for r, c in places(maze.vertical[:, 1:-1]))
    graph.remove_nodes_from(places(maze.walls))
    return graph


def places(mask):
    return [*map(tuple, np.argwhere(mask).tolist())]


def cells(path):
    return [*map(tuple, path.tolist())]


def walls_of(maze):
    return maze.horizontal.tolist(), maze.vertical.tolist()


def facts(maze):
    return *walls_of(maze), maze.walls.tolist(), maze.start, maze.goals


def scattered(rng, largest=7):
    """Walls anywhere, the border too, so that there are loops, rooms and cells cut off."""
    rows, cols = rng.integers(1, largest + 1, 2).tolist()
    share = rng.choice([0.15, 0.4, 0.6])
    maze = clew.Maze(rng.random((rows + 1, cols)) < share, rng.random((rows, cols + 1)) < share)
    maze.start, *maze.goals = cells(rng.integers(0, (rows, cols), (2, 2)))
    return maze
