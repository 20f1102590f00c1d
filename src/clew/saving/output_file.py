"""The formats that can be written, and the checks that come before writing one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, NamedTuple

from clew.core.errors import InputError
from clew.core.files import FilePath, keep_partial, path_of, replacing, writable
from clew.core.signals import unwinding
from clew.core.trace.trace import Trace
from clew.draw.animation import gif
from clew.draw.backends import pdf, png, svg, text
from clew.draw.compose.request import SaveRequest, entries_of, in_sections, is_problem, is_subject
from clew.draw.paint import font
from clew.player import standalone_page
from clew.saving.print_options import (
    OF_BOOKS,
    OF_PRINTERS,
    book_of,
    one_line,
    per_page_of,
    press_of,
)


class Format(NamedTuple):
    write: Callable[[SaveRequest, BinaryIO], None]
    most: int  # Puzzles or solutions in one file.
    options: tuple[str, ...] = ("title",)
    has_own_font: bool = True  # Otherwise the reader's fonts draw any character.
    plays_trace: bool = False


FORMATS = {
    ".txt": Format(text.write, 10**6, options=()),
    ".svg": Format(svg.write, 100, has_own_font=False),
    ".png": Format(png.write, 100),
    ".pdf": Format(
        pdf.write, 5000, options=("title", "paper", "per_page", *OF_PRINTERS, *OF_BOOKS)
    ),
    ".gif": Format(gif.write, 1, plays_trace=True),
    ".html": Format(standalone_page.write, 1, has_own_font=False, plays_trace=True),
}


class OutputFile:
    """A file to be drawn, with its options checked, so that a fault shows before any long work.

    `spell` gives the name of an option as its user knows it.
    """

    def __init__(
        self,
        path: FilePath,
        options: Mapping[str, object],
        spell: Callable[[str], str] = str,
        formats: Mapping[str, Format] = FORMATS,
    ) -> None:
        self.path, self.suffix = path, path_of(path).suffix.lower()
        if self.suffix not in formats:
            raise InputError(f"cannot tell what {path} is to be; end it in {', '.join(formats)}")
        self.format = formats[self.suffix]
        given = {name: value for name, value in options.items() if value is not None}
        for name in given:
            if name not in self.format.options:
                suits = ", ".join(each for each in FORMATS if name in FORMATS[each].options)
                raise InputError(f"{spell(name)} does not apply to {self.suffix}, only to {suits}")
        self._given, self._spell = given, spell
        self._title = one_line(spell("title"), given.get("title", ""))
        self._per_page = per_page_of(spell("per_page"), given.get("per_page"))
        self._press, book = press_of(given, spell), book_of(given, spell, has_sections=False)
        if self.format.has_own_font:
            self._require_letters(self._title, book.subtitle, book.author)
        writable(path)

    def _require_letters(self, *texts: str) -> None:
        with font.using(self._press.fonts):
            for words in texts:
                font.drawable(words)

    def admit(self, count: int) -> None:
        if count > (most := self.format.most):
            roomier = [suffix for suffix in FORMATS if FORMATS[suffix].most >= count]
            remedy = f", or end it in {', '.join(roomier)}" if roomier else ""
            raise InputError(
                f"a {self.suffix} file shows at most {most:,} "
                f"{'puzzle' if most == 1 else 'puzzles or solutions'}; ask for fewer{remedy}"
            )

    def save(self, subject: object, result: object = None) -> None:
        if isinstance(result, Iterator):
            result = self._gathered(result, lambda path, some: self.write(path, subject, some))
        elif isinstance(subject, Iterator) and not is_subject(subject) and result is None:
            subject = self._gathered(subject, self.write)
        self.write(self.path, subject, result)

    def _gathered(
        self, items: Iterator[object], write: Callable[[FilePath, list[object]], None]
    ) -> list[object]:
        """If the iterator fails, what it gave is kept in a draft."""
        some: list[object] = []
        with unwinding():
            try:
                some.extend(islice(items, self.format.most + 1))
            except BaseException as error:
                with suppress(InputError):  # The first failure is the one to tell.
                    if some:
                        error.add_note(keep_partial(self.path, lambda draft: write(draft, some)))
                raise
        return some

    def write(
        self, path: FilePath, subject: object, result: object = None, trace: Trace | None = None
    ) -> None:
        subject, sections = in_sections(subject, self.format.most)
        if sections and self.suffix != ".pdf":
            raise InputError(f"sections are for a .pdf book; for {self.suffix}, give one list")
        sections = tuple((one_line("a heading", name), count) for name, count in sections)
        self._require_letters(*(heading for heading, _ in sections))
        entries = entries_of(subject, result, self.format.most)
        self.admit(len(entries))
        is_list, book = not is_subject(subject), book_of(self._given, self._spell, bool(sections))
        press = self._press._replace(is_for_printer=is_list or self._press.is_for_printer)
        request = SaveRequest(
            entries, is_list, self._title, press, self._per_page, trace, book, sections
        )
        for name in (name for name in OF_BOOKS if name in self._given and not is_list):
            raise InputError(f"{self._spell(name)} is for a book, which is a list of puzzles")
        if not is_list and len(entries) == 1:
            request.refuse_per_page("one picture")
        if is_list and self.suffix == ".pdf" and book.has_solutions:
            _require_answers(request)
        with replacing(path) as file:
            self.format.write(request, file)


def _require_answers(request: SaveRequest) -> None:
    """Only its owner knows how long a problem may be searched, and by what method."""
    if any(is_problem(subject) and result is None for subject, result in request.entries):
        raise InputError("a book of problems needs their answers; give result=[...], one for each")
