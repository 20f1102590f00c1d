"""The picture that `--out` asks for. It gathers what a command finds, and is drawn at the end."""

from typing import Any

from clew.cli.options import PICTURE_OPTIONS, Options
from clew.core.errors import InputError
from clew.core.files import FilePath
from clew.core.messages import flag
from clew.core.result import Result
from clew.core.scene import Scene
from clew.core.trace.trace import Trace
from clew.draw.compose.request import is_board, is_subject
from clew.saving.output_file import OutputFile

SOLUTIONS_DRAWN = 100  # Unless --limit says otherwise.
BOARD_EVENTS = 4_000_000  # A search of a large map is long, and its events are small.


class ImageOutput:
    def __init__(self, out: str, options: Options) -> None:
        self.target = OutputFile(out, options.take_all(*PICTURE_OPTIONS), flag)
        self.subject: object = None
        self._plays_trace = self.target.format.plays_trace
        self._puzzles: list[object] = []
        self._scenes: list[Scene] = []
        self._results: list[Result] = []
        self._trace: Trace | None = None
        self._is_counting = False

    def trace(self, asked: Trace | None) -> Trace | None:
        """The trace for the search to fill, if the user or this picture needs one."""
        if self._plays_trace:
            self._trace = asked or (Trace(BOARD_EVENTS) if is_board(self.subject) else Trace())
        return self._trace or asked

    def limit(self, asked: int | None) -> int | None:
        """The most solutions to list."""
        if self._plays_trace:
            return asked
        self.target.admit(asked or SOLUTIONS_DRAWN)
        return asked or SOLUTIONS_DRAWN

    def allow_count(self) -> None:
        if not self._plays_trace:
            raise InputError(
                f"a count has nothing to draw in a {self.target.suffix} file; draw the solutions "
                "with --aim all, or the search with a .gif or .html"
            )
        self._is_counting = True

    def add_puzzle(self, puzzle: object) -> None:
        """One that is to be shown unsolved, in a book or on a sheet."""
        self._puzzles.append(puzzle)

    def add_scene(self, scene: Scene) -> None:
        self._scenes.append(scene)
        self.target.admit(len(self._scenes))

    def add_result(self, result: Result) -> None:
        self._require_picture()
        if self._is_counting or (self._results and not result):  # That only ends a list.
            return
        self._results = [result] if self._plays_trace else [*self._results, result]

    @property
    def has_unsaved_results(self) -> bool:
        """Whether it holds puzzles or solutions that an early end would lose."""
        is_made = bool(self._puzzles) and self.subject is None  # Others are safe in their file.
        return not self._plays_trace and (is_made or any(self._results))

    def draw(self, path: FilePath) -> None:
        self._require_picture()
        if self._puzzles:
            self.target.write(path, self._puzzles, trace=self._trace)
        elif not is_subject(self.subject):
            scenes = self._scenes if len(self._scenes) > 1 else self._scenes[0]
            self.target.write(path, scenes, trace=self._trace)
        else:
            is_shown = len(self._scenes) == len(self._results) == 1 and is_board(self.subject)
            subject = _WithScene(self.subject, *self._scenes) if is_shown else self.subject
            self.target.write(path, subject, self._results, self._trace)

    def _require_picture(self) -> None:
        if not (self._puzzles or self._scenes or is_subject(self.subject)):
            raise InputError(
                f"these answers have no picture for a {self.target.suffix} file; "
                "write them to .txt or .jsonl"
            )


class _WithScene:
    """A board whose solver has already made the scene of its result."""

    def __init__(self, board: Any, solved: Scene) -> None:
        self._board, self._solved = board, solved

    def scene(self, result: Result | None = None) -> object:
        return self._board.scene() if result is None else self._solved

    def __getattr__(self, name: str) -> object:
        return getattr(self._board, name)
