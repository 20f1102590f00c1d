"""Scenes, results and traces as Jupyter shows them."""

from clew.core.display import MimeBundle
from clew.core.motion import motion_of
from clew.core.result import Result
from clew.core.scene import Scene
from clew.core.trace.trace import Trace
from clew.draw.backends import notebook
from clew.player import standalone_page


def render(value: object) -> MimeBundle:
    match value:
        case Scene():
            return notebook.bundle(value)
        case Result() if motion := motion_of(value):
            player = standalone_page.iframe_of_motion(motion)
            return {"text/html": notebook.facts(value)["text/html"] + player}
        case Result():
            return notebook.facts(value)
        case Trace():
            return {"text/html": standalone_page.iframe_of(value)}
    raise TypeError(f"cannot show {value!r:.40}")
