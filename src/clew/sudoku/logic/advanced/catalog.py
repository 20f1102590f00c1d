"""The advanced techniques in the order in which they are tried, each with its rating."""

from collections.abc import Callable, Iterator
from functools import partial

from clew.sudoku.logic.advanced import chains, coloring, fish, forcing, uniqueness
from clew.sudoku.logic.advanced.study import Deduction, Study

Technique = Callable[[Study], Iterator[Deduction]]

# A chain's length is its number of strong links.
TECHNIQUES: list[tuple[float, Technique]] = [
    (4.1, chains.skyscrapers),
    (4.1, chains.kites),
    (4.2, chains.turbot_fish),
    (4.3, chains.empty_rectangles),
    (4.3, partial(fish.fish, size=2, is_finned=True)),
    (4.3, partial(chains.grouped_x_chains, longest=2)),
    (4.4, partial(chains.wings, size=2)),
    (4.6, uniqueness.unique_rectangles),
    (5.0, partial(chains.remote_pairs, longest=10)),
    (5.2, partial(fish.fish, size=4, is_finned=False)),
    (5.3, uniqueness.bug),
    (5.4, coloring.simple_coloring),
    (5.4, partial(chains.x_chains, longest=3)),
    (5.5, partial(chains.wings, size=3)),
    (5.6, chains.w_wings),
    (5.6, partial(fish.fish, size=3, is_finned=True)),
    (5.7, partial(chains.grouped_x_chains, longest=3)),
    (6.3, partial(chains.wings, size=4)),
    (6.5, uniqueness.hidden_rectangles),
    (6.6, coloring.multi_coloring),
    (6.6, partial(chains.x_chains, longest=12)),
    (6.7, partial(fish.fish, size=4, is_finned=True)),
    (6.7, partial(chains.grouped_x_chains, longest=12)),
    (7.0, partial(chains.xy_chains, longest=4)),
    (7.0, partial(chains.alternating_chains, longest=3)),
    (7.1, partial(chains.alternating_chains, longest=4)),
    (7.2, partial(chains.xy_chains, longest=6)),
    (7.2, partial(chains.alternating_chains, longest=6)),
    (7.4, partial(chains.xy_chains, longest=16)),
    (7.4, partial(chains.alternating_chains, longest=16)),
    (7.5, partial(chains.grouped_chains, longest=12)),
    (7.7, chains.als_xz),
    (7.9, chains.als_xy_wings),
    (8.1, forcing.death_blossoms),
    (8.2, partial(chains.als_chains, longest=6)),
    (8.3, partial(chains.mixed_chains, longest=8)),
    (8.6, partial(forcing.forcing_chains, longest=6)),
    (8.8, partial(forcing.forcing_chains, longest=4, with_sets=True)),
]


def easiest_deduction(study: Study) -> tuple[float, Deduction] | None:
    for rating, technique in TECHNIQUES:
        study.limits.check_time()
        for deduction in technique(study):
            return rating, deduction
    return None
