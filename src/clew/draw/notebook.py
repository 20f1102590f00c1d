"""A scene as Jupyter shows it."""

import base64
from io import BytesIO

from clew.draw import blocks, layout, png, svg
from clew.draw.figures import check
from clew.scene import Scene

SIDE = 520  # Pixels.
LARGEST_CELL = 44
MOST_VECTOR_CELLS = 5000  # A notebook stores what it shows, and pixels take bounded room.


def bundle(scene: Scene) -> dict[str, str]:
    """What a `_repr_mimebundle_` method returns."""
    check(scene)
    cell = min(SIDE / max(scene.rows, scene.cols), LARGEST_CELL)
    page = blocks.page(blocks.board(scene, layout.whole(cell) if cell > 2 else cell), 14)
    if scene.rows * scene.cols <= MOST_VECTOR_CELLS:
        return {"image/svg+xml": svg.document(page)}
    png.store(page, stored := BytesIO())
    return {"image/png": base64.b64encode(stored.getvalue()).decode()}
