"""The ways to carve a perfect maze, a file for each, and the step that adds loops to one."""

from clew.maze.methods import backtracker, eller, kruskal, prim, wilson
from clew.native.kernel import undispatched

METHODS = {
    "backtracker": undispatched(backtracker.carve),
    "kruskal": undispatched(kruskal.carve),
    "prim": undispatched(prim.carve),
    "wilson": undispatched(wilson.carve),
    "eller": undispatched(eller.carve),
}
