"""How C, C++ and Fortran spell the parts of a generated kernel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class Type:
    c: str
    fortran: str
    data: str  # Its name in data.py
    is_real: bool = False
    is_complex: bool = False


DOUBLE = Type("double", "real(8)", "f64", is_real=True)
FLOAT = Type("float", "real", "f32", is_real=True)
COMPLEX = Type("double _Complex", "complex(8)", "f64", is_complex=True)
INT = Type("int", "integer", "i32")
LONG = Type("long", "integer(8)", "i64")
SHORT = Type("short", "integer(2)", "i16")
BYTE = Type("unsigned char", "integer(1)", "i8")


class Layout(Enum):
    FLAT = "a pointer and index arithmetic"
    SHAPED = "a variable-length array in C, an assumed shape in Fortran"
    ROWS = "a pointer to each row"
    VECTOR = "a std::vector"


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    extents: tuple[str, ...]  # The fastest first
    layout: Layout = Layout.FLAT
    fields: int = 0  # Of the struct that each element is
    is_written: bool = False
    data: str = ""  # Where ordinary values will not do

    def argument(self) -> str:
        if self.layout is Layout.ROWS:
            return f"rows({self.type.data}, {self.extents[1]}, {self.extents[0]})"
        width = max(self.fields, 1) * (2 if self.type.is_complex else 1)
        factors = [*self.extents, str(width)] if width > 1 else self.extents
        values = self.data or f"{self.type.data}({' * '.join(factors)})"
        return f'vector("{self.name}", {values}, {width})' if self.layout is Layout.VECTOR else values


@dataclass(frozen=True)
class Range:
    """From `first` up to but without `end`, counted from 0 in every language."""

    counter: str
    first: str
    end: str
    step: str = "1"
    downward: bool = False


def plus(expression: str, offset: int) -> str:
    head, _, tail = expression.rpartition(" ")
    if expression.isdigit():
        return str(int(expression) + offset)
    if tail.isdigit() and head.endswith((" +", " -")):
        expression, offset = head[:-2], offset + int(head[-1] + tail)
    return f"{expression} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else expression


def grouped(expression: str) -> str:
    return expression if expression.isidentifier() or expression.isdigit() else f"({expression})"


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class Dialect(ABC):
    ending: str
    comment: str
    base: int  # The value of a counter at an array's first element

    def argument(self, array: Array) -> str:
        return array.argument()

    @abstractmethod
    def element(self, array: Array, indices: Sequence[str], field: int = 0) -> str: ...

    @abstractmethod
    def literal(self, value: float, type_: Type) -> str: ...

    @abstractmethod
    def builtin(self, name: str, type_: Type, *arguments: str) -> str:
        """One of abs, sqrt, min, and, xor and shift."""

    @abstractmethod
    def statement(self, text: str) -> str: ...

    @abstractmethod
    def loop(self, span: Range, body: Sequence[str], note: str = "") -> list[str]: ...

    @abstractmethod
    def branch(self, condition: str, note: str, then: Sequence[str], otherwise: Sequence[str] = ()) -> list[str]: ...

    @abstractmethod
    def helper(self, name: str, type_: Type, result: str, may_inline: bool) -> list[str]:
        """A function of x and y."""

    @abstractmethod
    def unit(self, outline: "Outline") -> list[str]: ...

    def noted(self, line: str, note: str) -> str:
        return f"{line} {self.comment} {note}" if note else line


@dataclass(frozen=True)
class Outline:
    """A kernel, with its statements already spelled. It returns the sum `total`, and may use a scalar `s`."""

    name: str
    type: Type
    sizes: Sequence[str]
    arrays: Sequence[Array]
    counters: Sequence[str]
    sums: Sequence[str]
    helpers: Sequence[str]
    body: Sequence[str]

    @property
    def scalar_type(self) -> Type:
        return DOUBLE if self.type.is_complex else self.type


@dataclass
class C(Dialect):
    index_type: str
    restrict: str
    ending: str = ".c"
    comment = "//"
    base = 0

    def element(self, array: Array, indices: Sequence[str], field: int = 0) -> str:
        if array.layout in (Layout.SHAPED, Layout.ROWS):
            subscripts = "".join(f"[{index}]" for index in reversed(indices))
        else:
            flat = indices[-1]
            for index, extent in zip(indices[-2::-1], array.extents[-2::-1], strict=True):
                flat = f"{grouped(flat)} * {grouped(extent)} + {index}"
            subscripts = f"[{flat}]"
        return array.name + subscripts + (f".f{field}" if array.fields else "")

    def literal(self, value: float, type_: Type) -> str:
        return f"{value}f" if type_ is FLOAT else str(value)

    def builtin(self, name: str, type_: Type, *arguments: str) -> str:
        suffix = "f" if type_ is FLOAT else ""
        spellings = {
            "abs": f"fabs{suffix}({{0}})" if type_.is_real else "abs((int){0})",
            "sqrt": f"sqrt{suffix}({{0}})",
            "min": "({0} < {1} ? {0} : {1})",
            "and": "({0} & {1})",
            "xor": "({0} ^ {1})",
            "shift": "({0} >> {1})",
        }
        return spellings[name].format(*arguments)

    def statement(self, text: str) -> str:
        return f"{text};"

    def loop(self, span: Range, body: Sequence[str], note: str = "") -> list[str]:
        i = span.counter
        if not span.downward:
            advance = f"{i}++" if span.step == "1" else f"{i} += {span.step}"
            control = f"{i} = {span.first}; {i} < {span.end}; {advance}"
        elif self.index_type in ("int", "long"):
            control = f"{i} = {plus(span.end, -1)}; {i} >= {span.first}; {i}--"
        else:
            control = f"{i} = {span.end}; {i}-- > {span.first};"
        return [self.noted(f"for ({self.index_type} {control}) {{", note), *indented(body), "}"]

    def branch(self, condition: str, note: str, then: Sequence[str], otherwise: Sequence[str] = ()) -> list[str]:
        rest = ["} else {", *indented(otherwise)] if otherwise else []
        return [self.noted(f"if ({condition}) {{", note), *indented(then), *rest, "}"]

    def helper(self, name: str, type_: Type, result: str, may_inline: bool) -> list[str]:
        attribute = "" if may_inline else "__attribute__((noinline)) "
        return [f"{attribute}static {type_.c} {name}({type_.c} x, {type_.c} y) {{ return {result}; }}"]

    def declaration(self, array: Array) -> str:
        item = f"struct {array.name}_item" if array.fields else array.type.c
        const = "" if array.is_written else "const "
        if array.layout is Layout.VECTOR:
            return f"{const}std::vector<{item}> &{array.name}"
        if array.layout is Layout.ROWS:
            return f"{item} **{array.name}"
        if array.layout is Layout.SHAPED:
            slowest, *others = reversed(array.extents)
            return f"{const}{item} {array.name}[{self.restrict}{slowest}]" + "".join(f"[{one}]" for one in others)
        return f"{const}{item} *{self.restrict}{array.name}"

    def unit(self, outline: Outline) -> list[str]:
        parameters = [f"{self.index_type} {size}" for size in outline.sizes]
        parameters += [*map(self.declaration, outline.arrays), f"{outline.scalar_type.c} s"]
        structs = [
            f"struct {array.name}_item {{ {array.type.c} {', '.join(f'f{k}' for k in range(array.fields))}; }};"
            for array in outline.arrays
            if array.fields
        ]
        text = " ".join([*parameters, *outline.helpers, *outline.body])
        uses = {"abs(": "stdlib.h", "fabs": "math.h", "sqrt": "math.h", "std::vector": "vector"}
        uses |= {"std::transform": "algorithm", "std::for_each": "algorithm", "std::inner_product": "numeric"}
        headers = dict.fromkeys(["stddef.h", *(header for word, header in uses.items() if word in text)])
        return [
            *(f"#include <{header}>" for header in headers),
            *structs,
            *outline.helpers,
            f"{outline.type.c} {outline.name}({', '.join(parameters)}) {{",
            *indented([*(f"{outline.type.c} {name} = 0;" for name in outline.sums), *outline.body, "return total;"]),
            "}",
        ]


class Fortran(Dialect):
    ending = ".f90"
    comment = "!"
    base = 1
    most_columns = 120

    def argument(self, array: Array) -> str:
        if array.layout is Layout.SHAPED:
            return f'shaped("{array.name}", {array.argument()}, {", ".join(array.extents)})'
        return array.argument()

    def element(self, array: Array, indices: Sequence[str], field: int = 0) -> str:
        return f"{array.name}({', '.join(indices)})" + (f"%f{field}" if array.fields else "")

    def literal(self, value: float, type_: Type) -> str:
        return f"{value}d0" if type_ in (DOUBLE, COMPLEX) else str(value)

    def builtin(self, name: str, type_: Type, *arguments: str) -> str:
        spelling = {"and": "iand", "xor": "ieor", "shift": "shifta"}.get(name, name)
        return f"{spelling}({', '.join(arguments)})"

    def statement(self, text: str) -> str:
        return text

    def loop(self, span: Range, body: Sequence[str], note: str = "") -> list[str]:
        first = plus(span.first, 1)
        control = f"{span.end}, {first}, -1" if span.downward else f"{first}, {span.end}"
        step = "" if span.step == "1" else f", {span.step}"
        return [self.noted(f"do {span.counter} = {control}{step}", note), *indented(body), "end do"]

    def branch(self, condition: str, note: str, then: Sequence[str], otherwise: Sequence[str] = ()) -> list[str]:
        rest = ["else", *indented(otherwise)] if otherwise else []
        return [self.noted(f"if ({condition}) then", note), *indented(then), *rest, "end if"]

    def helper(self, name: str, type_: Type, result: str, may_inline: bool) -> list[str]:
        body = [f"{type_.fortran}, intent(in) :: x, y", f"{name} = {result}"]
        return [f"elemental {type_.fortran} function {name}(x, y)", *indented(body), "end function"]

    def continued(self, line: str) -> list[str]:
        if len(line) <= self.most_columns:
            return [line]
        cut = line.rindex(" ", 0, self.most_columns)
        return [f"{line[:cut]} &", *self.continued(f"        {line[cut:]}")]

    def unit(self, outline: Outline) -> list[str]:
        types, declarations = [], []
        for array in outline.arrays:
            item = f"type({array.name}_item)" if array.fields else array.type.fortran
            shape = [":"] * len(array.extents) if array.layout is Layout.SHAPED else array.extents
            declarations.append(f"{item} :: {array.name}({', '.join(shape)})")
            if array.fields:
                fields = ", ".join(f"f{k}" for k in range(array.fields))
                types += [f"type {array.name}_item", f"  {array.type.fortran} :: {fields}", "end type"]
        names = [*outline.sizes, *(array.name for array in outline.arrays), "s"]
        function = [
            f"function {outline.name}({', '.join(names)}) result(total)",
            f"  integer :: {', '.join([*outline.sizes, *outline.counters])}",
            f"  {outline.scalar_type.fortran} :: s",
            f"  {outline.type.fortran} :: {', '.join(outline.sums)}",
            *indented([*declarations, "total = 0", *outline.body]),
            "end function",
        ]
        lines = ["module generated", *indented(["implicit none", *types]), "contains"]
        lines += [*indented([*outline.helpers, *function]), "end module"]
        return [part for line in lines for part in self.continued(line)]
