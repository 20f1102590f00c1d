"""What tables of costs and tables of a maze's symbols have in common."""

import re

from clew.errors import one_of

SEPARATORS = {",": ",", ";": ";", "tab": "\t", "space": " ", "none": ""}


def separator_named(name: str) -> str:
    """The character that `separator=` names, or is."""
    if name in [*SEPARATORS.values()]:
        return name
    return SEPARATORS[one_of("separator", name, SEPARATORS)]


def cell_of_field(field: str) -> str:
    """A field as a symbol. Spreadsheets and NumPy write 1 as 1.0, 1,00 or 1e+00."""
    return re.sub(r"^(\d)(?:[.,]0*)?(?:[eE]\+?0+)?$", r"\1", field.strip()) or " "


def counts_up(fields: list[str]) -> bool:
    """Whether the fields are 0, 1, 2, ... or 1, 2, 3, ..."""
    runs = ([*map(str, range(first, first + len(fields)))] for first in (0, 1))
    return len(fields) > 1 and fields in runs
