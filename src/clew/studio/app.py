"""The routes: the page's files, and a handler for each request."""

import asyncio
import traceback
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from starlette import requests
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from clew.draw.web import html, parcel
from clew.errors import InputError, Stopped
from clew.studio import maps, opening, puzzles, runs, sudokus
from clew.studio.desk import Desk, Gone
from clew.studio.guard import HEADERS, Guard
from clew.studio.jobs import Job
from clew.studio.request import Request
from clew.user_code import is_library, users_frames

MOST_REQUEST_BYTES = 160 * 2**20  # The largest map fits, with a cost for each cell.
MOST_JOBS = 8
MEDIA = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def _setup(desk: Desk, request: Request) -> dict[str, Any]:
    """What was opened, and all that the page offers before it has asked anything else."""
    source = desk.source
    return {
        "launch": desk.launch,
        "sourceView": source and source.view,
        "uploadBytes": opening.MOST_UPLOAD_BYTES,
        "mazes": maps.OFFER,
        "sudokus": sudokus.OFFER,
        "puzzles": puzzles.OFFER | {"own": source.name if source and desk.own_puzzle else None},
    }


HANDLERS: dict[str, Callable[[Desk, Request], Any]] = {
    "setup": _setup,
    "source": lambda desk, request: desk.source and desk.source.told(),
    "open": opening.upload,
    "map-choices": maps.choices,
    "map-route": maps.route,
    "map-save": maps.save,
    "map-step": maps.step,
    "map-watch": maps.watch,
    "maze-generate": maps.generate,
    "maze-thicken": maps.thicken,
    "puzzle-position": puzzles.position,
    "puzzle-solve": puzzles.solve,
    "puzzle-watch": puzzles.watch,
    "sudoku-blank": sudokus.blank,
    "sudoku-check": sudokus.check,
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
                return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, refusal)
            try:
                async with turns:
                    answered = await _worked(request, partial(handler, desk))
            except Exception as error:
                return _refusal(*_explained(error))
            return Response(answered, HTTPStatus.OK, HEADERS, "application/octet-stream")

        return Route(f"/api/{name}", answer, methods=["POST"])

    page = Path(__file__).with_name("page")
    routes = [_serving("/", page / "index.html")]
    for folder in (page, html.PLAYER):
        routes += [_serving(f"/{folder.name}/{file.name}", file) for file in folder.iterdir()]
    routes += [answering(name, handler) for name, handler in HANDLERS.items()]
    return Guard(Starlette(routes=routes))


def _serving(address: str, file: Path) -> Route:
    async def serve(request: requests.Request) -> Response:
        content = html.with_imports(file) if file.suffix == ".css" else file.read_bytes()
        return Response(content, HTTPStatus.OK, HEADERS, MEDIA.get(file.suffix))

    return Route(address, serve)


async def _worked(request: requests.Request, handle: Callable[[Request], Any]) -> bytes:
    """The page cancels a job by hanging up."""
    body = await request.body()
    hang_up = asyncio.ensure_future(request.receive())
    try:
        return await Job(lambda: parcel.pack(handle(Request(parcel.unpack(body))))).answer(hang_up)
    finally:
        hang_up.cancel()


def _refusal(status: HTTPStatus, message: str) -> Response:
    return PlainTextResponse(message.encode(errors="replace"), status, HEADERS)


def _explained(error: Exception) -> tuple[HTTPStatus, str]:
    """With no part of a traceback in the user's code, the fault is the studio's."""
    match error:
        case InputError():
            return HTTPStatus.BAD_REQUEST, str(error)
        case requests.ClientDisconnect():
            return HTTPStatus.BAD_REQUEST, "the request was cut short"
        case Gone():
            return HTTPStatus.GONE, str(error)
        case Stopped():
            return HTTPStatus.UNPROCESSABLE_ENTITY, str(error)
        case MemoryError():
            return HTTPStatus.UNPROCESSABLE_ENTITY, "out of memory"
    theirs = [frame for frame in users_frames(error) if not is_library(frame.filename)]
    lines = [*traceback.format_list(theirs[-5:]), *traceback.format_exception_only(error)]
    details = "".join(lines).rstrip()
    if theirs or isinstance(error, SyntaxError):
        lead = "the puzzle's own code raised an exception"
        return HTTPStatus.UNPROCESSABLE_ENTITY, f"{lead}:\n{details}"
    traceback.print_exception(error)
    lead = "the studio failed, and its terminal has the details"
    return HTTPStatus.INTERNAL_SERVER_ERROR, f"{lead}:\n{details}"
