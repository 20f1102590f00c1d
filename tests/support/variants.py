"""Random variants as f-puzzles documents, and their rules written out plainly."""

import itertools
import json

from clew.formats.json_forms import documents

HEADINGS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}
MARKINGS = "killercage littlekillersum thermometer arrow odd even difference ratio xv extraregion"
SWITCHES = "antiknight antiking nonconsecutive disjointgroups diagonal+ diagonal- -ratio -xv"
RULES = [*MARKINGS.split(), *SWITCHES.split()]


def board_of(document):
    return documents.loads(json.dumps(document).encode())[0]


def blank(side, **rules):
    return {"size": side, "grid": [[{} for _ in range(side)] for _ in range(side)], **rules}


def name_of(cell):
    return f"R{cell[0] + 1}C{cell[1] + 1}"


def cell_of(name):
    return tuple(int(part) - 1 for part in name[1:].split("C"))


def add_rule(document, rule, solution, rng):
    """A marking is mostly one that the solution keeps."""
    if rule not in MARKINGS.split():
        if rule[0] == "-":
            document.setdefault("negative", []).append(rule[1:])
        else:
            document[rule] = True
        return
    for _ in range(40):
        entry = _marking(rule, solution, rng)
        if entry and (
            keeps(blank(len(solution), **{rule: [entry]}), solution) or rng.random() < 0.02
        ):
            document.setdefault(rule, []).append(entry)
            return


def _marking(rule, solution, rng):
    side = len(solution)
    cells = [*itertools.product(range(side), repeat=2)]
    line, is_dot = [rng.choice(cells)], rule in ("difference", "ratio", "xv")
    for _ in range(1 if is_dot else rng.randint(1, 3)):
        gaps = {cell: (cell[0] - line[-1][0]) ** 2 + (cell[1] - line[-1][1]) ** 2 for cell in cells}
        near = [cell for cell in cells if 0 < gaps[cell] <= 2 - is_dot and cell not in line]
        line += rng.sample(near, min(len(near), 1))
    names, digits = [*map(name_of, line)], [solution[row][col] for row, col in line]
    if rule == "littlekillersum":
        direction = rng.choice([*HEADINGS])
        (row, col), (down, right) = line[0], HEADINGS[direction]
        diagonal = [(row + n * down, col + n * right) for n in range(-side, side)]
        diagonal = [cell for cell in diagonal if cell in cells]
        clue = name_of((diagonal[0][0] - down, diagonal[0][1] - right))
        total = sum(solution[row][col] for row, col in diagonal)
        return {
            "cell": clue,
            "direction": direction,
            "cells": [*map(name_of, diagonal)],
            "value": str(total),
        }
    return {
        "killercage": {"cells": names, "value": rng.choice([str(sum(digits))] * 5 + [""])},
        "extraregion": {"cells": names},
        "thermometer": {"lines": [names]},
        "arrow": {"cells": names[:1], "lines": [names]},
        "odd": {"cell": names[0]},
        "even": {"cell": names[0]},
        "difference": {"cells": names, **rng.choice([{}, {}, {"value": "2"}])},
        "ratio": {"cells": names, **rng.choice([{}, {}, {"value": "3"}])},
        "xv": {"cells": names, "value": rng.choice("XV")},
    }[rule]


def keeps(document, solution):
    """Whether a full board, whose rows, columns and boxes are right, keeps the other rules."""
    return all(_verdicts(document, solution))


def _verdicts(document, solution):
    side = len(solution)
    height = {4: 2, 6: 2, 9: 3}[side]

    def digits(names):
        return [solution[row][col] for row, col in map(cell_of, names)]

    for entry in [*document.get("killercage", ()), *document.get("extraregion", ())]:
        yield len({*digits(entry["cells"])}) == len(entry["cells"])
    for entry in [*document.get("killercage", ()), *document.get("littlekillersum", ())]:
        yield not entry["value"] or sum(digits(entry["cells"])) == int(entry["value"])
    for entry in document.get("thermometer", ()):
        yield all(a < b for a, b in itertools.pairwise(digits(entry["lines"][0])))
    for entry in document.get("arrow", ()):
        yield digits(entry["cells"]) == [sum(digits(entry["lines"][0][1:]))]
    for parity, rule in enumerate(("even", "odd")):
        yield all(digits([entry["cell"]])[0] % 2 == parity for entry in document.get(rule, ()))
    dots = {rule: document.get(rule, ()) for rule in ("difference", "ratio", "xv")}
    for rule, entries in dots.items():
        for entry in entries:
            low, high = sorted(digits(entry["cells"]))
            if rule == "xv":
                yield low + high == {"X": 10, "V": 5}[entry["value"]]
            elif rule == "ratio":
                yield high == low * int(entry.get("value", 2))
            else:
                yield high == low + int(entry.get("value", 1))
    cells, negative = [*itertools.product(range(side), repeat=2)], document.get("negative", ())
    yield all(
        document["grid"][r][c].get("value", solution[r][c]) == solution[r][c] for r, c in cells
    )
    if not (negative or document.keys() & {*SWITCHES.split()}):
        return
    ratios = {int(entry.get("value", 2)) for entry in dots["ratio"]} or {2}
    for (r, c), (y, x) in itertools.combinations(cells, 2):
        (low, high), gap = sorted((solution[r][c], solution[y][x])), sorted((y - r, abs(x - c)))
        apart = {
            "antiknight": gap == [1, 2],
            "antiking": gap == [1, 1],
            "disjointgroups": (y - r) % height == (x - c) % (side // height) == 0,
            "diagonal-": r == c and y == x,
            "diagonal+": r + c == y + x == side - 1,
        }
        yield low != high or not any(apart[rule] for rule in apart if rule in document)
        if gap == [0, 1]:
            names = {name_of((r, c)), name_of((y, x))}
            here = {rule for rule in dots for entry in dots[rule] if {*entry["cells"]} == names}
            if not here - {"xv"}:
                yield not ("nonconsecutive" in document and high - low == 1)
                yield not ("ratio" in negative and high / low in ratios)
            yield "xv" in here or "xv" not in negative or low + high not in (5, 10)
