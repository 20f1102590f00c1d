"""Digests of values that are the same in every process: free of addresses and of sets' order."""

import hashlib
import inspect
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from enum import Enum
from functools import partial
from numbers import Number
from re import Pattern
from types import CodeType

import numpy as np

from clew.core.user_code import IsFollowed, attributes_of, function_in, is_users

# Checkpoints depend on these, and on how values are spelled below.
DEEPEST, DEEPEST_IN_MOVE = 12, 3  # Objects within objects.


def digest_of(value: object, has_code: IsFollowed = is_users) -> str:
    """A function's code counts if it `has_code`."""
    spelled = _CanonicalEncoder(attributes_of, has_code).spell(value, DEEPEST)
    return hashlib.sha256(_bytes(spelled)).hexdigest()[:16]


def checksums_of(
    levels: Iterable[Iterable[object]], depth: int = DEEPEST_IN_MOVE
) -> tuple[int, ...]:
    """A checksum for each list of moves."""
    spell = partial(_CanonicalEncoder(_public_attributes_of, is_users).spell, depth=depth)
    return tuple(zlib.crc32(_bytes(",".join(map(spell, moves)))) for moves in levels)


def _public_attributes_of(value: object) -> dict[str, object]:
    """A move may keep its hash, or some other cache, in a private one."""
    return {name: held for name, held in attributes_of(value).items() if name[0] != "_"}


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


class _CanonicalEncoder:
    def __init__(
        self, attributes: Callable[[object], dict[str, object]], has_code: IsFollowed
    ) -> None:
        self._attributes, self._has_code = attributes, has_code
        self._spelled: dict[tuple[int, int], tuple[object, str]] = {}

    def spell(self, value: object, depth: int) -> str:
        if isinstance(value, int | np.integer):  # Compiled rules make all of these plain.
            return hex(value)
        if value is None or isinstance(value, str | bytes | bytearray | range | Enum | Number):
            return str(value) if isinstance(value, np.generic) else repr(value)
        if depth < 0:
            return "..."
        if (key := (id(value), depth)) not in self._spelled:
            words = repr([*self._words(value, partial(self.spell, depth=depth - 1))])
            self._spelled[key] = value, hashlib.sha256(_bytes(words)).hexdigest()
        return self._spelled[key][1]

    def _words(self, value: object, spell: Callable[[object], str]) -> Iterator[str]:
        if isinstance(value, list | tuple):
            yield from map(spell, value)
        elif isinstance(value, np.ndarray | np.generic):
            is_raw = value.dtype.kind in "biuf"
            yield from map(spell, (value.shape, value.tobytes() if is_raw else value.tolist()))
        elif isinstance(value, Mapping):
            yield from sorted(spell(key) + spell(item) for key, item in value.items())
        elif isinstance(value, Set):
            yield from sorted(map(spell, value))
        elif isinstance(value, Pattern):
            yield from map(spell, (value.pattern, value.flags))
        elif isinstance(value, CodeType):
            yield from map(spell, (value.co_code, value.co_names, value.co_consts))
        elif function := function_in(value):
            bound = [getattr(value, name, None) for name in ("__self__", "args", "keywords")]
            code = function.__code__, function.__defaults__, function.__kwdefaults__
            yield from map(spell, [*bound, *(code if self._has_code(function) else ())])
        elif inspect.ismodule(value) or inspect.isclass(value):
            yield value.__name__
        elif inspect.isroutine(value):
            yield from (spell(getattr(value, name, None)) for name in ("__name__", "__self__"))
        else:
            yield from (type(value).__name__, spell(_recipe(value) or self._attributes(value)))


def _recipe(value: object) -> list[object]:
    """What a deque, a date or the like is made from, which its attributes do not show."""
    kind = type(value)
    if (kind.__reduce__, kind.__reduce_ex__) != (object.__reduce__, object.__reduce_ex__):
        with suppress(Exception):  # A file, for one, refuses.
            parts = value.__reduce_ex__(2)[1:]
            return [[*part] if isinstance(part, Iterator) else part for part in parts]
    return []
