"""Scenes and results as Jupyter shows them."""

import base64
from html import escape
from io import BytesIO

from clew.core.messages import counted
from clew.core.motion import motion_of
from clew.core.result import Result
from clew.core.scene import Scene
from clew.draw.backends import png, svg
from clew.draw.compose import boxes, layout
from clew.draw.compose.figures import check
from clew.search.tracer import label_of

SIDE = 520  # Pixels.
LARGEST_CELL = 44
MOST_MOVES = 60
MOST_VECTOR_CELLS = 5000  # A notebook stores what it shows, and pixels take bounded room.


def bundle(scene: Scene) -> dict[str, str]:
    """What a `_repr_mimebundle_` method returns."""
    check(scene)
    cell = min(SIDE / max(scene.rows, scene.cols), LARGEST_CELL)
    page = boxes.page(boxes.board(scene, layout.whole(cell) if cell > 2 else cell), 14)
    if scene.rows * scene.cols <= MOST_VECTOR_CELLS:
        return {"image/svg+xml": svg.document(page)}
    png.store(page, stored := BytesIO())
    return {"image/png": base64.b64encode(stored.getvalue()).decode()}


def facts(result: Result) -> dict[str, str]:
    """A result as a table. It does not hold its board, which `board.scene(result)` draws."""
    rows = {"status": str(result.status)}
    if (moves := result.moves) is not None:
        first = [label_of(move) for move in moves[:MOST_MOVES]] + ["…"] * (len(moves) > MOST_MOVES)
        rows["cost"] = str(result.cost).removesuffix(".0")
        rows[counted(len(moves), "move")] = ", ".join(first)
    if motion := motion_of(result):
        rows["plan"] = motion.verdict + f", makespan {motion.ticks:,}" * bool(result)
    rows |= {"expanded": f"{result.stats.expanded:,}", "seconds": f"{result.stats.seconds:.3g}"}
    cells = (
        f'<tr><th>{name}</th><td style="text-align: left">{escape(value)}</td></tr>'
        for name, value in rows.items()
    )
    return {"text/html": f"<table>{''.join(cells)}</table>"}
