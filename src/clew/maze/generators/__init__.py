"""The algorithms that carve a perfect maze, and the step that adds loops to one.

Each is the `carve` kernel of the file that its row in `clew.search.methods` names.
"""

from importlib import import_module

from clew.native.kernel import undispatched
from clew.search.methods import names_for

GENERATORS = {
    name: undispatched(import_module(f"{__name__}.{name}").carve) for name in names_for("maze")
}
