"""The built-ins that must see kinds, and the primitives that the library is written with."""

import ctypes
import dataclasses
import functools
import itertools
import operator
import string
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np

from clew.compiler.translator import context
from clew.compiler.translator.assembly import HEADER
from clew.compiler.translator.attributes import Bound, Super
from clew.compiler.translator.calls import INTRINSICS, Calls
from clew.compiler.translator.classes import DICTS, MUTABLE, SETS, MixedTuple, fields_of, own_method
from clew.compiler.translator.errors import Mismatch, Unsupported
from clew.compiler.translator.flow import Label
from clew.compiler.translator.functions import is_spread
from clew.compiler.translator.image import WORD
from clew.compiler.translator.inference import LONGEST_STRUCT, members_of
from clew.compiler.translator.kinds import (
    CHAR,
    FLOAT,
    INT_OR_BOOL,
    NARROW,
    NONE,
    TRUE,
    Integer,
    Kind,
    Known,
    Own,
    Record,
    Span,
    Struct,
    Value,
    Vector,
    integer,
    is_flat,
    kinds_within,
    known,
)
from clew.compiler.translator.library import lists, primitives, records, strings, tools
from clew.compiler.translator.memory import FIRST_CAPACITY, Lazy
from clew.compiler.translator.packing import check_comparable

Intrinsic = TypeVar("Intrinsic", bound=Callable[..., Value])


def intrinsic(*functions: object) -> Callable[[Intrinsic], Intrinsic]:
    def register(method: Intrinsic) -> Intrinsic:
        INTRINSICS.update(dict.fromkeys(functions, method))
        return method

    return register


def _known(value: Value) -> object:
    if not isinstance(value.kind, Known):
        raise Unsupported("this argument must be a constant")
    return value.kind.value


