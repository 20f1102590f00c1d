"""The algorithms that carve a perfect maze, and the step that adds loops to one.

Each is the `carve` kernel of the file that its row in `clew.core.methods` names.
"""

from importlib import import_module

from clew.core.methods import names_for
from clew.native.kernel import direct_call

GENERATORS = {
    name: direct_call(import_module(f"{__name__}.{name}").carve) for name in names_for("maze")
}
