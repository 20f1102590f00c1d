"""Scenes, results and traces as Jupyter shows them."""

from clew.display import MimeBundle
from clew.draw import notebook
from clew.draw.web import html
from clew.scene import Scene
from clew.search.result import Result
from clew.search.trace import Trace


def render(value: object) -> MimeBundle:
    match value:
        case Scene():
            return notebook.bundle(value)
        case Result():
            return notebook.facts(value)
        case Trace():
            return {"text/html": html.framed(value)}
    raise TypeError(f"cannot show {value!r:.40}")
