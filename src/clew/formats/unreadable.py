"""Files that people may take for a source, each with what to do instead."""

import re
from typing import NoReturn

from clew.formats import sudokus
from clew.formats.source import Source

_JSON = rb'(?:\xef\xbb\xbf)?[\s\[]*+\{(?=\s*+")'
_REASONS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive; save it as CSV, or unpack it",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ": "compressed; unpack it",
    rb"%PDF-": "a PDF file; save the page as a picture, and crop it to one maze",
    rb"(?i:\s*+<(?:\?xml|svg|!doctype|html))": "an SVG file or a web page; save the maze as a PNG",
    rb"\{\\rtf": "rich text; save it as plain text",
    _JSON + rb'.*"clew-trace"': "a trace; play it with clew studio, or open it with Trace.load",
    _JSON + rb'.*"clew-checkpoint"': "a checkpoint; solve its problem again with --checkpoint",
    _JSON + rb'"status"': "a list of answers, which holds no puzzle",
}
_OTHER_JSON = (
    "JSON, but neither a whole map or Sudoku as clew.save writes it, nor an object on each line "
    "with a 'maze' or a 'puzzle'"
)


def recognizes(source: Source) -> bool:
    return _reason(source) is not None


def read(source: Source) -> NoReturn:
    raise source.fault(f"it is {_reason(source)}")


def _reason(source: Source) -> str | None:
    fitting = (why for start, why in _REASONS.items() if re.match(start, source.opening, re.DOTALL))
    is_other_json = re.match(_JSON, source.opening) and not sudokus.recognizes(source)
    return next(fitting, _OTHER_JSON if is_other_json else None)
