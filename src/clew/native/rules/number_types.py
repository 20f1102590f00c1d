"""NumPy's narrow numbers, whose arithmetic wraps or rounds where Numba's does not."""

from dataclasses import dataclass

import numpy as np
from numba import types

EXACT = 2**53  # A float holds every integer up to this.
INT64 = range(-(2**63), 2**63)

CostType = type[np.int64] | type[np.float64]


class NeedsPython(Exception):
    """Compiled rules may be about to differ from Python's, so the search must begin again there."""


@dataclass
class Arithmetic:
    """What all the rules of one class have in common.

    A `uint8` makes a `uint8` of each plain integer that it meets, and that may be stored or passed
    anywhere. While every integer in the rules is within `integers`, it does not matter which are.
    """

    uses_numpy: bool
    integers: range = INT64

    def meet(self, kind: types.Type) -> None:
        """Note that a value of this type takes part in arithmetic, or loses its type."""
        for leaf in leaves_of(kind):
            if isinstance(leaf, types.Integer) and is_narrow(leaf):
                limits = np.iinfo(leaf.name)  # Beside a signed integer, a uint64 becomes a float.
                start, stop = max(limits.min, self.integers.start), self.integers.stop
                self.integers = range(start, min(limits.max + 1, EXACT, stop))


def leaves_of(*kinds: types.Type) -> set[types.Type]:
    """The types of the single values within these."""
    leaves = set()
    for kind in map(types.unliteral, kinds):
        if isinstance(kind, types.BaseTuple):
            leaves |= leaves_of(*kind)
        elif isinstance(kind, types.Array | types.List | types.Set):
            leaves |= leaves_of(kind.dtype)
        else:
            leaves |= leaves_of(kind.type) if isinstance(kind, types.Optional) else {kind}
    return leaves


def is_narrow(kind: types.Type) -> bool:
    """Whether it is a number that is neither Python's `int` nor its `float`."""
    return isinstance(kind, types.Number) and types.unliteral(kind) not in (
        types.int64,
        types.float64,
    )
