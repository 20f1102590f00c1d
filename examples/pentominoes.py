"""Tile a rectangle with the twelve pentominoes, as an exact cover.

clew solve examples/pentominoes.py:tilings --out tiling.png
clew solve examples/pentominoes.py:tilings:5,12 --aim count --workers 2
"""

import clew

PIECES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}
ROLES = ("first", "second", "start", "goal", "plain", "alert")


def orientations(drawing):
    """Each way to turn or flip a piece, as cells that touch row 0 and column 0."""
    rows = drawing.split("/")
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
    shapes = set()
    for turn in range(8):
        cells = [(r, -c) if turn == 4 else (c, -r) for r, c in cells]
        top, left = map(min, zip(*cells, strict=True))
        shapes.add(tuple(sorted((r - top, c - left) for r, c in cells)))
    return sorted(shapes)


def placements(rows, cols):
    """An option is a piece and the five cells that it covers."""
    for piece, drawing in PIECES.items():
        for shape in orientations(drawing):
            height, width = map(max, zip(*shape, strict=True))
            for top in range(rows - height):
                for left in range(cols - width):
                    yield piece, *((top + r, left + c) for r, c in shape)


def tilings(rows=6, cols=10):
    def draw(chosen):
        scene = clew.Scene(rows, cols)
        for piece, *cells in chosen:
            for r, c in cells:
                scene.cell(r, c, ROLES[[*PIECES].index(piece) % len(ROLES)]).label(r, c, piece)
                for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                    if (r + down, c + right) not in cells:
                        y, x = r + down / 2, c + right / 2
                        scene.wall((y - right / 2, x - down / 2), (y + right / 2, x + down / 2))
        return scene

    board = [(r, c) for r in range(rows) for c in range(cols)]
    options = {option: option for option in placements(rows, cols)}
    return clew.ExactCover(options, primary=[*board, *PIECES], scene=draw)


if __name__ == "__main__":
    cover = tilings()
    print(f"{cover.count_solutions():,} tilings")
    clew.save(cover, "tiling.svg", result=cover.solve())
