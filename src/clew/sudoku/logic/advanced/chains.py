"""The techniques that are chains: which links each allows, and how a chain is told."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from clew.sudoku.logic.advanced.chain_search import (
    Chain,
    ChainSearch,
    Inference,
    WeakLinks,
    double_links,
    is_loop,
    ruled_out_by_ends,
    ruled_out_by_loop,
)
from clew.sudoku.logic.advanced.links import Links
from clew.sudoku.logic.advanced.study import Deduction, Study
from clew.sudoku.logic.diagram import Arrow, Diagram
from clew.sudoku.logic.marks import first, union

Found = Iterator[Deduction]

WINGS = {2: "XYZ-wing", 3: "WXYZ-wing", 4: "VWXYZ-wing"}  # By the cells of their ALS.
LOOPS = {
    "X-chain": "X-cycle",
    "grouped X-chain": "grouped X-cycle",
    "XY-chain": "XY-cycle",
    "alternating inference chain": "continuous loop",
    "grouped chain": "grouped loop",
}


def skyscrapers(study: Study) -> Found:
    for kind in ("row", "column"):
        yield from _pattern(study, "skyscraper", [study.links.pairs_in(kind)] * 2)


def kites(study: Study) -> Found:
    links = study.links
    return _pattern(study, "two-string kite", [links.pairs_in("row"), links.pairs_in("column")])


def turbot_fish(study: Study) -> Found:
    links = study.links
    return _pattern(study, "turbot fish", [links.pairs_in("box", "region"), links.pairs])


def empty_rectangles(study: Study) -> Found:
    boxes = Links(link for link in study.links.groups.all if link.house.startswith("box"))
    return _pattern(study, "empty rectangle", [boxes, study.links.pairs_in("row", "column")])


def w_wings(study: Study) -> Found:
    links = study.links
    return _pattern(study, "W-wing", [links.cells, links.pairs, links.cells])


def wings(study: Study, size: int) -> Found:
    """A bivalue cell, and an ALS of so many cells."""
    return _two_sets(study, WINGS.get(size, "ALS-XZ"), study.links.cells, study.links.sets_of(size))


def als_xz(study: Study) -> Found:
    return _two_sets(study, "ALS-XZ", study.links.almost_locked, study.links.sets)


def als_xy_wings(study: Study) -> Found:
    return _pattern(study, "ALS-XY-wing", [study.links.almost_locked] * 3)


def remote_pairs(study: Study, longest: int) -> Found:
    """An XY-chain whose cells have the same two digits, so that it holds for either."""
    marks, words, cells = study.marks, study.words, study.links.cells.all
    for pair in dict.fromkeys(marks.digits[cell] for cell in marks.bivalue):
        alike = [link for link in cells if marks.digits[first(link.cells)] == pair]
        if len(alike) < 4:
            continue
        for batch in _by_length(study, [Links(alike)] * longest, marks.peers_of, shortest=4):
            for chain in batch:
                path = [first(each.link.cells) for each in chain]
                removed = marks.within(study.geometry.seeing(1 << path[0] | 1 << path[-1]), pair)
                reason = (
                    f"{', '.join(map(words.cell, path))} take {words.digits(pair, 'and')} by "
                    "turns, and the first and the last hold one each"
                )
                yield Deduction("remote pair", reason, removed, diagram_of(study, chain))


def x_chains(study: Study, longest: int) -> Found:
    return _chains(study, "X-chain", study.links.pairs, longest, study.marks.peers_of)


def grouped_x_chains(study: Study, longest: int) -> Found:
    links = study.links.single_digit
    return _chains(study, "grouped X-chain", links, longest, study.marks.peers_of)


def xy_chains(study: Study, longest: int) -> Found:
    return _chains(study, "XY-chain", study.links.cells, longest, study.marks.peers_of)


def alternating_chains(study: Study, longest: int) -> Found:
    name = "alternating inference chain"
    return _chains(study, name, study.links.plain, longest, study.marks.rivals_of)


def grouped_chains(study: Study, longest: int) -> Found:
    return _chains(study, "grouped chain", study.links.grouped, longest, study.marks.rivals_of)


def als_chains(study: Study, longest: int) -> Found:
    return _chains(study, "ALS chain", study.links.almost_locked, longest, study.marks.peers_of)


def mixed_chains(study: Study, longest: int) -> Found:
    return _chains(study, "chain with ALS", study.links.every, longest, study.marks.rivals_of)


def _pattern(study: Study, name: str, places: Sequence[Links]) -> Found:
    """Chains with just one link from each of `places`."""
    for batch in _by_length(study, places, study.marks.peers_of, len(places)):
        yield from _simplest_first(study, name, batch, study.marks.peers_of)


def _two_sets(study: Study, name: str, these: Links, those: Links) -> Found:
    weak = study.marks.peers_of
    (single,) = _by_length(study, [these, those], weak, 2)
    double = [
        each for each in double_links(these.all, those, weak) if ruled_out_by_loop(each, weak)
    ]
    return _simplest_first(study, name, single + double, weak)


def _chains(study: Study, name: str, links: Links, longest: int, weak: WeakLinks) -> Found:
    for batch in _by_length(study, [links] * longest, weak, 2):
        yield from _simplest_first(study, name, batch, weak)


def _by_length(
    study: Study, places: Sequence[Links], weak: WeakLinks, shortest: int
) -> Iterator[list[Chain]]:
    """For each length, the chains that rule out something which no shorter one does."""
    search, known = ChainSearch(weak, study.limits), 0
    for length, links in enumerate(reversed(places), 1):
        search.lengthen(links)
        if length >= shortest:
            batch = [*search.chains(known)]
            known |= union(ruled_out_by_ends(chain, weak) for chain in batch)
            yield batch


def _simplest_first(study: Study, name: str, chains: list[Chain], weak: WeakLinks) -> Found:
    def merit(chain: Chain) -> tuple[int, int]:
        cells = sum(each.link.cells.bit_count() for each in chain)
        return cells, -ruled_out_by_ends(chain, weak).bit_count()

    for chain in sorted(chains, key=merit):
        yield _deduction(study, name, chain, weak)


def _deduction(study: Study, name: str, chain: Chain, weak: WeakLinks) -> Deduction:
    rivals, words = study.marks.rivals_of, study.words
    start, end = chain[0].false, chain[-1].true
    story, diagram = f"if {told(study, chain)}", diagram_of(study, chain)
    removed = ruled_out_by_ends(chain, rivals)
    if is_loop(chain, weak) and (more := ruled_out_by_loop(chain, rivals)) != removed:
        ending = "That closes a loop, in which every link has exactly one true end"
        if any(len(each.link.nodes) > 2 for each in chain):
            ending += " and each set keeps its other digits"
        diagram = diagram._replace(arrows=(*diagram.arrows, Arrow(end, start, False)))
        return Deduction(LOOPS.get(name, name), f"{story}. {ending}", more, diagram)
    if start == end:
        ending = f"Either way, {words.claim(start)}"
    elif first(start) // study.marks.size == first(end) // study.marks.size:
        ending = f"Either way, {words.claim(start | end)}"
    else:
        ending = f"Either {words.claim(start)} or {words.claim(end)}"
    return Deduction(name, f"{story}. {ending}", removed, diagram)


def told(study: Study, chain: Chain, opening: str = "") -> str:
    """`opening` joins the halves of the first link."""
    denial = study.words.denial
    return "; then ".join(
        f"{denial(each.false)}, {'so ' if index else opening}{_consequence(study, each)}"
        for index, each in enumerate(chain)
    )


def _consequence(study: Study, inference: Inference) -> str:
    words, size, (false, true, link) = study.words, study.marks.size, inference
    digit = words.digit(first(true) // size + 1)
    if link.house:
        return f"{link.house} has its {digit} in {words.cells(study.geometry.cells_of(true), 'or')}"
    if link.cells.bit_count() == 1:
        return f"it is {digit}"
    subject = (
        "they"
        if false >> first(false) // size * size == link.cells
        else words.cells(link.cells, "and")
    )
    left = union(1 << first(node) // size for node in link.nodes if node != false)
    return f"{subject} share out {words.digits(left, 'and')}"


def diagram_of(study: Study, chain: Chain) -> Diagram:
    strong = [Arrow(each.false, each.true, True) for each in chain]
    weak = [Arrow(before.true, after.false, False) for before, after in pairwise(chain)]
    return Diagram(
        cells=union(each.link.cells for each in chain),
        main=union(each.true for each in chain),
        other=union(each.false for each in chain),
        arrows=(*strong, *weak),
        premises=union(_premises(study, chain)),
    )


def _premises(study: Study, chain: Chain) -> Iterable[int]:
    geometry = study.geometry
    for false, _, link in chain:
        if link.house:
            yield geometry.span(geometry.houses[link.house], 1 << first(false) // geometry.size)
        else:
            yield geometry.span(link.cells)
