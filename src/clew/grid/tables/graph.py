"""Who neighbours whom: the move tables in the form that kernels take."""

from typing import NamedTuple

from clew.native.arrays import Int16s, UInt8s


class Graph(NamedTuple):
    exits: UInt8s
    jumps: Int16s
    successors: UInt8s
    width: int  # Of the padded map.
    diagonal: bool
