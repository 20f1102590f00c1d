"""A search as an animated GIF, with a bounded number of frames for any length of trace."""

import math
from collections.abc import Iterator
from itertools import repeat
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image, ImageChops

from clew.core.errors import InputError
from clew.core.methods import method_of
from clew.core.motion import HOME, UNDER_WAY, Motion, motion_of
from clew.core.result import Result
from clew.core.scene import Scene, Shape, content_of, extent_of
from clew.core.trace.trace import Trace, log_of
from clew.draw.animation import maze_walls, shaped_mazes, units
from clew.draw.backends import png
from clew.draw.compose import boxes, layout, trace_frames
from clew.draw.compose.boxes import LayoutBox
from clew.draw.compose.figures import VERDICTS, board_scene, check, text_scenes
from clew.draw.compose.request import SaveRequest, is_board, is_problem, trace_to_play
from clew.draw.compose.sample_states import moves_of, spread, states_of, steps_to_show
from clew.draw.paint import hexes, palette
from clew.draw.paint.primitives import Bitmap, Page, Primitive, box
from clew.draw.paint.scene import ScenePainter
from clew.search.tracer import label_of, scene_of

MOST_FRAMES = 120
SIDE = 720  # Pixels.
NARROWEST = 320
SPOT = 6
OVERHANG = 2  # A wall on the edge sticks out of its board by this much.
# In milliseconds.
RUNNING_TIME = 9000
QUICKEST, SLOWEST, LAST_FRAME = 70, 600, 3000


class Frame(NamedTuple):
    picture: LayoutBox
    caption: str


def write(request: SaveRequest, file: BinaryIO) -> None:
    subject, result = request.entries[-1]
    frames, legend = _frames(subject, result, trace_to_play(request))
    width = max(NARROWEST, legend.width, *(frame.picture.width for frame in frames))
    height = max(frame.picture.height for frame in frames)

    def painted(frame: Frame) -> Image.Image:
        caption = boxes.words(frame.caption, layout.CAPTION, width)
        picture = boxes.within(frame.picture, width, height)
        body = boxes.stack(picture, boxes.space(layout.CAPTION), legend, caption)
        return png.paint(boxes.page(layout.titled(body, request.title), layout.MARGIN))

    colors = _palette_for(painted(frames[-1]))
    images = (painted(each).quantize(palette=colors, dither=Image.Dither.NONE) for each in frames)
    slowest = QUICKEST if motion_of(result) else SLOWEST  # Units glide.
    delay = min(max(round(RUNNING_TIME / len(frames), -1), QUICKEST), slowest)
    times = [delay] * (len(frames) - 1) + [LAST_FRAME]
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=times, loop=0)


def _frames(
    subject: object, result: Result | None, trace: Trace | None
) -> tuple[list[Frame], LayoutBox]:
    """The frames, and the legend of their colours."""
    if motion := motion_of(result):
        check(board_scene(subject, result))
        return _crowd(motion)
    if trace is None:
        if is_problem(subject) and result is not None and result.moves:
            return _solution(subject, result), boxes.space(0)
        raise InputError(
            "a GIF shows a search, and there is none here; choose .png, .svg or .pdf, or in "
            "Python give a result from a search with trace=True"
        )
    steps = trace_frames.steps_of(trace)
    chosen = spread(len(steps), MOST_FRAMES - 1)
    stops = steps[chosen].tolist()
    total = f"{'the first ' if trace.truncated else ''}{len(steps):,}"
    method = method_of(trace.method).title
    captions = [f"{method}: step {step + 1:,} of {total}" for step in chosen]
    ending = f"{method}: {_verdict(result)}"
    own, end = (
        board_scene(subject, each) if is_board(subject) else None for each in (None, result)
    )
    cells = trace_frames.cells_of(trace, own)
    if (board := own if cells is not None else log_of(trace).board) is not None:
        fits = own is not None and (own.rows, own.cols) == (board.rows, board.cols)
        board, end = (own, end) if own and fits else (board, None)
        pictures = _on_board(trace, board, stops, cells, end)
        return [*map(Frame, pictures, [*captions, ending])], _legend(trace)
    scenes = [*trace_frames.in_states(trace, stops)] if log_of(trace).labels else []
    if end is not None:
        scenes.append(end)
    elif is_problem(subject) and (result or not scenes):
        scenes += _pictures(subject, result, [len(moves_of(result))])
    else:
        trace_frames.require_states(trace)
    return [*map(Frame, _at_one_scale(scenes), [*captions, ending])], boxes.space(0)


def _crowd(motion: Motion) -> tuple[list[Frame], LayoutBox]:
    times = units.times_of(motion)
    pictures = units.pictures_of(motion, times, _cell_for(motion.board), OVERHANG)
    captions = [f"tick {int(time):,} of {motion.ticks:,}" for time in times[:-1]]
    moving, home = palette.ROLE_COLORS[UNDER_WAY], palette.ROLE_COLORS[HOME]
    legend = _key({"under way": moving.disc, "home": home.disc, "goal": home.cell})
    return [*map(Frame, pictures, [*captions, motion.verdict])], legend


def _verdict(result: Result | None) -> str:
    return "finished" if result is None else VERDICTS.get(result.status, "solved")


