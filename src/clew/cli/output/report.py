"""Printing answers, for a person or as JSON Lines, and the exit status that they add up to."""

import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from clew.cli.output import json_lines
from clew.core.messages import counted
from clew.core.result import Result
from clew.core.scene import Scene
from clew.core.trace.trace import Trace
from clew.draw.backends import terminal

if TYPE_CHECKING:
    from clew.cli.output.image import ImageOutput


# The worst outcome comes first.
EXIT_STATUS = {"invalid": 2, "stopped": 3, "none": 1, "partial": 1, "found": 0}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Report:
    def __init__(self, stream: TextIO, as_json: bool, image: "ImageOutput | None" = None) -> None:
        self.as_json = as_json
        self.image = image
        self.outcomes: Counter[str] = Counter()
        self.has_results = False  # Whether it holds more than word that the search was stopped.
        self.last_summary = ""
        self.trace: tuple[Trace, str] | None = None  # With the file that it is to be saved in.
        self.is_one_document = False  # Whether its file must be one JSON value.
        self.has_several = False  # Whether it may hold more than one answer.
        self._stream, self._is_begun = stream, False

    @property
    def is_array(self) -> bool:
        return self.is_one_document and self.has_several

    @property
    def is_complete(self) -> bool:
        """Whether it answers all that was asked. A bad line among good ones is answered."""
        return not self.outcomes["stopped"] and {*+self.outcomes} != {"invalid"}

    @property
    def exit_status(self) -> int:
        return next((code for status, code in EXIT_STATUS.items() if self.outcomes[status]), 0)

    @property
    def is_on_screen(self) -> bool:
        return self._stream.isatty()

    @contextmanager
    def redirected(self, stream: TextIO, is_begun: bool = False) -> Iterator[None]:
        usual, self._stream, self._is_begun = self._stream, stream, is_begun
        try:
            yield
        finally:
            self._stream = usual
            if self.is_array and self._is_begun:  # However it ends, so that a draft opens too.
                stream.write("\n]\n")

    def set_subject(self, subject: object) -> None:
        """Name what the answers are to be drawn on, if they are drawn."""
        if self.image:
            self.image.subject = subject

    def answer(self, result: Result, words: str, **more: object) -> None:
        """One result: all its fields and `more` as JSON, or else a line of words."""
        self.outcomes[result.status] += 1
        self.has_results |= result.status != "stopped" or bool(getattr(result, "count", 0))
        self.last_summary = words
        if self.image:
            self.image.add_result(result)
        if self.as_json:
            self.write(json_lines.line(json_lines.fields(result) | more))
        else:
            self.say(words)

    def say(self, text: str) -> None:
        """A line for a person. Users' labels in it cannot steer the terminal."""
        self.write(_CONTROLS.sub("?", text))

    def bad_line(self, line: int, error: str) -> None:
        self.outcomes["invalid"] += 1
        self.has_results = True
        if self.as_json:
            facts = {"status": "invalid", "error": error, "line": line}
            self.write(json_lines.line(dict.fromkeys(json_lines.FIELDS) | facts))
        else:
            self.say(f"line {line}: invalid: {error}")

    def picture(self, scene: Scene) -> None:
        """Files get a picture at full size, and the screen one that fits."""
        if self.image:
            self.image.add_scene(scene)
            return
        columns, lines = shutil.get_terminal_size((100, 50))
        room = (max(lines - 4, 20), max(columns, 20)) if self._stream is sys.stdout else None
        glyphs = terminal.UNICODE if "utf" in self._stream.encoding.lower() else terminal.ASCII
        color = self._stream.isatty() and not os.environ.get("NO_COLOR")
        self.write("\n".join(terminal.render(scene, room, glyphs, color)))

    def note(self, message: str) -> None:
        self._stream.flush()
        note(message)

    def remark(self, text: str) -> None:
        """A note that holds a user's own text."""
        self.note(_CONTROLS.sub("?", text))

    def summarize(self, seconds: float) -> None:
        """After a file of many."""
        counts = [f"{self.outcomes[name]:,} {name}" for name in EXIT_STATUS if self.outcomes[name]]
        self.note(f"{', '.join(reversed(counts))}, in {seconds:.2f} s.")

    def write(self, text: str) -> None:
        if self.is_array:
            self._stream.write((",\n" if self._is_begun else "[\n") + text.replace("\n", ",\n"))
            self._is_begun = True
        else:
            self._stream.write(text + "\n")


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def stats_text(result: Result) -> str:
    seconds = result.stats.seconds
    time = f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"
    return f"{counted(result.stats.expanded, 'node')} expanded in {time}"
