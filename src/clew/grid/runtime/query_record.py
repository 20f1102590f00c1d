"""How a kernel that answers many queries reports each."""

UNANSWERED, UNREACHABLE = 0, -1  # In place of a block's number.


class QueryRecord:
    """A result in brief. Its path is `blocks[block][first:stop]`."""

    block: int
    first: int
    stop: int
    cost: float
    expanded: int
    generated: int
    seconds: float  # An equal share of the kernel call that answered it.
