"""Composes kernels at random, from this grammar:

    kernel     = nest {nest}
    nest       = [time loop] (loops statement {statement} | sparse rows | search | pointer walk | algorithm | sections)
    loops      = a box of rank 1 to 3; upward, downward, stepped, triangular or tiled
    statement  = assignment | update | recurrence | reduction | row sum | small inner loop | branch
    expression = load | scalar | literal | expression operator expression | builtin | helper call
    load       = plain | neighbour | lower rank | transposed | strided | gathered | field of a struct

Every index stays inside its array and every value stays finite, whatever is drawn.
"""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from dialects import (
    BYTE,
    COMPLEX,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    SHORT,
    C,
    Fortran,
    Layout,
    Outline,
)
from draft import Draft
from kernels import Kernel, split_kernels
from nests import COUNTERS, EXTENTS, nest

MOST_ARRAYS = 14
SHORT_ROWS = ((12, 39), (8, 24), (6, 9))
LONG_ROWS = {1: ((1500, 9000),), 2: ((100, 320), (40, 90)), 3: ((64, 140), (12, 24), (7, 12))}


def new_draft(chance: random.Random) -> Draft:
    draft = Draft(chance, Fortran(), DOUBLE, chance.choice([1, 1, 2, 2, 2, 3]), Layout.FLAT)
    index_type = draft.pick({"int": 5, "long": 2, "size_t": 2, "unsigned": 0.5})
    restricted = draft.happens(0.4)
    types = {DOUBLE: 8, FLOAT: 4, INT: 2, LONG: 0.7, COMPLEX: 1.0}
    match draft.pick({"c": 5, "c++": 2, "fortran": 3}):
        case "c":
            draft.dialect = C(index_type, "restrict " * restricted)
            draft.layout = draft.pick({Layout.FLAT: 5, Layout.SHAPED: 3, Layout.ROWS: 1})
            types |= {SHORT: 0.7, BYTE: 1.2}
        case "c++":
            draft.dialect = C(index_type, "__restrict " * restricted, ".cpp")
            draft.layout = draft.pick({Layout.FLAT: 1, Layout.VECTOR: 2})
            types |= {SHORT: 0.7, BYTE: 1.2, COMPLEX: 0}
        case _:
            draft.layout = draft.pick({Layout.FLAT: 2, Layout.SHAPED: 1})
    draft.type = draft.pick(types)
    return draft


def draw_sizes(chance: random.Random, limits: Sequence[tuple[int, int]], names: Sequence[str]) -> str:
    sizes = {extent: chance.randint(*limit) for extent, limit in zip(EXTENTS, limits, strict=False)}
    sizes["m"] = min(sizes.get("m", 0), sizes["n"])
    sizes |= {"stride": chance.choice([1, 1, 2, 3, 5]), "tile": chance.choice([4, 12, 32, 50])}
    sizes |= {"width": chance.randint(2, 9), "steps": chance.randint(2, 6)}
    return " ".join(f"{name}={sizes[name]}" for name in names)


def compose(name: str, chance: random.Random) -> Kernel:
    draft = new_draft(chance)
    dialect = draft.dialect
    body = [line for _ in range(draft.pick({1: 6, 2: 3, 3: 1})) for line in nest(draft)]
    if len(draft.arrays) > MOST_ARRAYS:
        return compose(name, chance)
    words = set(re.findall(r"\w+", " ".join([*body, *(one for array in draft.arrays for one in array.extents)])))
    sizes = [size for size in (*EXTENTS, "stride", "tile", "width", "steps") if size in words]
    counters = [counter for counter in (*COUNTERS, "ii", "c", "t") if counter in words]
    scalar = {DOUBLE: "0.9", FLOAT: "single(0.9)", COMPLEX: "0.9"}.get(draft.type, "3")
    sums = ["total", "partial"] if "partial" in words else ["total"]
    arguments = [*sizes, *map(dialect.argument, draft.arrays), scalar]
    short, long = (draw_sizes(chance, limits, sizes) for limits in (SHORT_ROWS, LONG_ROWS[draft.rank]))
    lines = [
        f"{dialect.comment} kernel: {name}({', '.join(arguments)})",
        f"{dialect.comment} sizes: {short} | {long}",
        *dialect.unit(Outline(name, draft.type, sizes, draft.arrays, counters, sums, draft.helpers, body)),
    ]
    return split_kernels(Path(f"generated{dialect.ending}"), "\n".join(lines))[0]


def generate(seed: int, count: int) -> list[Kernel]:
    return [compose(f"s{seed}_{number}", random.Random(f"{seed} {number}")) for number in range(count)]
