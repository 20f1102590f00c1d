"""Numbers as programs and the spreadsheets of any country write them."""

import re

from clew.core.errors import InputError

DECIMALS = {"point": ".", "comma": ","}

_NUMBER = re.compile(
    r"[-+]?(?:(?:\d+(?:[ '\u2019]\d{3})*(?:[.,]\d{3}(?=[.,]))*(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?"
    r"|inf|infinity|nan)",
    re.IGNORECASE,
)
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '\u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_SHOWS_POINT = re.compile(r"(?<![\d.,])(?:0|\d{4,})?\.\d|\.\d\d?(?!\d)|\.\d{3}[\deE]|,\d{3}[,.]\d")
_SWAPPED = str.maketrans(".,", ",.")


def is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


def decimal_among(fields: list[str], delimiter: str) -> str:
    """The decimal mark that these show; "" for none; or "?" if even a point may mark thousands."""
    text = "\t".join(fields)
    has_point = _SHOWS_POINT.search(text)
    has_comma = "," in text and _SHOWS_POINT.search(text.translate(_SWAPPED))
    if has_point or has_comma:
        return "?" if has_point and has_comma else "." if has_point else ","
    # A program that writes three decimals gives them to every number.
    return "?" if delimiter == ";" or (delimiter == "\t" and any(map(str.isdigit, fields))) else ""


def number_of(field: str, decimal: str) -> float | None:
    if not is_number(field):
        return None
    if either := _EITHER.fullmatch(field):
        whole, fraction = field.replace(either[1], ""), field.replace(",", ".")
        if decimal == "?" or (decimal, either[1]) == ("", ","):
            other, own = ("comma", "point") if either[1] == "." else ("point", "comma")
            raise InputError(
                f"{field} may be {whole} or {float(fraction):g}; say --decimal {other} for the "
                f"first, or --decimal {own} for the second (decimal=)"
            )
        return float(fraction if decimal in ("", either[1]) else whole)
    if grouped := _GROUPED.fullmatch(field):
        field = field.replace(grouped[1], "")
    try:
        return float(field.replace(",", "."))
    except ValueError:
        return None