def _solution(problem: object, result: Result) -> list[Frame]:
    moves, steps = moves_of(result), steps_to_show(problem, result, MOST_FRAMES)
    captions = [f"move {step:,} of {len(moves):,}" if step else "start" for step in steps]
    return [*map(Frame, _at_one_scale(_pictures(problem, result, steps)), captions)]


def _pictures(problem: object, result: Result | None, steps: list[int]) -> list[Scene | str]:
    states = states_of(problem, result, steps)
    return [scene_of(problem, state) or label_of(state) for state in states]


def _at_one_scale(states: list[Scene | str]) -> list[LayoutBox]:
    labels = [state for state in states if isinstance(state, str)]
    written = iter(text_scenes(labels) if labels else ())
    scenes = [next(written) if isinstance(state, str) else state for state in states]
    for scene in scenes:
        check(scene)
    cell = min(map(_cell_for, scenes))
    return [boxes.board(scene, cell) for scene in scenes]


def _cell_for(scene: Scene) -> float:
    cell = min(SIDE / max(scene.rows, scene.cols), layout.LARGEST_CELL)
    return math.floor(cell) if cell >= 4 else round(cell) if cell > 0.7 else cell


def _on_board(
    trace: Trace,
    board: Scene,
    stops: list[int],
    cells: trace_frames.Cells | None,
    end: Scene | None,
) -> list[LayoutBox]:
    """The board is painted once. Each frame multiplies that by its tints, and adds the path."""
    check(end or board)
    cell = _cell_for(board)
    if content_of(board).tiling:
        return shaped_mazes.pictures_of(trace, board, stops, cells, end, cell)
    height, width = extent_of(board)
    size = max(round(width * cell), 1), max(round(height * cell), 1)
    canvas = size[0] + 2 * OVERHANG, size[1] + 2 * OVERHANG
    background = png.paint(
        Page(*canvas, ScenePainter(board, OVERHANG, OVERHANG, cell).background())
    )
    # A search that jumps from corner to corner touches so few cells that each must be enlarged.
    is_sparse = len(trace) * SPOT**2 < size[0] * size[1] / 10
    shrink = math.ceil((SPOT if is_sparse and cell < SPOT / 2 + 1 else 1) / cell)

    def picture(walls: Image.Image, tints: Image.Image | None, shapes: list[Shape]) -> LayoutBox:
        def primitives_at(x: float, y: float) -> Iterator[Primitive]:
            overlay = Image.new("RGB", canvas, palette.PAPER)
            if tints is not None and content_of(board).layout.hex and shrink == 1:
                overlay.paste(hexes.in_hexes(board, tints, size), (OVERHANG, OVERHANG))
            elif tints is not None:
                extent = 0, 0, board.cols / shrink, board.rows / shrink
                stretched = tints.resize(size, Image.Resampling.NEAREST, extent)
                overlay.paste(stretched, (OVERHANG, OVERHANG))
            yield Bitmap(x - OVERHANG, y - OVERHANG, *canvas, ImageChops.multiply(walls, overlay))
            yield from ScenePainter(board, x, y, cell).foreground(shapes)

        return LayoutBox(*size, primitives_at)

    pictures, tints, is_carving = [], None, trace_frames.is_carving(trace)
    stages = (
        maze_walls.walls_at(trace, board, stops, cell, OVERHANG)
        if is_carving
        else repeat(background)
    )
    moments = trace_frames.on_board(trace, board, stops, shrink, cells)
    for walls, (tints, path) in zip(stages, moments, strict=False):
        pictures.append(picture(walls, tints, path + content_of(board).shapes))
    if end is not None or is_carving or not pictures:
        pictures.append(
            picture(background, None if is_carving else tints, content_of(end or board).shapes)
        )
    return pictures


def _legend(trace: Trace) -> LayoutBox:
    colors = {} if trace_frames.is_carving(trace) else {"path": palette.ROLE_COLORS["path"].line}
    return _key(colors | dict(trace_frames.tints_of(trace).values()))


def _key(colors: dict[str, str]) -> LayoutBox:
    size = layout.CAPTION

    def item(name: str, color: str) -> LayoutBox:
        swatch = LayoutBox(1.4 * size, size, lambda x, y: [box(x, y + 2, size, size, color)])
        return boxes.beside(swatch, boxes.words(name, size), boxes.space(0, size))

    return boxes.beside(*map(item, colors, colors.values()))


def _palette_for(image: Image.Image) -> Image.Image:
    """One palette for all frames, so that nothing flickers: clew's colours and this frame's."""
    styles = palette.ROLE_COLORS.values()
    inks = {palette.FAINT, *(color for style in styles for color in (style.line, style.disc))}
    named = {*palette.TINTS.values(), *(style.cell for style in styles), *inks}
    blends = {color for ink in inks for color in palette.ramp(ink, palette.PAPER, 5)}
    exact = np.array([*map(palette.rgb, sorted(named))])
    found = image.quantize(255 - len(named | blends)).getpalette() or []
    others = np.vstack([np.reshape(found, (-1, 3)), [*map(palette.rgb, sorted(blends))]])
    # Pillow matches colours coarsely, so a near twin could take the place of a named one.
    is_apart = np.abs(others[:, None] - exact).max(axis=2).min(axis=1) > 8
    colors = Image.new("P", (1, 1))
    colors.putpalette(np.vstack([exact, others[is_apart]]).ravel().tolist()[:768])
    return colors
