"""What a translation took as constant, so that a later search can see if it still is."""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain

import numpy as np

from clew.compiler.translator.classes import MUTABLE, fields_of, is_unfrozen, parts_of

_ATOMS = frozenset({int, str, float, bool, type(None)})


class Guards:
    def __init__(self) -> None:
        self._readings: dict[Hashable, tuple[Callable[[], object], object]] = {}
        self._contents: dict[int, tuple[object, list[object]]] = {}
        self.owners: dict[int, object] = {}  # The objects whose attributes were read.

    def read(self, place: Hashable, reader: Callable[[], object]) -> object:
        """The value in some place, which from now on must stay as it is, with all that it holds."""
        if place not in self._readings:
            self._readings[place] = reader, (value := reader())
            for container in containers_in(value):
                self._contents[id(container)] = container, _contents(container)
        return self._readings[place][1]

    def attribute(self, owner: object, name: str) -> object:
        self.owners[id(owner)] = owner
        return self.read((id(owner), name), lambda: getattr(owner, name))

    def is_constant(self, container: object) -> bool:
        return id(container) in self._contents

    def arrays(self) -> list[object]:
        return [each for each, _ in self._contents.values() if isinstance(each, np.ndarray)]

    def hold(self) -> bool:
        with suppress(AttributeError, LookupError, ValueError):  # Something has been deleted.
            return all(is_same(read(), old) for read, old in self._readings.values()) and all(
                _holds_same(*each) for each in self._contents.values()
            )
        return False


def is_same(one: object, other: object) -> bool:
    """A method is bound anew each time that it is read."""
    is_alike = type(one) is type(other) and (type(one) in (int, str) or hasattr(one, "__self__"))
    return one is other or (is_alike and one == other)


def _holds_same(container: object, old: list[object]) -> bool:
    now = _contents(container)
    if isinstance(container, np.ndarray):
        return now == old
    return len(now) == len(old) and all(map(operator.is_, now, old))


def _contents(container: object) -> list[object]:
    if isinstance(container, np.ndarray):
        return [container.dtype, container.shape, container.tobytes()]
    if not isinstance(container, MUTABLE):
        return [*parts_of(container)]
    return [*container, *(container.values() if isinstance(container, Mapping) else ())]


def containers_in(value: object) -> Iterator[object]:
    """All within a value that can be changed in place, each once."""
    seen, level = set[int](), [value]
    while level:
        inner: list[Iterable[object]] = []
        for each in level:
            if isinstance(each, tuple | frozenset):
                inner.append(each)
            elif isinstance(each, MUTABLE) or is_unfrozen(type(each)):
                if id(each) not in seen:
                    seen.add(id(each))
                    yield each
                    inner += [] if isinstance(each, np.ndarray) else [_contents(each)]
            elif fields_of(type(each)):
                inner.append(parts_of(each))
        level = [part for part in chain.from_iterable(inner) if type(part) not in _ATOMS]
