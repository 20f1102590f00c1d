"""The rules of a variant beyond its regions, as a setter states them and f-puzzles names them."""

from typing import NamedTuple

CAGE, LITTLE_KILLER, THERMOMETER, ARROW = "killercage", "littlekillersum", "thermometer", "arrow"
ODD, EVEN, DIFFERENCE, RATIO, XV = "odd", "even", "difference", "ratio", "xv"
ANTI_KNIGHT, ANTI_KING, NON_CONSECUTIVE = "antiknight", "antiking", "nonconsecutive"
NEGATIVE_RATIO, NEGATIVE_XV = "negative ratio", "negative xv"

# The moves by which no digit may repeat. A king's others stay within a row or a column.
LEAPS = {ANTI_KNIGHT: ((1, -2), (1, 2), (2, -1), (2, 1)), ANTI_KING: ((1, -1), (1, 1))}
USUAL_VALUES = {DIFFERENCE: 1, RATIO: 2}
XV_TOTALS = {"V": 5, "X": 10}

SENTENCES = {
    CAGE: "Digits in a cage differ, and add up to any total in its corner.",
    LITTLE_KILLER: "A number outside the grid is the total of the diagonal that it points along.",
    THERMOMETER: "Digits rise along a thermometer, from its bulb.",
    ARROW: "Digits along an arrow add up to the number in its circle.",
    ODD: "A digit in a grey circle is odd.",
    EVEN: "A digit in a grey square is even.",
    DIFFERENCE: "Digits across a white dot differ by 1, or by the number on it.",
    RATIO: "Across a black dot, one digit is twice the other, or as many times as it says.",
    XV: "Digits across an X add up to 10, and across a V to 5.",
    ANTI_KNIGHT: "Cells a knight's move apart hold different digits.",
    ANTI_KING: "Cells a king's move apart hold different digits.",
    NON_CONSECUTIVE: "Neighbours with no dot between them are not consecutive.",
    NEGATIVE_RATIO: "Neighbours with no dot between them are not in a black dot's ratio.",
    NEGATIVE_XV: "Neighbours with no X or V between them add up to neither 10 nor 5.",
}
# As a caption names them.
TITLES = {
    ANTI_KNIGHT: "anti-knight",
    ANTI_KING: "anti-king",
    NON_CONSECUTIVE: "non-consecutive",
    NEGATIVE_RATIO: "all black dots given",
    NEGATIVE_XV: "all X and V given",
}


class Marking(NamedTuple):
    """Something drawn on the board. A thermometer or an arrow with several lines is several."""

    kind: str
    cells: tuple[int, ...]  # Along a line from its bulb or its clue; otherwise in reading order.
    value: int | None = None  # A total, a difference or a ratio.
    bulb: tuple[int, ...] = ()  # An arrow's circle or pill, in which its line starts.
    heading: tuple[int, int] = (0, 0)  # The step of a little killer's diagonal.


class Variant(NamedTuple):
    markings: tuple[Marking, ...] = ()
    flags: frozenset[str] = frozenset()  # The rules that hold all over the board.
    # What the setter wrote, which no solver reads.
    title: str = ""
    author: str = ""
    ruleset: str = ""

    @property
    def has_rules(self) -> bool:
        return bool(self.markings or self.flags)

    @property
    def identity(self) -> frozenset[object]:
        return frozenset((*self.markings, *self.flags))

    def of_kind(self, kind: str) -> list[Marking]:
        return [each for each in self.markings if each.kind == kind]

    def sentences(self) -> list[str]:
        kinds = self.flags | {each.kind for each in self.markings}
        return [sentence for kind, sentence in SENTENCES.items() if kind in kinds]


PLAIN = Variant()


def pairs_apart(side: int, steps: tuple[tuple[int, int], ...]) -> list[tuple[int, int]]:
    """The pairs of cells that lie one of these steps apart. No step may lead up."""
    return [
        (row * side + col, (row + down) * side + col + right)
        for row in range(side)
        for col in range(side)
        for down, right in steps
        if row + down < side and 0 <= col + right < side
    ]
