"""Forcing chains: each digit of a cell, or each place of a digit, rules out the same candidate."""

from collections.abc import Iterator

from clew.search.problem.interfaces import bits
from clew.sudoku.logic.advanced.chain_search import ChainSearch, WeakLinks
from clew.sudoku.logic.advanced.chains import diagram_of, told
from clew.sudoku.logic.advanced.links import Links
from clew.sudoku.logic.advanced.study import Deduction, Study
from clew.sudoku.logic.diagram import Arrow, Diagram
from clew.sudoku.logic.marks import union

MOST_BRANCHES = 5
MOST_LINKS = 12  # In all the branches. With more, nobody would follow it.


def death_blossoms(study: Study) -> Iterator[Deduction]:
    """Each digit of a cell locks an ALS."""
    links, weak = study.links.almost_locked, study.marks.peers_of
    return _forced(study, "death blossom", _cells(study), links, 1, weak)


def forcing_chains(study: Study, longest: int, with_sets: bool = False) -> Iterator[Deduction]:
    links, weak = study.links.every if with_sets else study.links.grouped, study.marks.rivals_of
    return _forced(study, "forcing chain", _cells(study) | _houses(study), links, longest, weak)


def _cells(study: Study) -> dict[int, str]:
    """Sets of candidates of which one must be true, were they all there, and their names."""
    return {
        study.geometry.span(1 << cell): f"take each digit of {study.words.cell(cell)}"
        for cell, digits in enumerate(study.marks.digits)
        if 2 <= digits.bit_count() <= MOST_BRANCHES
    }


def _houses(study: Study) -> dict[int, str]:
    return {
        study.geometry.span(house, 1 << digit): (
            f"take each place for {study.words.digit(digit + 1)} in {name}"
        )
        for digit, places in enumerate(study.marks.places)
        for name, house in study.geometry.houses.items()
        if 2 <= (places & house).bit_count() <= MOST_BRANCHES
    }


def _forced(
    study: Study, name: str, stems: dict[int, str], links: Links, longest: int, weak: WeakLinks
) -> Iterator[Deduction]:
    search, known = ChainSearch(weak, study.limits), 0
    branches = {stem: [1 << each for each in bits(stem & study.marks.all)] for stem in stems}
    # What each candidate rules out, with at most 0 links, at most 1, and so on.
    reach = {node: [weak(node)] for nodes in branches.values() for node in nodes}
    for _ in range(longest):
        search.lengthen(links)
        for node, by_length in reach.items():
            by_length.append(by_length[-1] | search.ruled_out_by(node))
        found = []
        for stem, nodes in branches.items():
            common = ~known & ~stem
            for node in nodes:
                common &= reach[node][-1]
            for target in (1 << each for each in bits(common)):
                lengths = [sum(not each & target for each in reach[node]) for node in nodes]
                found.append((sum(lengths), len(nodes), stem, target, lengths))
        for total, _, stem, target, lengths in sorted(found):
            if total <= MOST_LINKS and not target & known:
                known |= target
                cases = dict(zip(branches[stem], lengths, strict=True))
                story, diagram = _cases(study, search, cases, target)
                reason = f"{stems[stem]}. {story} There is no other case"
                diagram = diagram._replace(premises=diagram.premises | stem)
                yield Deduction(name, reason, target, diagram)


def _cases(
    study: Study, search: ChainSearch, lengths: dict[int, int], target: int
) -> tuple[str, Diagram]:
    words, sentences, parts = study.words, [], []
    for node, length in lengths.items():
        chain = search.chain_after(node, target, length)
        story = f"{told(study, chain, 'so ')}; then " if chain else ""
        sentences.append(f"If {words.claim(node)}, {story}{words.denial(target)}.")
        part = diagram_of(study, chain)
        lead = [Arrow(node, each.false, False) for each in chain[:1]]
        parts.append(part._replace(main=part.main | node, arrows=(*lead, *part.arrows)))
    return " ".join(sentences), Diagram(
        cells=study.geometry.cells_of(union(lengths)) | union(part.cells for part in parts),
        main=union(part.main for part in parts),
        other=union(part.other for part in parts),
        arrows=tuple(dict.fromkeys(arrow for part in parts for arrow in part.arrows)),
        premises=union(part.premises for part in parts),
    )
