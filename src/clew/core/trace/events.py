"""The events that every search records, in Python or in a kernel, and the log that holds them.

A *node* is a state, by number. The search *stands* on the node that it last entered.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from clew.core.scene import Scene, content_of
from clew.core.status import Status

REACH = 0  # A node joins the frontier.
ENTER = 1  # The search steps onto a node.
BACK = 2  # It leaves a node for that node's parent.
PRUNE = 3  # It turns a move down.
DEDUCE = 4  # It learns something without moving.
GOAL = 5  # The node that it stands on is a goal.
KINDS = ("reach", "enter", "back", "prune", "deduce", "goal")

NOTHING = -1  # In place of a node or a word.

# `move` and `phrase` index the log's words. A phrase is a sentence about the event, in which
# {state}, {parent}, {move} and {cost} stand for the event's own.
EVENT = np.dtype(
    [
        ("kind", np.int32),
        ("node", np.int32),
        ("parent", np.int32),
        ("move", np.int32),
        ("phrase", np.int32),
        ("cost", np.float64),
    ],
    align=True,
)
Events = NDArray[np.void]


class EventLog:
    """The events of one search, up to a cap, with the words and pictures that explain them.

    With a `board`, node `row * board.cols + col` is that cell of it, or a node is a cell of its
    tiling. Otherwise `labels[node]` names a node and `scene_of(node)` pictures it.
    """

    def __init__(self, max_events: int, method: str = "", board: Scene | None = None) -> None:
        self.max_events = max_events
        self.method = method
        self.board = board
        self.labels: list[str] = []
        self.scene_of: Callable[[int], Scene | None] = lambda node: None
        self.words: list[str] = []
        self.truncated = False
        self.status: Status | None = None  # Of the search's latest result, if it has made one.
        self._word_numbers: dict[str, int] = {}
        self._blocks: list[Events] = [np.empty(0, EVENT)]
        self._latest: list[tuple[int, int, int, int, int, float]] = []  # Not yet in a block.
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __getstate__(self) -> dict[str, object]:
        """A copy holds the scenes themselves, as the problem that draws them stays behind."""
        scenes = [self.scene_of(node) for node in range(len(self.labels))]
        return vars(self) | {"scene_of": scenes.__getitem__}

    def word(self, text: str) -> int:
        """The number that stands for a move's name or a phrase."""
        number = self._word_numbers.setdefault(text, len(self.words))
        if number == len(self.words):
            self.words.append(text)
        return number

    def numbers(self, texts: Iterable[str]) -> NDArray[np.int32]:
        """A table from a kernel's own codes to words, in which NOTHING stays NOTHING."""
        return np.array([*map(self.word, texts), NOTHING], np.int32)

    def add(self, kind: int, node: int, parent: int, move: int, phrase: int, cost: float) -> None:
        if self._count == self.max_events:
            self.truncated = True
            return
        self._latest.append((kind, node, parent, move, phrase, cost))
        self._count += 1
        if len(self._latest) == 4096:
            self._flush()

    def _flush(self) -> None:
        if self._latest:
            self._blocks.append(np.array(self._latest, EVENT))
            self._latest = []

    def extend(self, events: Events) -> None:
        self._flush()
        room = self.max_events - self._count
        self.truncated |= len(events) > room
        if room:
            self._blocks.append(events[:room].copy())
            self._count += len(self._blocks[-1])

    @property
    def events(self) -> Events:
        self._flush()
        if len(self._blocks) > 1:
            self._blocks = [np.concatenate(self._blocks, dtype=EVENT)]
        return self._blocks[0]

    def label(self, node: int) -> str:
        if self.board is None:
            return self.labels[node]
        if tiling := content_of(self.board).tiling:
            return str(tuple(tiling.positions[node].tolist()))
        return str(content_of(self.board).layout.position(*divmod(node, self.board.cols)))


def nodes_on(board: Scene) -> int:
    return len(content_of(board).tiling or ()) or board.rows * board.cols
