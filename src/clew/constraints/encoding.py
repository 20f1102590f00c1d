"""Writing rules in the solver's terms. Variables are numbers here, and so are their values."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import numpy as np

from clew.constraints.cdcl.formula import FUNCTION, SUM, SUM_EXCEPT, TABLE, Rules
from clew.native.arrays import Int32s, Ints

LARGEST_SUM = 2**60  # Of a sum's weights at their largest, so that no slack overflows.


class Encoding:
    def __init__(self) -> None:
        self.firsts = [0]
        self._clauses: list[int] = []
        self._rivals: list[int] = []
        self._runs: list[int] = []  # Four numbers for each: an atom, a start, an end and a shift.
        self._groups: list[Sequence[int]] = []
        self._propagators: list[tuple[int, ...]] = []
        self._terms: list[tuple[int, int]] = []
        self._data: list[int] = []
        self._tables: dict[tuple[bytes, tuple[int, ...]], tuple[int, list[int]]] = {}

    def variable(self, size: int) -> int:
        """A new variable, which has exactly one of so many values."""
        first = self.firsts[-1]
        self.firsts.append(first + size)
        self.clause(range(2 * first, 2 * (first + size), 2))
        return len(self.firsts) - 2

    def flag(self) -> int:
        """A new atom, which may be true or false."""
        self.firsts.append(self.firsts[-1] + 1)
        return self.firsts[-2]

    def atoms(self, variable: int) -> range:
        return range(self.firsts[variable], self.firsts[variable + 1])

    def clause(self, literals: Sequence[int]) -> None:
        """At least one of these different literals is true."""
        self._clauses.append(len(literals))
        self._clauses += literals

    def at_most_one(self, atoms: Sequence[int]) -> None:
        self._groups.append(atoms)

    def differs_from(self, variable: int, others: Iterable[int]) -> None:
        """A variable's value is ruled out in these, which have the same list of values."""
        start = len(self._rivals)
        self._rivals += map(self.firsts.__getitem__, others)
        for shift, atom in enumerate(self.atoms(variable)):
            self._runs += atom, start, len(self._rivals), shift

    def sum_between(
        self, scope: Sequence[int], weights: Sequence[Sequence[int]], low: int, high: int
    ) -> None:
        """Each variable adds the weight of its value."""
        self._add(SUM, scope, self._stored(weights), low, high)

    def sum_except(
        self, scope: Sequence[int], weights: Sequence[Sequence[int]], total: int
    ) -> None:
        self._add(SUM_EXCEPT, scope, self._stored(weights), total)

    def table(self, scope: Sequence[int], allowed: bytes) -> None:
        """`allowed` has a flag for each combination of values, in the order of `product`."""
        shape = tuple([len(self.atoms(variable)) for variable in scope])
        if (allowed, shape) not in self._tables:
            rows = np.flatnonzero(np.frombuffer(allowed, np.uint8))
            words, stride, supports = -(-len(rows) // 64), len(allowed), []
            for size in shape:
                stride //= size
                bits = np.zeros((size, 64 * words), np.bool_)
                bits[rows // stride % size, np.arange(len(rows))] = True
                supports.append(np.packbits(bits, axis=1).view(np.int64).T.ravel().tolist())
            self._tables[allowed, shape] = words, self._stored(supports)
        words, starts = self._tables[allowed, shape]
        self._add(TABLE, scope, starts, words=words)

    def function(self, scope: Sequence[int]) -> None:
        """A rule that the solver asks about once all but one of these have values."""
        self._add(FUNCTION, scope, [0] * len(scope))

    def _stored(self, parts: Sequence[Sequence[int]]) -> list[int]:
        starts = [*accumulate(map(len, parts), initial=len(self._data))]
        self._data += chain.from_iterable(parts)
        return starts[:-1]

    def _add(
        self,
        kind: int,
        scope: Sequence[int],
        starts: list[int],
        low: int = 0,
        high: int = 0,
        words: int = 0,
    ) -> None:
        first = len(self._terms)
        self._terms += zip(scope, starts, strict=True)
        self._propagators.append((kind, first, len(self._terms), low, high, words))

    def rules(self) -> Rules:
        firsts = np.array(self.firsts, np.int32)
        members = np.fromiter(chain.from_iterable(self._groups), np.int32)
        sizes = np.fromiter(map(len, self._groups), np.int32)
        ends = np.repeat(len(self._rivals) + np.cumsum(sizes), sizes)
        of_groups = np.stack([members, ends - np.repeat(sizes, sizes), ends, 0 * ends], 1)
        runs = np.concatenate([np.array(self._runs, np.int64).reshape(-1, 4), of_groups])
        first_runs, by_atom = _grouped(runs[:, 0], self.firsts[-1])
        propagators = np.array(self._propagators, np.int64).reshape(-1, 6)
        terms = np.array(self._terms, np.int64).reshape(-1, 2)
        first_wakes, by_variable = _grouped(terms[:, 0], len(firsts) - 1)
        numbers = np.arange(len(propagators), dtype=np.int32)
        return Rules(
            firsts=firsts,
            owners=np.repeat(np.arange(len(firsts) - 1, dtype=np.int32), np.diff(firsts)),
            first_runs=first_runs,
            runs=np.ascontiguousarray(runs[by_atom, 1:], np.int32),
            rivals=np.concatenate([np.array(self._rivals, np.int32), members]),
            clauses=np.array(self._clauses, np.int32),
            propagators=propagators,
            terms=terms,
            data=np.array(self._data, np.int64),
            first_wakes=first_wakes,
            wakes=np.repeat(numbers, propagators[:, 2] - propagators[:, 1])[by_variable],
        )


def _grouped(keys: Ints, count: int) -> tuple[Int32s, Ints]:
    """The order that sorts some keys, and before it, where each key's items then begin."""
    firsts = np.zeros(count + 1, np.int32)
    firsts[1:] = np.cumsum(np.bincount(keys, minlength=count))
    return firsts, np.argsort(keys, kind="stable")
