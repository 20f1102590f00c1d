"""The formats that can be written, and the checks that come before writing one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, NamedTuple

from clew.core.errors import InputError, one_of, whole_number
from clew.core.files import FilePath, keep_partial, path_of, replacing, writable
from clew.core.signals import unwinding
from clew.core.trace.trace import Trace
from clew.draw.animation import gif
from clew.draw.backends import pdf, png, svg, text
from clew.draw.compose.request import PAPERS, SaveRequest, entries_of, is_problem, is_subject
from clew.draw.paint import font
from clew.player import standalone_page

LONGEST_TITLE = 200
MOST_PER_PAGE = 24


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
    ".pdf": Format(pdf.write, 5000, options=("title", "paper", "per_page")),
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
        self._title = _title(spell("title"), given.get("title", ""))
        self._paper = _paper(spell("paper"), given.get("paper", "a4"))
        self._per_page = _per_page(spell("per_page"), given.get("per_page"))
        if self.format.has_own_font:
            font.drawable(self._title)
        writable(path)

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
        entries = entries_of(subject, result, self.format.most)
        self.admit(len(entries))
        request = SaveRequest(
            entries, not is_subject(subject), self._title, self._paper, self._per_page, trace
        )
        if not request.is_list and len(entries) == 1:
            request.refuse_per_page("one picture")
        if request.is_list and self.suffix == ".pdf":
            _require_answers(request)
        with replacing(path) as file:
            self.format.write(request, file)


def _require_answers(request: SaveRequest) -> None:
    """Only its owner knows how long a problem may be searched, and by what method."""
    if any(is_problem(subject) and result is None for subject, result in request.entries):
        raise InputError("a book of problems needs their answers; give result=[...], one for each")


def _title(name: str, title: object) -> str:
    if not isinstance(title, str) or any(map(font.is_control, title)):
        raise InputError(f"{name} must be one line of text, not {title!r:.60}")
    if len(title) > LONGEST_TITLE:
        raise InputError(f"{name} has {len(title):,} characters; the limit is {LONGEST_TITLE}")
    return title.strip()


def _paper(name: str, paper: object) -> str:
    return one_of(name, paper.lower() if isinstance(paper, str) else paper, PAPERS)


def _per_page(name: str, count: object) -> int | None:
    if count is None:
        return None
    if (count := whole_number(name, count, 1)) > MOST_PER_PAGE:
        raise InputError(f"{name} is at most {MOST_PER_PAGE}, not {count}")
    return count
