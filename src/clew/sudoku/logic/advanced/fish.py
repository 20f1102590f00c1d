"""Jellyfish, and fish with fins: a digit fits only n columns of n rows, or else in a fin."""

from collections.abc import Iterator
from functools import lru_cache

from clew.search.problem.interfaces import bits
from clew.sudoku.logic.advanced.study import Deduction, Study
from clew.sudoku.logic.diagram import Diagram
from clew.sudoku.logic.explanations import numbers
from clew.sudoku.logic.marks import Geometry, union

NAMES = {2: "X-wing", 3: "swordfish", 4: "jellyfish"}


def fish(study: Study, size: int, is_finned: bool) -> Iterator[Deduction]:
    """A candidate goes if, were it true, `size` other lines would have too few crossings left."""
    side = study.marks.side
    for digit, places in enumerate(study.marks.places):
        study.limits.check_time()
        spots = [divmod(cell, side) for cell in bits(places)]
        for is_upright in (False, True):
            lines, seen = [0] * side, set()
            for spot in spots:
                lines[spot[is_upright]] |= 1 << spot[not is_upright]
            open_lines = [line for line in range(side) if lines[line] & lines[line] - 1]
            for spot in spots if len(open_lines) > size else ():
                own, crossing = spot[is_upright], 1 << spot[not is_upright]
                hidden = _peers_by_line(study.geometry, is_upright)[spot[0] * side + spot[1]]
                left = [
                    (1 << line, rest)
                    for line in open_lines
                    if line != own
                    and 0
                    < (rest := lines[line] & ~(hidden[line] if is_finned else crossing)).bit_count()
                    < size
                ]
                for base, rest in _crowded(left, size) if len(left) >= size else ():
                    cover, used = rest | crossing, union(lines[line] for line in bits(base))
                    if (
                        used & crossing
                        and (used != cover) == is_finned
                        and (base, cover) not in seen
                    ):
                        seen.add((base, cover))
                        yield _deduction(study, digit, is_upright, base, cover)


@lru_cache(maxsize=16)
def _peers_by_line(geometry: Geometry, is_upright: bool) -> list[list[int]]:
    """For each cell and line, the crossings at which the cell has a peer."""
    side = geometry.side
    tables = [[0] * side for _ in geometry.peers]
    for table, peers in zip(tables, geometry.peers, strict=True):
        for spot in (divmod(peer, side) for peer in bits(peers)):
            table[spot[is_upright]] |= 1 << spot[not is_upright]
    return tables


def _crowded(lines: list[tuple[int, int]], size: int) -> list[tuple[int, int]]:
    """Sets of `size` lines that have one crossing fewer between them, each with those."""
    sets = [(0, 0)]
    for line, own in lines:
        sets += [
            (base | line, rest | own)
            for base, rest in sets
            if (rest | own).bit_count() < size and base.bit_count() < size
        ]
    return [(base, rest) for base, rest in sets if base.bit_count() == size == rest.bit_count() + 1]


def _deduction(study: Study, digit: int, is_upright: bool, base: int, cover: int) -> Deduction:
    geometry, words, places = study.geometry, study.words, study.marks.places[digit]
    kinds = [("rows", geometry.rows), ("columns", geometry.columns)]
    (lines, along), (crossings, across) = kinds[::-1] if is_upright else kinds
    inside = union(along[line] for line in bits(base))
    covered = union(across[line] for line in bits(cover))
    body, fins = places & inside & covered, places & inside & ~covered
    name, symbol = NAMES[base.bit_count()], words.digit(digit + 1)
    reason = f"in {lines} {numbers(base)}, {symbol} fits only {crossings} {numbers(cover)}"
    if fins:
        is_sashimi = any((body & along[line]).bit_count() < 2 for line in bits(base))
        name = f"{'sashimi' if is_sashimi else 'finned'} {name}"
        reason += (
            f", or the fin at {words.cells(fins, 'and')}. Either the fin holds {symbol}, or these "
            f"{lines} take every {symbol} of those {crossings}"
        )
    shift = digit * geometry.size
    removed = places & covered & ~inside & geometry.seeing(fins)
    diagram = Diagram(inside, body << shift, fins << shift, premises=inside << shift)
    return Deduction(name, reason, removed << shift, diagram)
