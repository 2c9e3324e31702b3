"""The arguments that a kernel's header can ask for. README.md lists them."""

import random
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate


@dataclass(frozen=True)
class Array:
    """Elements of one type, passed by address. `code` is the type's letter in the struct module."""

    code: str
    content: bytes

    def __len__(self) -> int:
        return len(self.content) // struct.calcsize(self.code)


@dataclass(frozen=True)
class Single:
    """A scalar of type float."""

    value: float


@dataclass(frozen=True)
class End:
    """The address just past an array or record."""

    target: "Array | Record"


@dataclass(frozen=True)
class Record:
    """Fields of 8 bytes each, passed by address. `sizes` is what Cyclecast must be told of them."""

    fields: tuple["Argument", ...]
    sizes: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Shaped:
    """A Fortran array that is passed by descriptor."""

    array: Array
    extents: tuple[int, ...]
    sizes: Mapping[str, int]


Argument = int | float | Single | Array | End | Record | Shaped


@dataclass(frozen=True)
class Element:
    """A type of element. Calling it gives an array of positive values in no order."""

    code: str

    def __call__(self, count: int) -> Array:
        period = 61  # Repeating a short pattern is quick.
        chance = random.Random(count)
        is_real = self.code in "fd"
        values = [chance.uniform(0.5, 1.5) if is_real else chance.randint(1, 100) for _ in range(period)]
        pattern = self.of(values).content
        return Array(self.code, (pattern * (count // period + 1))[: count * struct.calcsize(self.code)])

    def of(self, values: list[float] | list[int]) -> Array:
        return Array(self.code, struct.pack(f"<{len(values)}{self.code}", *values))


ELEMENTS = {
    name: Element(code)
    for name, code in {"f64": "d", "f32": "f", "i64": "q", "i32": "i", "i16": "h", "i8": "b"}.items()
}
INTEGER = ELEMENTS["i32"]


def outcomes(count: int, share: float, seed: int = 0) -> list[bool]:
    """Shuffled, with as nearly the given share true as the count allows."""
    shuffled = [index < round(share * count) for index in range(count)]
    random.Random(f"{count} {share} {seed}").shuffle(shuffled)
    return shuffled


def signs(element: Element, count: int, share: float, seed: int = 0) -> Array:
    return element.of([1 if holds else -1 for holds in outcomes(count, share, seed)])


def flags(element: Element, count: int, share: float) -> Array:
    return element.of([int(holds) for holds in outcomes(count, share)])


def peaks(element: Element, count: int, share: float) -> Array:
    return element.of([index + 1 if holds else 0 for index, holds in enumerate(outcomes(count, share))])


def marked(element: Element, count: int, position: int, mark: int = -1) -> Array:
    return element.of([mark if index == position - 1 else 1 for index in range(count)])


def ramp(element: Element, count: int, first: int = 0, step: int = 1) -> Array:
    return element.of([first + index * step for index in range(count)])


def indices(count: int, span: int, first: int = 0) -> Array:
    return INTEGER.of(random.Random(count).choices(range(first, first + span), k=count))


def starts(row_count: int, mean: int, first: int = 0) -> Array:
    """Where sparse rows start. Their lengths lie within half the mean of it, and have exactly that mean."""
    chance = random.Random(row_count)
    spreads = [chance.randint(0, mean // 2) for _ in range(row_count // 2)]
    lengths = [mean + sign * spread for spread in spreads for sign in (1, -1)] + [mean] * (row_count % 2)
    chance.shuffle(lengths)
    return INTEGER.of(list(accumulate(lengths, initial=first)))


def dominant(element: Element, order: int) -> Array:
    """A symmetric matrix that is positive definite."""
    return element.of([2 * order if row == column else 1 for row in range(order) for column in range(order)])


def rows(element: Element, count: int, length: int) -> Record:
    return Record(tuple(element(length) for _ in range(count)))


def vector(name: str, array: Array, width: int = 1) -> Record:
    """A std::vector as libstdc++ lays it out, each of whose items is `width` elements."""
    return Record((array, End(array), End(array)), {f"{name}.size": len(array) // width})


def vectors(name: str, element: Element, count: int, length: int) -> Record:
    inner = Record(tuple(part for _ in range(count) for part in vector(name, element(length)).fields))
    return Record((inner, End(inner), End(inner)), {f"{name}.size": count, f"{name}[0].size": length})


def shaped(name: str, array: Array, *extents: int) -> Shaped:
    return Shaped(array, extents, {f"{name}.size{axis}": extent for axis, extent in enumerate(extents, 1)})


def record(*fields: Argument) -> Record:
    sizes = {name: size for part in fields if isinstance(part, Record) for name, size in part.sizes.items()}
    return Record(fields, sizes)


FUNCTIONS: Mapping[str, Callable[..., object]] = {
    **ELEMENTS,
    "single": Single,
    "signs": signs,
    "flags": flags,
    "peaks": peaks,
    "marked": marked,
    "ramp": ramp,
    "indices": indices,
    "starts": starts,
    "dominant": dominant,
    "rows": rows,
    "vector": vector,
    "vectors": vectors,
    "shaped": shaped,
    "record": record,
}
