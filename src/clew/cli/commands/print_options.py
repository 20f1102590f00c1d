"""The options of a PDF, which every command that writes one has."""

from typing import Annotated

from clew.cli.commands.common import option

Paper = Annotated[
    str | None, option("A PDF's trim size: a4 (the default), a5, letter, or as 6x9in.", "SIZE")
]
PerPage = Annotated[int | None, option("Put N puzzles on each page of a book.", "N")]
Margin = Annotated[str | None, option("Round each page, such as 0.5in or 12mm.", "LENGTH")]
Gutter = Annotated[str | None, option("Add this to the margin at the spine.", "LENGTH")]
Bleed = Annotated[str | None, option("Add this beyond the three cut edges.", "LENGTH")]
Ink = Annotated[str | None, option("color (the default), or black with its greys.", "NAME")]
Font = Annotated[str | None, option("Set a PDF in this TrueType font.", "FILE")]
BoldFont = Annotated[str | None, option("The same for its headings and clues.", "FILE")]
Subtitle = Annotated[str | None, option("For a book's title page.", "TEXT")]
Author = Annotated[str | None, option("For a book's title page.", "TEXT")]
TitlePage = Annotated[
    bool | None, option("Begin a book with a title page.", None, "--title-page/--no-title-page")
]
Solutions = Annotated[
    bool | None,
    option("Put answers at the back of a book, as is usual.", None, "--solutions/--no-solutions"),
]
