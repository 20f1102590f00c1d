"""The fields of a request, each checked as it is taken, and the reply to it."""

import math
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

import numpy as np

from clew.core.errors import InputError
from clew.native.arrays import Numbers
from clew.player.wire_format import MALFORMED

Kind = TypeVar("Kind")


class Reply(NamedTuple):
    status: HTTPStatus
    content: bytes  # JSON in the wire format, or the words of a refusal.


class Request:
    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise InputError(MALFORMED)
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        """For a value that whatever takes it will check. An absent one is None."""
        return self._fields.get(name)

    def get(self, name: str, kind: type[Kind]) -> Kind:
        if not isinstance(value := self[name], kind):
            raise InputError(f"the request's {name} must be a {kind.__name__}, not {value!r:.40}")
        return value

    def optional(self, name: str, kind: type[Kind]) -> Kind | None:
        return None if self[name] is None else self.get(name, kind)

    def number(self, name: str) -> float:
        return self.get(name, int) if type(self[name]) is int else self.get(name, float)

    def table(self, name: str, *shape: int) -> Numbers:
        if (array := self.get(name, np.ndarray)).size != math.prod(shape):
            size = " x ".join(map(str, shape))
            raise InputError(f"the request's {name} has {array.size} cells, not {size}")
        return array.reshape(shape)
