"""A turn-based skirmish on hexes, which plays itself: python examples/skirmish.py [last.png]

Each turn a unit walks towards the cheapest cell from which it can strike, as far as its movement
allows. Other units are in the way, woods are slow, and a tunnel runs under the river.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

import clew

Cell = tuple[int, ...]

TERRAIN = {".": 1, "w": 2, "~": clew.WALL}  # Grass, woods and water.
MAP = """
. . w . . ~ . . . . .
 . . w w . ~ . w . . .
. . . . . . . w w . .
 . w . . . ~ . . . . .
. . . . . ~ ~ . w . .
 . . w . . ~ . . . . .
. . . . . ~ . . . . .
"""
TUNNEL = (6, 3), (6, 7)
MOST_ROUNDS = 30


@dataclass
class Unit:
    name: str
    side: str
    at: Cell
    movement: int
    attack_range: int
    health: int


def battlefield() -> clew.Grid:
    costs = [[TERRAIN[sign] for sign in line.split()] for line in MAP.strip().splitlines()]
    grid = clew.Grid(costs=costs, hex="odd-r")
    grid.link(*TUNNEL, cost=2, both_ways=True)
    return grid


def take_turn(grid: clew.Grid, unit: Unit, units: list[Unit]) -> str:
    enemies = [other for other in units if other.side != unit.side]
    taken = [other.at for other in units]  # The unit's own cell is exempt.
    route = grid.shortest_path(
        unit.at, [enemy.at for enemy in enemies], within=unit.attack_range, blocked=taken
    )
    if not route:
        return f"{unit.name} waits"
    area = grid.reach(unit.at, unit.movement, blocked=taken)
    unit.at = [tuple(cell) for cell in route.path.tolist() if cell in area][-1]
    for enemy in sorted(enemies, key=lambda enemy: enemy.health):
        if grid.shortest_path(unit.at, enemy.at, within=unit.attack_range, max_cost=0):
            enemy.health -= 1
            return f"{unit.name} {'hits' if enemy.health else 'fells'} {enemy.name} from {unit.at}"
    return f"{unit.name} moves to {unit.at}"


def battle(grid: clew.Grid, units: list[Unit]) -> Iterator[str]:
    for number in range(1, MOST_ROUNDS + 1):
        for unit in units:
            standing = [each for each in units if each.health]
            if len({each.side for each in standing}) == 1:
                yield f"The {standing[0].side} side wins."
                return
            if unit.health:
                yield f"Round {number}: {take_turn(grid, unit, standing)}"
    yield "It is a draw."


def main(picture: str | None = None) -> None:
    grid = battlefield()
    units = [
        Unit("Knight", "west", (2, 0), movement=4, attack_range=1, health=5),
        Unit("Orc", "east", (1, 10), movement=3, attack_range=1, health=4),
        Unit("Archer", "west", (5, 0), movement=3, attack_range=3, health=2),
        Unit("Wolf", "east", (6, 10), movement=5, attack_range=1, health=3),
    ]
    print(*battle(grid, units), sep="\n")
    if picture:
        standing = [unit for unit in units if unit.health]
        first, taken = standing[0], [unit.at for unit in standing]
        scene = grid.scene(grid.reach(first.at, first.movement, blocked=taken))
        for unit in standing:
            row, col = unit.at
            scene.disc(row, col, unit.name[0], "first" if unit.side == "west" else "second")
        clew.save(scene, picture, title=f"The field, and where {first.name} can go")


if __name__ == "__main__":
    main(*sys.argv[1:2])
