"""What each method is called, and why it takes the steps that its trace tells."""

from clew.search.events import BACK, DEDUCE, ENTER, PRUNE, REACH

NAMES = {
    "dfs": "Depth-first",
    "backtrack": "Backtracking robot",
    "bfs": "Breadth-first",
    "dijkstra": "Dijkstra",
    "astar": "A*",
    "jps": "Jump point search",
    "iddfs": "Iterative deepening",
    "idastar": "IDA*",
    "branch-and-bound": "Branch and bound",
    "cheapest-first": "Cheapest first",
    "detour": "Detour",
    "any-angle": "Any angle",
    "logic": "Logic",
    "backtracker": "Backtracker",
    "kruskal": "Kruskal",
    "prim": "Prim",
    "wilson": "Wilson",
    "eller": "Eller",
    "solution": "Move by move",
    "picture": "Picture",
}

_DEPTH_FIRST = {
    ENTER: "It is the first move from here that has not been tried.",
    BACK: "Every move from there has been tried.",
}
_BOUNDED = _DEPTH_FIRST | {DEDUCE: "No cheaper path is left, so the search starts over."}
_WAITS = "It waits on the frontier for its turn."
_MOST_PROMISING = "On the frontier, its cost so far plus the estimate of the rest is the least."

# By the kind of event. A phrase that gives its own reason has none here.
REASONS = {
    "dfs": _DEPTH_FIRST,
    "backtrack": _DEPTH_FIRST | {PRUNE: "The robot steps only onto open, unmarked cells."},
    "bfs": {ENTER: "It has waited longest on the frontier.", REACH: _WAITS},
    "dijkstra": {ENTER: "On the frontier, it is the cheapest to get to.", REACH: _WAITS},
    "astar": {ENTER: _MOST_PROMISING, REACH: _WAITS},
    "any-angle": {ENTER: _MOST_PROMISING, REACH: "A shortest line bends only at corners."},
    "jps": {
        ENTER: _MOST_PROMISING,
        REACH: "No shortest route need turn at the cells that it jumps over.",
    },
    "iddfs": _BOUNDED,
    "idastar": _BOUNDED,
    "branch-and-bound": _DEPTH_FIRST,
    "detour": {PRUNE: "So it traces the obstacle, to find where the line comes out."},
    "backtracker": {ENTER: "It picks at random among the neighbours that are still walled in."},
    "kruskal": {ENTER: "Walls come up in random order, and one falls if it parts two regions."},
    "prim": {ENTER: "It picks a cell of the frontier at random, and joins it to the maze."},
    "wilson": {
        DEDUCE: "It walks at random until it meets the maze.",
        ENTER: "It carves the walk, less its loops.",
    },
    "eller": {ENTER: "It goes a row at a time, and every region needs a way down."},
}
