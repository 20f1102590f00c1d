"""The rating and the diagram of what a basic technique found."""

from clew.search.problem.interfaces import bits
from clew.sudoku.layout import Layout
from clew.sudoku.logic import techniques
from clew.sudoku.logic.candidates import Finding
from clew.sudoku.logic.diagram import Diagram
from clew.sudoku.logic.marks import geometry_of, set_of, union

RATINGS = {
    "hidden single": 1.5,
    "naked single": 2.3,
    "locked candidates": 2.6,
    "naked pair": 3.0,
    "hidden pair": 3.2,
    "naked triple": 3.3,
    "hidden triple": 3.4,
    "naked quad": 3.5,
    "hidden quad": 3.6,
    "X-wing": 3.8,
    "XY-wing": 3.9,
    "swordfish": 4.0,
}


def diagram_of(finding: Finding, layout: Layout) -> Diagram:
    """Its sets may hold candidates that the position has lost."""
    geometry, (technique, seen, _) = geometry_of(layout), finding
    span, cell, digits = geometry.span, 1 << int(seen.cell), int(seen.digits)
    house = geometry.houses[layout.house_names[seen.house]]
    match technique:
        case techniques.NO_CANDIDATE | techniques.NAKED_SINGLE:
            return Diagram(cell, span(cell), premises=span(cell))
        case techniques.NO_PLACE | techniques.HIDDEN_SINGLE | techniques.LOCKED:
            return Diagram(house, span(house, digits), premises=span(house, digits))
        case techniques.NAKED_SUBSET | techniques.HIDDEN_SUBSET:
            cells = set_of(layout.houses[seen.house, [*bits(int(seen.places))]].tolist())
            premises = span(cells) if technique == techniques.NAKED_SUBSET else span(house, digits)
            return Diagram(house, span(cells, digits), premises=premises)
        case techniques.XY_WING:
            cells = cell | 1 << int(seen.first_wing) | 1 << int(seen.second_wing)
            shared = span(cells, digits)
            return Diagram(cells, shared, span(cells) ^ shared, premises=span(cells))
    lines = geometry.columns if seen.upright else geometry.rows
    base = union(lines[line] for line in bits(int(seen.places)))
    return Diagram(base, span(base, digits), premises=span(base, digits))
