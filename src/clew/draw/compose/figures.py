"""From subjects and their results to scenes with captions."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from clew.core.errors import InputError
from clew.core.result import Result
from clew.core.scene import MAX_CELLS, Scene, content_of
from clew.core.status import Status
from clew.core.trace.trace import Trace
from clew.draw.animation.frames import last_moment
from clew.draw.compose.request import SaveRequest, hook_of, is_problem
from clew.draw.compose.sample_states import moves_of, states_of, steps_to_show
from clew.draw.paint import font
from clew.draw.paint.scene import TEXT_SIZE
from clew.search.tracer import label_of, scene_of

MOST_STATES = 100
FEWEST_STATES = 24  # For each of many solutions.
CARD_LETTERS, CARD_LINES = 24, 8
VERDICTS = {Status.NONE: "no solution", Status.STOPPED: "stopped", Status.PARTIAL: "partial"}


class Panel(NamedTuple):
    scene: Scene
    caption: str = ""


class Figure(NamedTuple):
    panels: list[Panel]
    name: str = ""
    remark: str = ""

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns that hold any one of its scenes."""
        scenes = [panel.scene for panel in self.panels]
        return max(scene.rows for scene in scenes), max(scene.cols for scene in scenes)


def figures_of(
    drawing: SaveRequest, most: int = MOST_STATES, is_captioned: bool = False
) -> list[Figure]:
    """A figure for each entry, with about `most` states in all. Several are numbered."""
    entries = drawing.entries
    if len(entries) == 1:
        return [figure_of(*entries[0], most=most, is_captioned=is_captioned)]
    most = max(most // len(entries), FEWEST_STATES)
    return [
        figure_of(subject, result, str(number), most)
        for number, (subject, result) in enumerate(entries, 1)
    ]


def figure_of(
    subject: Any,
    result: Result | None,
    name: str = "",
    most: int = MOST_STATES,
    is_captioned: bool = True,
) -> Figure:
    remark = ""
    if isinstance(subject, Trace):
        panels = [Panel(_end_of(subject))]
    elif is_problem(subject):
        panels, remark = _story(subject, result, most)
    else:
        panels = [Panel(board_scene(subject, result))]
    for panel in panels:
        check(panel.scene)
    verdict = "" if result is None else VERDICTS.get(result.status, "")
    # A level takes a search of its own, which would outlast the limit that stopped this one.
    caption = _caption_of(subject) if is_captioned and verdict != VERDICTS[Status.STOPPED] else ""
    return Figure(panels, name, ", ".join(filter(None, [caption, verdict, remark])))


def board_scene(subject: Any, result: Result | None) -> Scene:
    scene: Scene = subject if isinstance(subject, Scene) else subject.scene(result)
    return scene


def check(scene: Scene) -> None:
    """Refuse a scene that could be drawn only in part."""
    size = f"{scene.rows} x {scene.cols}"
    if scene.rows * scene.cols > MAX_CELLS:
        raise InputError(f"a scene of {size} cells is over the limit of {MAX_CELLS:,}")
    for shape in content_of(scene).shapes:
        rows, cols = shape.points.T
        if shape.points.min() < -1 or rows.max() > scene.rows or cols.max() > scene.cols:
            raise InputError(
                f"a {shape.kind} lies outside its scene of {size} cells; "
                "enlarge the scene, or move the shape"
            )


def _caption_of(subject: Any) -> str:
    return str(caption()) if (caption := hook_of(subject, "__clew_caption__")) else ""


def _end_of(trace: Trace) -> Scene:
    scene = last_moment(trace)
    return cards([scene])[0] if isinstance(scene, str) else scene


def _story(problem: Any, result: Result | None, most: int) -> tuple[list[Panel], str]:
    """A solution's states, or the start if there is none, and a remark if some are left out."""
    moves, steps = moves_of(result), steps_to_show(problem, result, most)
    states = states_of(problem, result, steps)
    scenes = [scene for state in states if (scene := scene_of(problem, state))]
    if _only_grows(scenes):
        return [Panel(scenes[-1])], ""
    scenes = scenes or cards([*map(label_of, states)])
    if not moves:
        return [Panel(scenes[0])], ""
    captions = [f"step {step}: {label_of(moves[step - 1])}" if step else "start" for step in steps]
    remark = f"{len(steps):,} of {len(moves) + 1:,} states" if len(steps) <= len(moves) else ""
    return [*map(Panel, scenes, captions)], remark


def _only_grows(scenes: Sequence[Scene]) -> bool:
    """Whether each scene holds all of the one before, and more, so that the last tells all."""
    if not scenes or any(content_of(scene).shades is not None for scene in scenes):
        return False
    return all(before < after for before, after in pairwise(map(_contents, scenes)))


def _contents(scene: Scene) -> set[tuple[object, ...]]:
    return {
        (kind, role, text, *point)
        for kind, points, role, text in content_of(scene).shapes
        for point in points.tolist()
    }


def cards(labels: Sequence[str]) -> list[Scene]:
    """Scenes of one size for states that have no picture, with their labels written out."""
    texts = [_wrapped(label) for label in labels]
    widest = max(font.width_of(line, True) for lines in texts for line in lines)
    rows, cols = max(map(len, texts)), max(int(np.ceil(widest * TEXT_SIZE + 0.6)), 3)
    scenes = [Scene(rows + 1, cols) for _ in texts]
    for scene, lines in zip(scenes, texts, strict=True):
        for row, line in enumerate(lines):
            scene.label(row + (rows + 1 - len(lines)) / 2, (cols - 1) / 2, line)
    return scenes


def _wrapped(label: str) -> list[str]:
    parts = label[: 2 * CARD_LETTERS * CARD_LINES].splitlines()
    lines = [line for part in parts for line in textwrap.wrap(part, CARD_LETTERS)] or [""]
    return lines if len(lines) <= CARD_LINES else [*lines[: CARD_LINES - 1], "…"]
