"""A maze in which turning costs more than walking. Places are complex numbers; moves are pairs."""

LINES = ["#########", "#.....#E#", "#.#.#.#.#", "#...#...#", "#.###.#.#", "#S......#", "#########"]
GRID = {complex(x, y): ch for y, line in enumerate(LINES) for x, ch in enumerate(line)}
start = (next(z for z, ch in GRID.items() if ch == "S"), 1)


def moves(state):
    z, heading = state
    options = [((z, heading * turn), 1000) for turn in (1j, -1j)]
    if GRID.get(z + heading, "#") != "#":
        options.append(((z + heading, heading), 1))
    return options


def is_goal(state):
    return GRID[state[0]] == "E"
