"""Colouring: a digit's conjugate pairs join into clusters of two colours, of which one is true."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from clew.search.problem.interfaces import bits
from clew.sudoku.logic.advanced.study import Deduction, Study
from clew.sudoku.logic.diagram import Arrow, Diagram
from clew.sudoku.logic.marks import first, union


class Cluster(NamedTuple):
    digit: int
    colors: tuple[int, int]  # Two sets of candidates.
    arrows: tuple[Arrow, ...]


def simple_coloring(study: Study) -> Iterator[Deduction]:
    for cluster in _clusters(study):
        one, other = cluster.colors
        if (one | other).bit_count() < 4:
            continue
        story = _either(study, cluster)
        diagram = _diagram(study, one, other, cluster.arrows)
        for color, which in ((one, "first"), (other, "second")):
            if color & _seen_from(study, color):
                reason = f"{story}. Two of the {which} set see each other"
                yield Deduction("simple colouring", reason, color, diagram)
        if trapped := _seen_from(study, one) & _seen_from(study, other) & ~(one | other):
            reason = f"{story}. A cell that sees both sets loses either way"
            yield Deduction("simple colouring", reason, trapped, diagram)


def multi_coloring(study: Study) -> Iterator[Deduction]:
    """Where colours of two clusters see each other, one of their opposites is true."""
    clusters = _clusters(study)
    seen = {color: _seen_from(study, color) for each in clusters for color in each.colors}
    for this, that in permutations(clusters, 2):
        if this.digit != that.digit:
            continue
        for (one, opposite), (two, other) in product(
            *map(permutations, (this.colors, that.colors))
        ):
            if not seen[one] & two:
                continue
            if seen[one] & other:
                removed, ending = one, "The first set sees both the third and the fourth"
            else:
                removed = seen[opposite] & seen[other]
                ending = "The first set sees the third, which makes the second or the fourth true"
            if removed:
                pairs = this._replace(colors=(one, opposite)), that._replace(colors=(two, other))
                story = "; and ".join(_either(study, each) for each in pairs)
                diagram = _diagram(study, opposite | other, one | two, this.arrows + that.arrows)
                yield Deduction("multi-colouring", f"{story}. {ending}", removed, diagram)


def _clusters(study: Study) -> list[Cluster]:
    pairs, clusters, done = study.links.pairs.at, [], 0
    for start in pairs:
        if start & done:
            continue
        colors, arrows, queue = [start, 0], [], [(start, 0)]
        for node, color in queue:
            for other in (each for link in pairs[node] for each in link.nodes):
                if not other & (colors[0] | colors[1]):
                    colors[1 - color] |= other
                    arrows.append(Arrow(node, other, True))
                    queue.append((other, 1 - color))
        done |= colors[0] | colors[1]
        digit = first(start) // study.marks.size
        clusters.append(Cluster(digit, (colors[0], colors[1]), tuple(arrows)))
    return clusters


def _seen_from(study: Study, color: int) -> int:
    return union(study.marks.peers_of(1 << candidate) for candidate in bits(color))


def _either(study: Study, cluster: Cluster) -> str:
    words = study.words
    one, other = (words.cells(study.geometry.cells_of(each), "and") for each in cluster.colors)
    return (
        f"by its conjugate pairs, {words.digit(cluster.digit + 1)} is in {one}, or else in {other}"
    )


def _diagram(study: Study, main: int, other: int, arrows: tuple[Arrow, ...]) -> Diagram:
    geometry = study.geometry
    premises = geometry.span(union(geometry.rows), 1 << first(main) // geometry.size)
    return Diagram(geometry.cells_of(main | other), main, other, arrows, premises)
