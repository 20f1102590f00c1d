"""Robots fetch goods from shelves for packing stations: python examples/warehouse.py [home.gif]

During the shift they are a live crowd, in which a robot gets a new goal as soon as it arrives, and
a spill closes an aisle for a while. Afterwards one plan takes them all back to their chargers.
"""

import sys

import numpy as np

import clew

# Shelves, packing stations and chargers.
PLAN = """
............................c
P..#####.#####.#####.#####..c
............................c
...#####.#####.#####.#####..c
P...........................c
...#####.#####.#####.#####..c
............................c
P..#####.#####.#####.#####..c
............................c
...#####.#####.#####.#####..c
P...........................c
...#####.#####.#####.#####..c
............................c
"""
SPILL, SPILT, MOPPED = np.s_[6, 11], 100, 200
SHIFT = 400  # Ticks.


def work(grid: clew.Grid, floor: np.ndarray, robots: clew.Crowd) -> int:
    """Run the shift, and give the number of orders delivered."""
    rng, stations = np.random.default_rng(0), np.argwhere(floor == "P")
    bays = np.argwhere(floor == "#") - (1, 0)  # A shelf is reached from the aisle above it.
    is_loaded, delivered = np.zeros(len(robots), bool), 0
    robots.goals = rng.choice(bays, len(robots))
    for tick in range(SHIFT):
        if tick in (SPILT, MOPPED):
            grid[SPILL] = clew.WALL if tick == SPILT else 1
            print(f"Tick {tick}: a spill {'closes an aisle' if tick == SPILT else 'is mopped up'}")
        positions = robots.step()
        # Robots that share a goal gather round it, but only the one that is on it is served.
        for robot in np.flatnonzero((positions == robots.goals).all(axis=1)):
            delivered += is_loaded[robot]
            is_loaded[robot] = not is_loaded[robot]
            open_bays = bays[~grid.walls[*bays.T]]
            robots.goals[robot] = rng.choice(stations if is_loaded[robot] else open_bays)
    return delivered


def main(picture: str | None = None) -> None:
    floor = np.array([[*line] for line in PLAN.split()])
    grid, chargers = clew.Grid(floor == "#"), np.argwhere(floor == "c")
    robots = grid.crowd(chargers, chargers)
    print(f"{len(robots)} robots delivered {work(grid, floor, robots)} orders in {SHIFT} ticks")
    plan = grid.plan_together(robots.positions, chargers, improve=0.5)
    print(f"All are back on their chargers {plan.makespan} ticks later")
    if picture:
        clew.save(grid, picture, result=plan, title="Back to the chargers")


if __name__ == "__main__":
    main(*sys.argv[1:2])