class Intrinsics(Calls):
    def begin_pass(self) -> None:
        super().begin_pass()
        self.facts: set[object] = set()

    @intrinsic(len)
    def _len(self, value: Value) -> Value:
        if self.is_split(value):
            return self.split(value, self._len)
        if method := own_method(value.kind.cls, "__len__"):
            return self.call(method, value)
        if value.kind.cls is range:
            return self.call(lists.range_length, *self.parts(value))
        if value.kind.cls in (Lazy, lists.Stream):
            raise Mismatch("an iterator has no length")
        is_fixed = isinstance(value.kind, Struct) or value.kind is CHAR
        if is_fixed and (items := self.unrolled(value)) is not None:
            return known(len(items))
        return integer(self.span(value).words[1])

    @intrinsic(range)
    def _range(self, *arguments: Value) -> Value:
        if any(map(is_spread, arguments)):
            return self.call(lists.range_of, self.gathered(arguments))
        bounds = [self.plain(each) for each in arguments]
        bounds = [known(0), *bounds] if len(bounds) == 1 else bounds
        bounds = [*bounds, known(1)] if len(bounds) == 2 else bounds
        if len(bounds) != 3:
            raise Mismatch("range takes up to three arguments")
        self.fail_if(self.equal(bounds[2], known(0)), "a range's step is 0", ValueError)
        parts = [b if b.kind.cls is int else integer(self.word_of(b)) for b in bounds]
        return self.struct(parts, range)

    @intrinsic(slice)
    def _slice(self, first: Value, stop: Value | None = None, step: Value = NONE) -> Value:
        return self.struct([first, stop, step] if stop else [NONE, first, NONE], slice)

    @intrinsic(isinstance)
    def _isinstance(self, value: Value, classes: Value) -> Value:
        if self.is_split(value):
            return self.split(value, lambda each: self._isinstance(each, classes))
        wanted = cast(type, _known(classes))
        is_unsure = value.kind is INT_OR_BOOL and issubclass(bool, wanted) != issubclass(
            int, wanted
        )
        is_unsure |= value.kind.cls is MixedTuple and not issubclass(tuple, wanted)
        if is_unsure and not self.frame.is_library:
            raise Mismatch("this value's class is not kept")
        if isinstance(value.kind, Known) and self.frame.is_library:  # Python's number, for NumPy's.
            held = value.kind.value
            return known(isinstance(held.item() if isinstance(held, np.generic) else held, wanted))
        return known(issubclass(value.kind.cls, wanted))

    @intrinsic(type)
    def _type(self, value: Value) -> Value:
        if self.is_split(value):
            return self.split(value, self._type)
        if value.kind is INT_OR_BOOL or value.kind.cls is MixedTuple:
            raise Mismatch("this value's class is not kept")
        return known(value.kind.cls)

    @intrinsic(getattr)
    def _getattr(self, owner: Value, name: Value, default: Value | None = None) -> Value:
        if self.is_split(owner):
            return self.split(owner, lambda each: self._getattr(each, name, default))
        if isinstance(name.kind, Known) or (names := fields_of(owner.kind.cls)) is None:
            is_there = not default or self._hasattr(owner, name) == TRUE
            return self.attribute(owner, str(_known(name))) if is_there else default or NONE
        at = self.call(lists.place_of_field, known(tuple(names)), name)
        return self.item(self.struct(self.parts(owner)), at)

    @intrinsic(hasattr)
    def _hasattr(self, owner: Value, name: Value) -> Value:
        if self.is_split(owner):
            return self.split(owner, lambda each: self._hasattr(each, name))
        kind, text = owner.kind, str(_known(name))
        if isinstance(kind, Own):
            raise Unsupported(f"the problem is asked if it has {text}; give it one in __init__")
        holder = kind.value if isinstance(kind, Known) else kind.cls
        is_there = self.guards.read((id(holder), text, hasattr), lambda: hasattr(holder, text))
        return known(is_there or text in (fields_of(kind.cls) or ()))

    @intrinsic(super)
    def _super(self, cls: Value | None = None, receiver: Value | None = None) -> Value:
        if cls and receiver:
            return known(Super(cast(type, _known(cls)), receiver))
        scope = self.frame.scope
        while scope and scope.parent:
            scope = scope.parent
        assert scope
        code = scope.function.__code__
        cell = (scope.function.__closure__ or ())[code.co_freevars.index("__class__")]
        return known(
            Super(cell.cell_contents, self.resolved(self.variables[scope.number, scope.receiver]))
        )

    @intrinsic(functools.partial)
    def _partial(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        return known(Bound(function, arguments, keywords))

    @intrinsic(operator.itemgetter)
    def _itemgetter(self, *indices: Value) -> Value:
        return known(Bound(known(tools.items_at), [self.gathered(indices)]))

    @intrinsic(operator.attrgetter)
    def _attrgetter(self, *names: Value) -> Value:
        return known(Bound(known(tools.attributes), [self.gathered(names)]))

    @intrinsic(iter)
    def _iter(self, items: Value) -> Value:
        if self.is_split(items):
            return self.split(items, self._iter)
        return items if items.kind.cls is Lazy else self.call(lists.stream_of, items)

    @intrinsic(next)
    def _next(self, items: Value, default: Value | None = None) -> Value:
        def nothing() -> Value:
            self.iterate(items, lambda item: self.jump(end, item))
            return default or self.fail("an iterator is empty", StopIteration)

        if self.is_split(items):
            return self.split(items, lambda each: self._next(each, default))
        if items.kind.cls not in (Lazy, lists.Stream):
            raise Mismatch("next() is compiled only for an iterator that the rules make")
        self.reach(end := Label(), nothing)
        return self.place(end)

    @intrinsic(bool)
    def _bool(self, value: Value = NONE) -> Value:
        return self.truth(value)

    @intrinsic(ord)
    def _ord(self, text: Value) -> Value:
        return integer(self.lowered(self.unpacked(text, 1)[0]).word)

    @intrinsic(chr)
    def _chr(self, code: Value) -> Value:
        word = self.word_of(code)
        self.fail_if(self.test("ugt", word, 0x10FFFF), "there is no such character", ValueError)
        return Value(CHAR, (word,))

    @intrinsic(dataclasses.replace)
    def _replace(self, record: Value, /, **changes: Value) -> Value:
        return self.replaced(record, **changes)

    @intrinsic(dataclasses.astuple)
    def _astuple(self, record: Value) -> Value:
        def is_copied(kind: Kind) -> bool:
            return dataclasses.is_dataclass(kind.cls) or kind.cls in MUTABLE

        parts = [
            self._astuple(part) if dataclasses.is_dataclass(part.kind.cls) else part
            for part in self.parts(record)
        ]
        kinds = (self.inference.widened(part.kind) for part in parts)
        if any(is_copied(inner) for kind in kinds for inner in kinds_within(kind)):
            raise Unsupported("astuple() is compiled only for plain fields; write the tuple out")
        return self.struct(parts)

    @intrinsic(dataclasses.asdict)
    def _asdict(self, record: Value) -> Value:
        parts = self.parts(self._astuple(record))
        if any(dataclasses.is_dataclass(part.kind.cls) for part in self.parts(record)):
            raise Unsupported("asdict() is compiled only for plain fields; write the dict out")
        return self.dict_of(dict(zip(fields_of(record.kind.cls) or (), parts, strict=True)))

    @intrinsic(str.format)
    def _format(self, template: Value, /, *arguments: Value, **keywords: Value) -> Value:
        pieces, numbers = [], itertools.count()
        for text, name, spec, conversion in string.Formatter().parse(str(_known(template))):
            pieces.append(known(text))
            if name is None:
                continue
            is_named = name in keywords
            if conversion or "{" in str(spec) or not (is_named or name.isdigit() or not name):
                raise Unsupported("this template is not compiled; use an f-string")
            at = known(0 if is_named else int(name or next(numbers)))
            value = keywords[name] if is_named else self.item(self.gathered(arguments), at)
            pieces.append(self.call(format, value, known(spec)))
        return self.joined(pieces)

    def joined(self, texts: Sequence[Value]) -> Value:
        constants = [each.kind.value for each in texts if isinstance(each.kind, Known)]
        if len(constants) == len(texts):
            return known("".join(map(str, constants)))
        pieces = self.struct([self.recast(self.span(each), tuple) for each in texts])
        return self.call(strings.concatenated, pieces)

    # The library's primitives.

    @intrinsic(primitives.view)
    def _view(self, items: Value) -> Value:
        self.reads_set_in_order |= items.kind.cls in SETS and self.frame.is_checked
        return self.recast(self.span(items), tuple)

    @intrinsic(primitives.recast)
    def _recast(self, items: Value, cls: Value) -> Value:
        if self.is_split(items):
            return self.split(items, lambda each: self._recast(each, cls))
        if _known(cls) is np.ndarray:
            self.inference.meet_numpy()
        return self.recast(items, cast(type, _known(cls)))

    @intrinsic(primitives.plain_tuple)
    def _plain_tuple(self, items: Value) -> Value:
        if self.is_split(items):
            return self.split(items, self._plain_tuple)
        return (
            self.struct(self.parts(items)) if self.is_struct(items) else self.recast(items, tuple)
        )

    @intrinsic(primitives.blank)
    def _blank(self, count: Value, *like: Value) -> Value:
        item = self.inference.common(map(self.item_kind, like))
        word = self.word_of(count)
        self.fail_if(self.test("ugt", word, 2**40), "one call of the rules needs too much memory")
        return Value(Span(item), (self.allocate(self.op("mul", word, item.size)), word))

    @intrinsic(primitives.adopt)
    def _adopt(self, items: Value) -> Value:
        return self.adopted(self.span(items), Vector(self.inference.cell_at(self.site)))

    @intrinsic(primitives.copy_to)
    def _copy_to(self, target: Value, at: Value, source: Value) -> Value:
        if self.is_split(target):
            return self.split(target, lambda each: self._copy_to(each, at, source))
        source = self.span(source)
        if target.kind.cls is not tuple:
            self.inference.admit(self.changing(target).cell, cast(Span, source.kind).item)
        span = self.span(target)
        self.copy_items(source, cast(Span, span.kind).item, self.address_in(span, self.word_of(at)))
        return NONE

    @intrinsic(primitives.resize)
    def _resize(self, items: Value, count: Value) -> Value:
        if self.is_split(items):
            return self.split(items, lambda each: self._resize(each, count))
        kind, word = self.changing(items), self.word_of(count)
        kind.cell.root.has_grown = True

        def grow() -> None:
            capacity = self.op("add", self.op("mul", word, 2), FIRST_CAPACITY)
            address, old = self.allocate(self.op("mul", capacity, kind.item.size)), self.span(items)
            self.move(address, old.word, self.op("mul", old.words[1], kind.item.size))
            self.store_word(items.word, 0, address, HEADER)
            self.store_word(items.word, 2, capacity, HEADER)

        self.when(
            self.unlikely(self.test("sgt", word, self.load_word(items.word, 2, HEADER))), grow
        )
        self.store_word(items.word, 1, word, HEADER)
        return NONE

    @intrinsic(primitives.shorten)
    def _shorten(self, items: Value, count: Value) -> Value:
        if self.is_split(items):
            return self.split(items, lambda each: self._shorten(each, count))
        self.changing(items)
        self.store_word(items.word, 1, self.word_of(count), HEADER)
        return NONE

    @intrinsic(primitives.note_order)
    def _note_order(self, items: Value) -> Value:
        self.reads_set_in_order |= any(each.cls in SETS for each in members_of(items.kind))
        return NONE

    @intrinsic(primitives.drop_first)
    def _drop_first(self, items: Value) -> Value:
        if self.is_split(items):
            return self.split(items, self._drop_first)
        for at, step in enumerate((WORD * self.changing(items).item.size, -1, -1)):
            word = self.op("add", self.load_word(items.word, at, HEADER), step)
            self.store_word(items.word, at, word, HEADER)
        return NONE

    @intrinsic(primitives.tabulate)
    def _tabulate(self, count: Value, function: Value) -> Value:
        size = count.kind.value if isinstance(count.kind, Known) else None
        if not isinstance(size, int) or size > 2 * LONGEST_STRUCT:
            return self.call(lists.tabulated, count, function)
        return self.struct([self.apply(function, [known(at)], {}) for at in range(size)])

    @intrinsic(primitives.part)
    def _part(self, table: Value, at: Value) -> Value:
        return self.split(table, lambda each: self.part(each, cast(int, _known(at))))

    @intrinsic(primitives.assemble)
    def _assemble(self, cls: Value, *parts: Value) -> Value:
        if _known(cls) in DICTS and parts[-1].kind.cls is not type(None):
            return self.struct(parts, cast(type, _known(cls)))
        return self.struct([*map(self.lowered, parts)], cast(type, _known(cls)))

    @intrinsic(primitives.is_character)
    def _is_character(self, value: Value) -> Value:
        return known(self.inference.widened(value.kind) is CHAR)

    @intrinsic(primitives.is_constant)
    def _is_constant_dict(self, table: Value) -> Value:
        return self.split(
            table, lambda each: known(not isinstance(self.part(each, 0).kind, Vector))
        )

    @intrinsic(primitives.is_narrow)
    def _is_narrow(self, value: Value) -> Value:
        return known(isinstance(value.kind, Integer) and value.kind.is_narrow)

    @intrinsic(primitives.has_numpy)
    def _has_numpy(self) -> Value:
        return known(self.inference.has_numpy)

    @intrinsic(primitives.holds_sets)
    def _holds_sets(self, value: Value) -> Value:
        kinds = kinds_within(self.inference.widened(value.kind))
        return known(any(kind.cls in SETS for kind in kinds))

    @intrinsic(primitives.note_copied_view)
    def _note_copied_view(self) -> Value:
        self.inference.has_widened |= not self.inference.copies_views
        self.inference.copies_views = True
        self.put(context.HAS_COPIED_VIEW, 1)
        return NONE

    @intrinsic(primitives.is_small)
    def _is_small(self, value: Value) -> Value:
        kind = self.inference.widened(value.kind)
        return known(is_flat(kind) and kind.size <= 4)

    @intrinsic(primitives.give_up)
    def _give_up(self, reason: Value) -> Value:
        self.fail(str(_known(reason)))

    @intrinsic(primitives.less)
    def _less(self, one: Value, other: Value) -> Value:
        return self.less(one, other)

    @intrinsic(primitives.mixed)
    def _mixed(self, so_far: Value, value: Value) -> Value:
        return self.mixed(so_far, value)

    @intrinsic(primitives.dense_position)
    def _dense_position(self, table: Value, key: Value) -> Value:
        return self.dense_position(table, key)

    @intrinsic(primitives.plain)
    def _plain(self, value: Value) -> Value:
        return self.plain(value)

    @intrinsic(primitives.to_float)
    def _to_float(self, number: Value) -> Value:
        return self.as_float(self.double(number))

    @intrinsic(primitives.to_int)
    def _to_int(self, number: Value) -> Value:
        def whole(each: Value) -> Value:
            if self.inference.widened(each.kind) is not FLOAT:
                return integer(self.word_of(each))
            return integer(
                self.external("llvm.fptosi.sat.i64.f64", "i64", f"double {self.double(each)}")
            )

        return self.split(number, whole)

    @intrinsic(primitives.to_narrow)
    def _to_narrow(self, number: Value, cls: Value) -> Value:
        self.inference.meet_numpy()
        return self.narrowed(number, NARROW[cast(type, _known(cls))])

    @intrinsic(primitives.c_function)
    def _c_function(self, name: Value, *numbers: Value) -> Value:
        """LLVM would take a square root for a power of 0.5, which may round otherwise."""
        function = str(_known(name))
        result = self.external(function, "double", *(f"double {self.double(n)}" for n in numbers))
        if function == "pow":
            self.block.lines[-1] += " nobuiltin"
        return self.real(result)

    @intrinsic(primitives.count_bits)
    def _count_bits(self, name: Value, number: Value) -> Value:
        flag = [] if _known(name) == "ctpop" else ["i1 false"]
        return integer(
            self.external(f"llvm.{_known(name)}.i64", "i64", f"i64 {self.word_of(number)}", *flag)
        )

    @intrinsic(primitives.narrow_lanes)
    def _narrow_lanes(self, target: Value, source: Value, count: Value) -> Value:
        return self.narrow_lanes(target, source, count)

    @intrinsic(primitives.widen_lanes)
    def _widen_lanes(self, target: Value, source: Value, count: Value) -> Value:
        return self.widen_lanes(target, source, count)

    # What the search loops and their adapters are written with.

    @intrinsic(records.nth)
    def _nth(self, cls: Value, address: Value, index: Value | None = None) -> Value:
        record = cast(type[ctypes.Structure], _known(cls))
        offset = self.op("mul", self.word_of(index), ctypes.sizeof(record)) if index else 0
        return Value(Record(record), (self.op("add", self.word_of(address), offset),))

    @intrinsic(primitives.opaque)
    def _opaque(self, number: Value) -> Value:
        return integer(
            self.emit(f'call i64 asm "", "=r,0"(i64 {self.word_of(number)}) memory(none)')
        )

    @intrinsic(primitives.bits_of)
    def _bits_of(self, number: Value) -> Value:
        return integer(self.lowered(number).word)

    @intrinsic(primitives.is_exactly)
    def _is_exactly(self, value: Value, cls: Value) -> Value:
        return known(value.kind.cls is _known(cls))

    @intrinsic(primitives.note)
    def _note(self, fact: Value) -> Value:
        self.facts.add(_known(fact))
        return NONE

    @intrinsic(primitives.is_noted)
    def _is_noted(self, fact: Value) -> Value:
        return known(_known(fact) in self.facts)

    @intrinsic(primitives.prefetch)
    def _prefetch(self, address: Value) -> Value:
        pointer = self.pointer(address.word, 0)
        self.external("llvm.prefetch.p0", "void", f"ptr {pointer}", "i32 0", "i32 3", "i32 1")
        return NONE

    @intrinsic(primitives.the_problem)
    def _the_problem(self) -> Value:
        return Value(Own(type(self.subject.problem)))

    @intrinsic(primitives.given)
    def _given(self, name: Value) -> Value:
        return self.read_field(str(_known(name)))

    @intrinsic(primitives.allocate)
    def _allocate(self, size: Value) -> Value:
        return integer(self.allocate(self.op("add", self.op("lshr", self.word_of(size), 3), 1)))

    @intrinsic(primitives.stored_as)
    def _stored_as(self, role: Value, value: Value, is_compared: Value) -> Value:
        value = self.storable(value)
        if any(kind.cls is lists.Stream for kind in kinds_within(value.kind)):
            raise Unsupported("a state or a move holds an iterator; make a tuple of it")
        if _known(is_compared):
            check_comparable(self.inference.widened(value.kind))
        kind = self.inference.learn(_known(role), value.kind)
        if _known(is_compared):
            check_comparable(kind)
        return self.convert(value, kind)

    @intrinsic(primitives.most_bytes)
    def _most_bytes_of(self, value: Value) -> Value:
        return self.most_bytes(value)

    @intrinsic(primitives.pack)
    def _pack_value(self, value: Value, address: Value) -> Value:
        return self.pack(value, address)

    @intrinsic(primitives.unpack)
    def _unpack_value(self, role: Value, address: Value) -> Value:
        return self.unpack(self.inference.learned(_known(role)), address)
