"""A generated kernel while it is composed, and its expressions."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from dialects import (
    BYTE,
    INT,
    LONG,
    SHORT,
    Array,
    Dialect,
    Fortran,
    Layout,
    Type,
)

Choice = TypeVar("Choice")


@dataclass
class Draft:
    """The kernel being composed: its style, and what its statements have asked for so far."""

    chance: random.Random
    dialect: Dialect
    type: Type
    rank: int
    layout: Layout
    arrays: list[Array] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    repeats: bool = False  # Whether the nest being composed is in a time loop

    def pick(self, weights: Mapping[Choice, float]) -> Choice:
        return self.chance.choices(list(weights), list(weights.values()))[0]

    def happens(self, probability: float) -> bool:
        return self.chance.random() < probability

    def array(self, extents: Sequence[str], *, written: bool = False, fields: int = 0, data: str = "") -> Array:
        """A new array or, the more there are, one of the same sort. Inputs are never written."""
        sort = (tuple(extents), fields, written, data, self.type)
        alike = [one for one in self.arrays if (one.extents, one.fields, one.is_written, one.data, one.type) == sort]
        if alike and self.happens(0.3 + 0.2 * len(alike)):
            return self.chance.choice(alike)
        return self.new_array(extents, written=written, fields=fields, data=data)

    def new_array(self, extents: Sequence[str], *, written: bool, fields: int = 0, data: str = "") -> Array:
        fits_rows = len(extents) == 2 and not (fields or data or self.type.is_complex)
        layout = Layout.FLAT if self.layout is Layout.ROWS and not fits_rows else self.layout
        if layout is Layout.SHAPED and isinstance(self.dialect, Fortran) and (fields or self.type.is_complex):
            layout = Layout.FLAT
        name = f"{'out' if written else 'in'}{len(self.arrays)}"
        self.arrays.append(Array(name, self.type, tuple(extents), layout, fields, written, data))
        return self.arrays[-1]

    def index_array(self, length: str, data: str) -> Array:
        self.arrays.append(Array(f"index{len(self.arrays)}", INT, (length,), data=data))
        return self.arrays[-1]

    def literal(self) -> str:
        is_integer = not (self.type.is_real or self.type.is_complex)
        value = self.chance.randint(2, 9) if is_integer else self.chance.choice([0.1, 0.25, 0.5, 0.75, 1.5])
        return self.dialect.literal(value, self.type)

    def assign(self, target: str, value: str) -> str:
        return self.dialect.statement(f"{target} = {value}")

    def store(self, target: str, value: str) -> str:
        """In a time loop it adds, or the compiler could drop all steps but one."""
        return self.assign(target, f"{target} + {value}" if self.repeats else value)

    def expression(self, load: Callable[[], str], depth: int) -> str:
        if depth == 0:
            return load()
        real, integer = self.type.is_real, self.type in (INT, LONG, SHORT, BYTE)
        left = self.expression(load, depth - 1)

        def other() -> str:
            right = load()
            return "s" if right == left else right  # x - x would leave no work.

        kinds = {"sum": 6, "product": 2, "scaled": 4, "quotient": real, "builtin": real + 4 * integer, "helper": real}
        match self.pick(kinds):
            case "sum":
                return f"({left} {self.chance.choice('++-')} {self.expression(other, self.chance.randrange(depth))})"
            case "product":
                return f"{left} * {load()}"
            case "scaled":
                return f"({self.chance.choice(['s', self.literal()])} * {left} + {load()})"
            case "quotient":
                return f"{left} / {other()}"
            case "builtin":
                return self.builtin(left, other)
        return f"{self.helper()}({left}, {other()})"

    def builtin(self, left: str, load: Callable[[], str]) -> str:
        name = self.chance.choice(["abs", "sqrt", "min"] if self.type.is_real else ["and", "xor", "shift"])
        match name:
            case "abs":
                return self.dialect.builtin(name, self.type, left)
            case "shift":
                return self.dialect.builtin(name, self.type, left, str(self.chance.randint(1, 4)))
            case "sqrt":
                return f"{left} * {self.dialect.builtin(name, self.type, load())}"
            case "min":
                return f"({left} + {self.dialect.builtin(name, self.type, load(), 's')})"
        return self.dialect.builtin(name, self.type, left, load())

    def helper(self) -> str:
        name = f"blend{len(self.helpers)}"
        result = self.chance.choice(["x * y + x", "(x - y) * (x + y)", f"x / (y * y + {self.literal()})"])
        self.helpers += self.dialect.helper(name, self.type, result, may_inline=self.happens(0.5))
        return name
