"""The routes: the page's files, and a handler for each request."""

import asyncio
import traceback
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from starlette import requests
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from clew.draw.web import html, parcel
from clew.errors import InputError, Stopped, is_library, users_frames
from clew.studio import maps, opening, puzzles, runs, sudokus
from clew.studio.desk import Desk, Gone
from clew.studio.guard import HEADERS, Guard
from clew.studio.jobs import Job
from clew.studio.request import Request

MOST_REQUEST_BYTES = 160 * 2**20  # The largest map fits, with a cost for each cell.
MOST_JOBS = 8
MEDIA = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def _setup(desk: Desk, request: Request) -> dict[str, Any]:
    source = desk.source
    return {
        "launch": desk.launch,
        "uploadBytes": opening.MOST_UPLOAD_BYTES,
        "sourceView": source and source.view,
        "ownPuzzle": source.name if source and desk.own_puzzle else None,
    }


HANDLERS: dict[str, Callable[[Desk, Request], Any]] = {
    "setup": _setup,
    "source": lambda desk, request: desk.source and desk.source.told(),
    "open": opening.upload,
    "map-choices": maps.choices,
    "map-route": maps.route,
    "map-step": maps.step,
    "map-watch": maps.watch,
    "maze-generate": maps.generate,
    "maze-thicken": maps.thicken,
    "puzzle-position": puzzles.position,
    "puzzle-solve": puzzles.solve,
    "puzzle-watch": puzzles.watch,
    "sudoku-blank": sudokus.blank,
    "sudoku-check": sudokus.check,
    "sudoku-choices": sudokus.choices,
    "sudoku-describe": sudokus.describe,
    "sudoku-generate": sudokus.generate,
    "sudoku-hint": sudokus.hint,
    "sudoku-read": sudokus.read,
    "sudoku-watch": sudokus.watch,
    "run-page": runs.page,
    "run-states": runs.states,
}


def application(desk: Desk) -> ASGIApp:
    """Every route is fixed here, so nothing in a request ever becomes a path."""
    turns = asyncio.Semaphore(MOST_JOBS)

    def answering(name: str, handler: Callable[[Desk, Request], Any]) -> Route:
        most = opening.MOST_UPLOAD_BYTES + 2**16 if name == "open" else MOST_REQUEST_BYTES

        async def answer(request: requests.Request) -> Response:
            length = request.headers.get("content-length", "")
            if not length.isdecimal() or int(length) > most:
                refusal = f"a request must state its length, which is at most {most >> 20} MB"
                return PlainTextResponse(refusal, 413, HEADERS)
            try:
                async with turns:
                    answered = await _worked(request, partial(handler, desk))
            except requests.ClientDisconnect:
                return PlainTextResponse("the request was cut short", 400, HEADERS)
            return Response(answered, 200, HEADERS, "application/octet-stream")

        return Route(f"/api/{name}", answer, methods=["POST"])

    page = files(__package__) / "page"
    routes = [_serving("/", page / "index.html")]
    for folder in (page, html.PLAYER):
        routes += [_serving(f"/{folder.name}/{file.name}", file) for file in folder.iterdir()]
    routes += [answering(name, handler) for name, handler in HANDLERS.items()]
    return Guard(Starlette(routes=routes))


def _serving(address: str, file: Any) -> Route:
    async def serve(request: requests.Request) -> Response:
        return Response(file.read_bytes(), 200, HEADERS, MEDIA.get(PurePath(file.name).suffix))

    return Route(address, serve)


async def _worked(request: requests.Request, handle: Callable[[Request], Any]) -> bytes:
    """The `answer`, or an `error` for the page to show. The page cancels a job by hanging up."""
    body = await request.body()
    hang_up = asyncio.ensure_future(request.receive())
    try:
        job = Job(lambda: parcel.pack({"answer": handle(Request(parcel.unpack(body)))}))
        return await job.answer(hang_up)
    except (InputError, Stopped, Gone) as error:
        return parcel.pack({"error": str(error), "isGone": isinstance(error, Gone)})
    except MemoryError:
        return parcel.pack({"error": "out of memory"})
    except Exception as error:
        return parcel.pack({"error": _explained(error)})
    finally:
        hang_up.cancel()


def _explained(error: Exception) -> str:
    """The user's own part of a traceback. With no such part, the fault is not theirs."""
    theirs = [frame for frame in users_frames(error) if not is_library(frame.filename)]
    lines = "".join([*traceback.format_list(theirs[-5:]), *traceback.format_exception_only(error)])
    if theirs or isinstance(error, SyntaxError):
        return f"the puzzle's own code raised an exception:\n{lines.rstrip()}"
    traceback.print_exception(error)
    return f"the studio failed, and its terminal has the details:\n{lines.rstrip()}"
