"""Reads files of kernels. README.md describes their comments."""

import ast
import operator
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from data import FUNCTIONS, Argument, Record, Shaped
from support import OracleError

Sizes = Mapping[str, int]

LANGUAGES = {".c": "c", ".cpp": "c++", ".f90": "fortran"}
HEADER = re.compile(r"^(?://|!) (kernel|sizes|flags|options|link): (.*)$", re.MULTILINE)
STATED = re.compile(r"(?://|!) (branch|trips): (.*)$")
COMMENT = {"c": r"//.*", "c++": r"//.*", "fortran": r"!.*"}
OPERATORS: Mapping[type, Callable[[Any, Any], object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}


def evaluate(node: ast.expr, sizes: Sizes) -> Any:
    """Numbers, sizes, arithmetic, and the functions of data.py."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if name in sizes:
            return sizes[name]
        case ast.Name(name) if name in FUNCTIONS:
            return FUNCTIONS[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -evaluate(operand, sizes)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](evaluate(left, sizes), evaluate(right, sizes))
        case ast.List(parts):
            return [evaluate(part, sizes) for part in parts]
        case ast.Call(function, arguments, []):
            return evaluate(function, sizes)(*(evaluate(argument, sizes) for argument in arguments))
    raise ValueError(f"'{ast.unparse(node)}' is not a size, a number or a kind of data")


@dataclass(frozen=True)
class Kernel:
    origin: str  # FILE:LINE of its header
    kind: str
    ending: str
    function: str
    argument_text: str
    text: str
    sizes: tuple[Sizes, ...]
    flags: tuple[str, ...]
    options: tuple[str, ...]
    objects: tuple[Path, ...]

    @property
    def language(self) -> str:
        return LANGUAGES[self.ending]

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.function}{self.ending}"

    def values(self, text: str, sizes: Sizes) -> list[Any]:
        try:
            return list(evaluate(ast.parse(f"[{text}]", mode="eval").body, sizes))
        except (SyntaxError, TypeError, ValueError) as error:
            raise OracleError(f"{self.origin}: {error}; see benchmarks/oracle/README.md") from error

    def arguments(self, sizes: Sizes) -> list[Argument]:
        return self.values(self.argument_text, sizes)

    def parameters(self, sizes: Sizes) -> dict[str, int]:
        """The sizes that the code names, and the lengths of its containers."""
        words = set(re.findall(r"\w+", re.sub(COMMENT[self.language], "", self.text)))
        named = {name: size for name, size in sizes.items() if name in words}
        for argument in self.arguments(sizes):
            if isinstance(argument, Record | Shaped):
                named.update(argument.sizes)
        return named

    def statements(self, sizes: Sizes) -> list[tuple[str, str]]:
        """The --branch and --trips options that comments state."""
        matches = ((number, STATED.search(line)) for number, line in enumerate(self.text.splitlines(), 1))
        return [(f"--{one[1]}", f"{number}={self.values(one[2], sizes)[0]:g}") for number, one in matches if one]


def parse_sizes(text: str, origin: str) -> tuple[Sizes, ...]:
    if not re.fullmatch(r"(\s*(\w+=-?\d+|\|))+\s*", text):
        raise OracleError(f"{origin}: the kernel needs a line such as 'sizes: n=37 m=20 | n=500 m=90'")
    return tuple({name: int(size) for name, size in re.findall(r"(\w+)=(\S+)", one)} for one in text.split("|"))


def split_kernels(path: Path, text: str) -> list[Kernel]:
    """Each kernel gets the text before the first one, and its own up to the next."""
    starts = [found.start() for found in HEADER.finditer(text) if found[1] == "kernel"]
    kernels = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line = text.count("\n", 0, start) + 1
        origin = f"{path}:{line}"
        own_text = text[: starts[0]] + text[start:end].rstrip() + "\n"
        header = dict(HEADER.findall(own_text))
        call = re.fullmatch(r"(\w+)\((.*)\)\s*", header["kernel"])
        if not call:
            raise OracleError(f"{origin}: write the call as 'kernel: NAME(ARGUMENTS)'")
        kernel = Kernel(
            origin=origin,
            kind=path.stem,
            ending=path.suffix,
            function=call[1],
            argument_text=call[2],
            text=own_text,
            sizes=parse_sizes(header.get("sizes", ""), origin),
            flags=tuple(shlex.split(header.get("flags", ""))),
            options=tuple(shlex.split(header.get("options", ""))),
            objects=tuple(path.parent / name for name in shlex.split(header.get("link", ""))),
        )
        kernels.append(kernel)
    return kernels


def read_folder(folder: Path) -> list[Kernel]:
    paths = sorted(path for path in folder.resolve().iterdir() if path.suffix in LANGUAGES)
    kernels = [kernel for path in paths for kernel in split_kernels(path, path.read_text(encoding="utf-8-sig"))]
    first_of_name: dict[str, Kernel] = {}
    for kernel in kernels:
        if first_of_name.setdefault(kernel.name, kernel) is not kernel:
            raise OracleError(f"{kernel.origin}: this file already has a kernel {kernel.function}; rename one")
    if not kernels:
        raise OracleError(f"{folder} has no .c, .cpp or .f90 file with a 'kernel:' comment")
    return kernels
