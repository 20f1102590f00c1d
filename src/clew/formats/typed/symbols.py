"""The characters that people type mazes in, and what each means in one maze."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from clew.errors import InputError
from clew.formats.source import Line, Source
from clew.grid.model.to_text import ROUTE

BOX_DRAWING = "".join(map(chr, range(0x2500, 0x2580)))
BLOCKS = "".join(chr(code) for code in range(0x2580, 0x25A0) if chr(code) not in "░▒▓") + "■⬛"
# One maze draws its walls from one family.
WALL_FAMILIES = ("#", "Xx", "%", "*", "1", BLOCKS, "▓", "▒", BOX_DRAWING, "+|-")
FLOORS = " .0Oo-_·░□⬜"
STARTS = "SAP"
GOALS = {"S": "EGF", "A": "B", "P": "EGF"}  # For each start, the goals that go with it.
MARKS = "SAPEGFBsapegfb"
PACMAN_EXTRAS = "Go"  # Ghosts and capsules stand on the floor.

TAB = "a tab has no known width; replace the tabs with spaces"
SECOND_MAZE = "a second maze starts here; a file holds one"
STRANGER = "is not known as this maze's wall, floor, start or goal"
NAME_THEM = (
    "name the characters with --wall, --start-mark and --goal-mark (wall=, start_mark=, "
    "goal_mark=), and all others are floor"
)


class Symbols(NamedTuple):
    """The characters that stand for each thing. An empty string is not known, or not used."""

    wall: str = ""
    start: str = ""
    goal: str = ""


class Unclear(InputError):
    """A symbol has no meaning, or more than one."""

    def __init__(self, symbol: str, why: str) -> None:
        super().__init__(f"{symbol!r} {why}; {NAME_THEM}")
        self.symbol = symbol


@contextmanager
def explaining(source: Source, lines: list[Line]) -> Iterator[None]:
    """Add the source's name to a fault, and the line on which an unclear symbol first stands."""
    try:
        yield
    except Unclear as error:
        number = next(line.number for line in lines if error.symbol in line.text)
        raise source.fault(str(error), number) from None
    except InputError as error:
        raise source.fault(str(error)) from None


def without_tab_indent(lines: list[Line], drawn: list[Line]) -> list[Line]:
    """Tabs before every line of the drawing are no part of it."""
    if all(text[0] == "\t" for _, text in drawn if text.strip()):
        return [Line(number, text.lstrip("\t")) for number, text in lines]
    return lines


def tally(lines: list[Line]) -> Counter[str]:
    """How often each symbol occurs."""
    counts: Counter[str] = Counter()
    text = "".join(line.text for line in lines)
    for first in range(0, len(text), 2**22):
        codes = np.frombuffer(text[first : first + 2**22].encode("utf-32-le"), np.uint32)
        found = np.bincount(codes)
        counts.update({chr(code): int(found[code]) for code in found.nonzero()[0]})
    return counts


def wall_family(counts: Counter[str], named: Symbols) -> str:
    """The walls that were named, or else those of the family that is most used."""
    if named.wall:
        return named.wall
    ends = named.start + named.goal

    def members(family: str) -> str:
        used = "".join(symbol for symbol in family if counts[symbol] and symbol not in ends)
        return "" if used == "-" else used  # Without + or |, a dash is floor.

    most_used = max(
        map(members, WALL_FAMILIES), key=lambda used: sum(map(counts.__getitem__, used))
    )
    return most_used or members("░")  # Beside anything darker, it is floor.


def interpret(counts: Counter[str], named: Symbols) -> Symbols:
    """Settle the meaning of every symbol of a maze, given how often each occurs."""
    check_named(counts, named)
    wall = wall_family(counts, named)
    rest = {symbol for symbol in counts if symbol not in wall + named.start + named.goal}
    start = named.start or _one_kind(rest, STARTS, "start")
    is_p = start.upper() == "P"
    is_pacman = is_p and "." in rest and (wall == "%" or " " in rest) and not named.goal
    if is_pacman and wall != "%" and rest & set("EGFegf"):
        raise Unclear(".", "may be the floor, or a goal as in Pacman")
    goal = "." if is_pacman else one_pair(rest, named)[1]
    if not named.wall:
        extras = PACMAN_EXTRAS if is_pacman or (is_p and wall == "%") else ""
        _check_floor(rest - set(start + goal + extras), wall)
    return Symbols("".join(symbol for symbol in wall if counts[symbol]), start, goal)


def check_named(counts: Counter[str], named: Symbols) -> None:
    for role, symbols in named._asdict().items():
        if symbols and role != "wall" and not counts[symbols]:
            raise InputError(f"the {role} mark {symbols!r} is not in the maze")
    if named.wall and not any(counts[symbol] for symbol in named.wall):
        raise InputError(f"the wall {named.wall!r} is not in the maze")


def one_pair(symbols: set[str], named: Symbols) -> tuple[str, str]:
    """The marks of the start and the goal: those named, or else those among these symbols."""
    start = named.start or _one_kind(symbols, STARTS, "start")
    partners = GOALS.get(start[:1].upper(), "EGFB") if not named.start else "EGFB"
    return start, named.goal or _one_kind(symbols, partners, "goal")


def _one_kind(symbols: set[str], letters: str, role: str) -> str:
    """The only one of `letters`, in either case, that is in use."""
    used = sorted(symbol for symbol in symbols if symbol in letters + letters.lower())
    if len(used) > 1:
        raise Unclear(used[1], f"and {used[0]!r} might each be the {role}")
    return "".join(used)


def _check_floor(symbols: set[str], wall: str) -> None:
    if strangers := sorted(symbols - set(FLOORS + ROUTE)):
        raise Unclear(strangers[0], STRANGER)
    visible = sorted({symbol.upper(): symbol for symbol in symbols - {" ", ROUTE}}.values())
    if len(visible) > 1:
        raise Unclear(visible[1], f"and {visible[0]!r} might each be the floor")
    if visible and " " in symbols and (visible[0] in "-_░" or not wall):
        raise Unclear(visible[0], "may be a wall or the floor")
