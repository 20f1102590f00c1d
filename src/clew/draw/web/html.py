"""One file that holds searches and the player, and needs nothing else."""

import json
import re
import zlib
from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from clew.draw.drawing import Drawing, trace_to_play
from clew.draw.replay import EMPTY
from clew.draw.web import parcel
from clew.draw.web.reel import reel_of
from clew.draw.web.scenes import packed_states
from clew.draw.web.untraced import walk_along
from clew.errors import InputError
from clew.search.events import GOAL, Log
from clew.search.trace import Trace

PLAYER = Path(__file__).with_name("player")
MOST_SHAPES = 2_000_000  # In the scenes of a page's states. The rest show only their labels.
# A notebook stores what it shows, and is waited for.
NOTEBOOK_EVENTS, NOTEBOOK_SHAPES = 100_000, 200_000

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>{style}</style>
<script type="importmap">{imports}</script>
</head>
<body>
<noscript>This page plays a search, and needs JavaScript.</noscript>
<script type="application/octet-stream" id="reels" data-version="1">{reels}</script>
<script type="module" src="{main}"></script>
</body>
</html>
"""


def write(drawing: Drawing, file: BinaryIO) -> None:
    subject, result = drawing.entries[-1]
    trace = trace_to_play(drawing)
    if trace is None or not len(trace):
        if isinstance(subject, Trace):
            raise InputError(EMPTY)
        trace = walk_along(subject, result)
    reel = with_states(reel_of(trace, subject, result), trace)
    file.write(page([reel], drawing.title).encode(errors="replace"))


def framed(trace: Trace) -> str:
    """For Jupyter. The frame keeps the notebook and the player out of each other's reach."""
    log = trace._log
    if len(log) > NOTEBOOK_EVENTS:
        trace = Trace()
        trace._log = _opening(log)
    source = escape(page([with_states(reel_of(trace), trace, NOTEBOOK_SHAPES)]))
    return (
        '<iframe title="A search by clew" sandbox="allow-scripts" '
        f'style="width: 100%; height: 640px; border: 0" srcdoc="{source}"></iframe>'
    )


def with_states(reel: dict[str, Any], trace: Trace, most: int = MOST_SHAPES) -> dict[str, Any]:
    """The states on the way to the last goal are pictured first, and then the earliest."""
    if "board" in reel:
        return reel
    log = trace._log
    goals = np.flatnonzero(log.events["kind"] == GOAL)[-1:].tolist()
    way = [node for path in trace._paths_at(goals) for node in path[::-1].tolist()]
    return reel | {"states": packed_states(log, dict.fromkeys([*way, *range(reel["nodes"])]), most)}


def page(reels: list[dict[str, Any]], title: str = "") -> str:
    modules = {
        f"player/{file.name}": _module(file.read_text("utf-8"))
        for file in sorted(PLAYER.glob("*.js"))
    }
    main = modules.pop("player/standalone.js")
    imports = json.dumps({"imports": modules})
    digest = b64encode(sha256(imports.encode()).digest()).decode()
    return PAGE.format(
        policy=f"default-src 'none'; script-src data: 'sha256-{digest}'; "
        "style-src 'unsafe-inline'; img-src data:",
        title=escape(title or "A search, step by step"),
        icon=_address("image/svg+xml", (PLAYER / "logo.svg").read_text("utf-8")),
        style=with_imports(PLAYER / "player.css"),
        imports=imports,
        reels=b64encode(zlib.compress(parcel.pack(reels), 3)).decode(),
        main=main,
    )


def with_imports(sheet: Path) -> str:
    """A style sheet, with each that it imports in the place of that line."""
    text = sheet.read_text("utf-8")
    return re.sub(r'@import "(.+)";', lambda name: with_imports(sheet.with_name(name[1])), text)


def _module(source: str) -> str:
    """A module at a data address has no neighbours, so it imports them by the import map."""
    return _address("text/javascript", re.sub(r'(?<=from ")\./', "player/", source))


def _address(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(text.encode()).decode()}"


def _opening(log: Log) -> Log:
    short = Log(NOTEBOOK_EVENTS, log.method, log.board)
    short.extend(log.events)
    met = max(short.events["node"].max(), short.events["parent"].max())
    short.words, short.labels, short.scene_of = log.words, log.labels[: met + 1], log.scene_of
    short.status = log.status
    return short
