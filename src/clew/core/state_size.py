"""A rough measure of the memory that states take."""

import gc
import sys
from types import FunctionType, ModuleType

LEVELS = 4  # Of nesting. A state may link to all those before it, which are not its own weight.


class SizeEstimator:
    """What a state shares with those weighed before it weighs nothing."""

    def __init__(self) -> None:
        self._weighed: dict[int, object] = {}  # Kept alive, so that no id is used again.

    def bytes_in(self, state: object) -> int:
        total, level = 0, [state]
        for _ in range(LEVELS):
            parts = {
                id(part): part
                for part in level
                if id(part) not in self._weighed
                and not isinstance(part, type | FunctionType | ModuleType)
            }
            self._weighed |= parts
            total += sum(map(sys.getsizeof, parts.values()))
            level = gc.get_referents(*parts.values())
        return total
