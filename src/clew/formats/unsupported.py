"""Files that people may take for a source, each with what to do instead."""

import re

from clew.formats.source import Source

_REASONS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive; save it as CSV, or unpack it",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ": "compressed; unpack it",
    rb"%PDF-": "a PDF file; save the page as a picture, and crop it to one maze",
    rb"(?i:\s*+<(?:\?xml|svg|!doctype|html))": "an SVG file or a web page; save the maze as a PNG",
    rb"\{\\rtf": "rich text; save it as plain text",
}


def check(source: Source) -> None:
    for start, why in _REASONS.items():
        if re.match(start, source.opening):
            raise source.fault(f"it is {why}")
