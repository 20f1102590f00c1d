"""Every colour that clew draws with.

The hues follow Okabe and Ito's set for colour-blind readers. No meaning rests on hue alone: roles
that meet in one picture also differ in lightness, weight or lettering.
"""

from typing import NamedTuple

PAPER = "#ffffff"
INK = "#1b1f27"
FAINT = "#666d7a"  # Captions and page numbers.
HAIRLINE = "#a9aeb8"
SEAM = "#c4c8d0"  # Between hexes.
FADED = "#999999"  # The walls of a solved maze, in black ink.
HOLE = "#b4b9c2"  # In a shaped maze.
LOW_COST, HIGH_COST = "#fbf5e6", "#c9a469"


class RoleColors(NamedTuple):
    line: str  # Strokes and labels.
    cell: str
    disc: str
    letter: str = PAPER  # On a disc.
    is_bold: bool = True


ROLE_COLORS = {
    "plain": RoleColors(INK, "#f1e9d6", PAPER, INK),
    "muted": RoleColors(HAIRLINE, "#e2e5ea", "#c9cdd4", INK, is_bold=False),
    "wall": RoleColors(INK, INK, INK),
    "start": RoleColors("#00805d", "#bfe7dc", "#009e73"),
    "goal": RoleColors("#c43500", "#f6d0bd", "#c43500"),
    "path": RoleColors("#2b8fdb", "#cde7f7", "#2b8fdb"),
    "first": RoleColors("#0067a5", "#a8d3f0", "#0067a5", is_bold=False),
    "second": RoleColors("#a36a00", "#fdebbd", "#f0ad1f", INK),
    "alert": RoleColors("#b0135f", "#efb9d3", "#b0135f"),
}

# What a search has made of a cell.
TINTS = {"visited": "#b9ddf5", "frontier": "#f5b83d", "dead end": "#b9b9b9", "scouted": "#f0e442"}

CARVING_TINTS = {
    "carved": TINTS["visited"],
    "frontier": TINTS["frontier"],
    "wandered": TINTS["scouted"],
    "solid": TINTS["dead end"],
}


def rgb(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color[1:])
    return red, green, blue


def ramp(first: str, last: str, count: int) -> list[str]:
    """`count` colours in even steps, with both ends."""
    channels = [*zip(rgb(first), rgb(last), strict=True)]
    shares = (step / (count - 1) for step in range(count))
    return ["#" + bytes(round(a + (b - a) * share) for a, b in channels).hex() for share in shares]


# A colour for each of a scene's shades. Greys are for blends of floor and wall.
SHADE_COLORS = [PAPER, *ramp(LOW_COST, HIGH_COST, 254), INK]
GREYS = ramp(PAPER, INK, 256)
