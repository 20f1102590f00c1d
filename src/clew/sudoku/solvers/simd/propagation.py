"""Branch-free constraint propagation on sixteen 9x9 bitboards at once, in SIMD vectors.

A board is one lane of an array of vectors. A word is a set of cells in one band:

    bit   29 | 28 ... 20 | 19 | 18 ... 10 |  9 | 8 ... 0
       guard | third row | guard | second | guard | first row, with column 0 lowest

The guards are 0. They catch carries, so that one addition does something to each row apart.
"""

from clew.native.arrays import UInt32s
from clew.native.kernel import helper
from clew.native.simd import Vector, filled, load, nonzero_lanes, store

# The rows of the array. Each kind has a word for each band. First come the *places*: row
# `9 * band + digit` has the cells where a digit, counted from 0, may stand.
SOLVED = 27  # Cells with one candidate. Until the next round, some of them.
PAIRS = 30  # Cells with two.
ALONE = 33  # As the places: those that are their row's only place for the digit.
ROWS = 60

ROW_BITS = 10
ROW = 0b111_111_111
COLUMN = 1 | 1 << ROW_BITS | 1 << 2 * ROW_BITS  # Times a row's pattern, it repeats that in all.
BAND = ROW * COLUMN
GUARDS = COLUMN << 9
LEFT_BOX, MIDDLE_BOX, RIGHT_BOX = COLUMN, COLUMN << 3, COLUMN << 6  # Their triads' first cells.
FIRST_COLUMNS = 0b001_001_001  # Of each box.


@helper
def propagate(boards: UInt32s) -> tuple[int, int]:
    """One round of deductions. Gives a bit for each lane that changed, and each that is dead."""
    changes, faults = filled(0), filled(0)
    for digit in range(9):
        top, middle, bottom = load(boards, digit), load(boards, 9 + digit), load(boards, 18 + digit)
        upper, upper_clash = _claimed(top, load(boards, SOLVED))
        center, center_clash = _claimed(middle, load(boards, SOLVED + 1))
        lower, lower_clash = _claimed(bottom, load(boards, SOLVED + 2))
        upper, center, lower = _locked_triads(upper), _locked_triads(center), _locked_triads(lower)
        above, between, below = _columns(upper), _columns(center), _columns(lower)
        upper &= _left_by(between, below)
        center &= _left_by(above, below)
        lower &= _left_by(above, between)
        changes |= (top ^ upper) | (middle ^ center) | (bottom ^ lower)
        faults |= upper_clash | center_clash | lower_clash
        faults |= (upper + BAND & center + BAND & lower + BAND & GUARDS) ^ GUARDS  # An empty row.
        store(boards, digit, upper)
        store(boards, 9 + digit, center)
        store(boards, 18 + digit, lower)
    for band in range(3):
        more_changes, more_faults = _hidden_singles(boards, band)
        changes |= more_changes
        faults |= more_faults
    return nonzero_lanes(changes), nonzero_lanes(faults)


@helper
def _row_starts(cells: Vector) -> Vector:
    """The first cell of each row that holds any of these."""
    return (cells + BAND & GUARDS) >> 9


@helper
def _whole_rows(starts: Vector) -> Vector:
    return (starts << 9) - starts


@helper
def _claimed(places: Vector, solved: Vector) -> tuple[Vector, Vector]:
    """A cell solved with this digit takes its row. Also gives any second such cell in a row."""
    own = places & solved
    starts = _row_starts(own)
    return places & (_whole_rows(starts) ^ BAND) | own, own & own - starts


@helper
def _locked_triads(places: Vector) -> Vector:
    """A digit takes one triad in each row and box of a band. Drop those in no such pattern."""
    triads = (places | places >> 1 | places >> 2) & LEFT_BOX + MIDDLE_BOX + RIGHT_BOX
    next_box = triads >> 3 & LEFT_BOX + MIDDLE_BOX | triads << 6 & RIGHT_BOX
    last_box = triads >> 6 & LEFT_BOX | triads << 3 & MIDDLE_BOX + RIGHT_BOX
    triads &= _next_row(next_box) & _last_row(last_box) | _next_row(last_box) & _last_row(next_box)
    return places & (triads << 3) - triads


@helper
def _next_row(cells: Vector) -> Vector:
    """Each row takes on the one after it, round the band."""
    return cells >> ROW_BITS | cells << 2 * ROW_BITS


@helper
def _last_row(cells: Vector) -> Vector:
    return cells >> 2 * ROW_BITS | cells << ROW_BITS


@helper
def _columns(places: Vector) -> tuple[Vector, Vector]:
    """For each column, whether the next one round its box has a place, and the one before."""
    used = places | places >> ROW_BITS | places >> 2 * ROW_BITS
    after = used >> 1 & 3 * FIRST_COLUMNS | used << 2 & 4 * FIRST_COLUMNS
    before = used >> 2 & FIRST_COLUMNS | used << 1 & 6 * FIRST_COLUMNS
    return after, before


@helper
def _left_by(one: tuple[Vector, Vector], other: tuple[Vector, Vector]) -> Vector:
    """The cells whose column is left when two other bands share out the rest of its box's."""
    columns = one[0] & other[1] | one[1] & other[0]
    return columns | columns << ROW_BITS | columns << 2 * ROW_BITS


@helper
def _hidden_singles(boards: UInt32s, band: int) -> tuple[Vector, Vector]:
    """A row's only place for a digit loses its other candidates. Then count each cell's."""
    taken, taken_twice = filled(0), filled(0)
    for row in range(9 * band, 9 * band + 9):
        places = load(boards, row)
        alone = places & (_whole_rows(_row_starts(places & places - COLUMN)) ^ BAND)
        store(boards, ALONE + row, alone)
        taken_twice |= taken & alone
        taken |= alone
    untaken = taken ^ BAND
    changes, once, twice, thrice = filled(0), filled(0), filled(0), filled(0)
    for row in range(9 * band, 9 * band + 9):
        before = load(boards, row)
        places = before & untaken | load(boards, ALONE + row)
        store(boards, row, places)
        changes |= before ^ places
        thrice |= twice & places
        twice |= once & places
        once |= places
    store(boards, SOLVED + band, once ^ twice)
    store(boards, PAIRS + band, twice ^ thrice)
    return changes | (once ^ twice) & untaken, taken_twice | once ^ BAND
