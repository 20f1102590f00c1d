"""The one search behind wings, single-digit patterns, chains, loops and almost locked sets.

A chain alternates strong and weak links: if its first node is false, the next is true, so the next
is false, and so on. One of its two ends is therefore true, and a candidate that both rule out goes.
Techniques differ only in the links that they allow at each place.

The search grows all chains at once, from their last link back. For each node it keeps only the set
of candidates that some chain from there rules out, so a further link costs one pass over the links.
A chain is traced afterwards, for a candidate that is known to go.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from clew.core.limits import Limits
from clew.search.problem.interfaces import bits
from clew.sudoku.logic.advanced.links import Link, Links
from clew.sudoku.logic.marks import union

WeakLinks = Callable[[int], int]  # The candidates that are false if a node is true.


class Inference(NamedTuple):
    """A strong link, in the direction in which a chain takes it."""

    false: int
    true: int
    link: Link


Chain = list[Inference]


class _Layer(NamedTuple):
    """What the chains of one length rule out, by the node that they start from."""

    links: Links
    if_false: dict[int, int]
    if_true: dict[int, int]  # By way of the shorter layers.


class ChainSearch:
    def __init__(self, weak: WeakLinks, limits: Limits) -> None:
        self._weak, self._limits = weak, limits
        self._layers: list[_Layer] = []

    def lengthen(self, links: Links) -> None:
        """Put one of these links in front of every chain."""
        self._limits.check_time()
        if_true = {node: self.ruled_out_by(node) for node in links.at}
        if_false = dict.fromkeys(links.at, 0)
        for link in links.all:
            once = twice = 0
            for node in link.nodes:
                twice |= once & if_true[node]
                once |= if_true[node]
            if once:
                for node in link.nodes:
                    if_false[node] |= twice | once ^ if_true[node]  # By any node but this.
        self._layers.append(_Layer(links, if_false, if_true))

    def ruled_out_by(self, node: int) -> int:
        """If it is true, at the end of a chain of the present length."""
        if not self._layers:
            return self._weak(node)
        links, if_false, _ = self._layers[-1]
        ruled_out = 0
        for rival in links.nodes_inside(self._weak(node)):
            ruled_out |= if_false[rival]
        return ruled_out

    def chains(self, known: int) -> Iterator[Chain]:
        """For each candidate that the present length rules out, unless that is `known`."""
        for node, ruled_out in self._layers[-1].if_false.items():
            for candidate in bits(ruled_out & self._weak(node) & ~known):
                known |= 1 << candidate
                yield self._traced([node], 1 << candidate, len(self._layers))

    def chain_after(self, node: int, target: int, length: int) -> Chain:
        """By which a true node rules out the target."""
        if length == 0:
            return []
        rivals = self._layers[length - 1].links.nodes_inside(self._weak(node))
        return self._traced(rivals, target, length)

    def _traced(self, starts: list[int], target: int, length: int) -> Chain:
        links, if_false, if_true = self._layers[length - 1]
        options = (
            Inference(false, true, link)
            for false in starts
            if if_false[false] & target
            for link in links.at[false]
            for true in link.nodes
            if true != false and if_true[true] & target
        )
        best = min(options, key=lambda each: each.link.cells.bit_count())
        return [best, *self.chain_after(best.true, target, length - 1)]


def double_links(these: Iterable[Link], those: Links, weak: WeakLinks) -> Iterator[Chain]:
    """Loops of two links. What those of almost locked sets rule out need not see an end."""
    for link in these:
        touched = [
            {other: rival for rival in those.nodes_inside(weak(node)) for other in those.at[rival]}
            for node in link.nodes
        ]
        for (start, before), (end, after) in combinations(zip(link.nodes, touched, strict=True), 2):
            for other in before:
                if other in after and after[other] != before[other]:
                    yield [
                        Inference(start, end, link),
                        Inference(after[other], before[other], other),
                    ]


def is_loop(chain: Chain, weak: WeakLinks) -> bool:
    return chain[0].false & weak(chain[-1].true) == chain[0].false


def ruled_out_by_ends(chain: Chain, weak: WeakLinks) -> int:
    return weak(chain[0].false) & weak(chain[-1].true)


def ruled_out_by_loop(chain: Chain, weak: WeakLinks) -> int:
    """Every link of a loop has exactly one true end, so an ALS holds all of its other digits."""
    return union(
        weak(chain[index - 1].true) & weak(false)
        | union(weak(node) for node in link.nodes if node not in (false, true))
        for index, (false, true, link) in enumerate(chain)
    )
