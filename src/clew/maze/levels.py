"""Levels: a maze's difficulty beside that of others of the same size and kind.

Raw difficulty grows with size and differs by method, so no fixed numbers would do. A sample that
is the same on every run sets the bounds instead.
"""

from clew.core.errors import InputError
from clew.maze.design import Builder

# Where each level lies in the sample, in tenths from its easiest maze to its hardest.
LEVELS = {"easy": (0, 2), "medium": (4, 6), "hard": (8, 10)}
SAMPLE_SEED = -1  # No user's.
SAMPLE_CELLS = 4_000_000
FEWEST_A_TENTH, MOST_A_TENTH = 1, 30
UNBOUNDED = 2**62


def difficulties_at(level: str, builder: Builder) -> range:
    tenth = min(max(SAMPLE_CELLS // (10 * builder.cells), FEWEST_A_TENTH), MOST_A_TENTH)
    raw_mazes = (builder.raw(SAMPLE_SEED, index) for index in range(10 * tenth + 1))
    sample = sorted(map(builder.difficulty, raw_mazes))
    if sample[0] == sample[-1]:
        raise InputError(
            f"these mazes of {builder.size} are all as hard as each other, so they have no "
            "levels; leave out the level, or choose a larger size or fewer loops"
        )
    low, high = LEVELS[level]
    # Where many tie, easy still leaves out the hardest, and hard the easiest.
    least = max(sample[low * tenth], sample[0] + (level == "hard")) if low else 0
    most = min(sample[high * tenth], sample[-1] - (level == "easy")) if high < 10 else UNBOUNDED
    return range(least, most + 1)
