"""The loop nests and statements of generated kernels. generator.py has the grammar."""

from dataclasses import dataclass

from dialects import (
    BYTE,
    COMPLEX,
    INT,
    Fortran,
    Layout,
    Range,
    plus,
)
from draft import Draft

EXTENTS = ("n", "m", "p")  # With m <= n, so that a triangle fits.
COUNTERS = ("i", "j", "k")


@dataclass
class Box:
    """A nest over the kernel's extents, `halo` elements away from their edges."""

    draft: Draft
    halo: int

    @property
    def extents(self) -> tuple[str, ...]:
        return EXTENTS[: self.draft.rank]

    @property
    def counters(self) -> tuple[str, ...]:
        return COUNTERS[: self.draft.rank]

    def load(self) -> str:
        draft, extents, indices = self.draft, list(self.extents), list(self.counters)
        base, fields = draft.dialect.base, 0
        deep = draft.rank > 1
        kinds = {"plain": 10, "neighbour": 14 * self.halo, "lower": 2 * deep, "transposed": deep}
        match draft.pick({**kinds, "strided": 1.5, "gathered": 0.7, "field": 1.5}):
            case "neighbour":
                axis = draft.chance.randrange(draft.rank)
                indices[axis] = plus(indices[axis], draft.chance.choice([-self.halo, -1, 1, self.halo]))
            case "lower":
                axis = draft.chance.randrange(draft.rank)
                del extents[axis], indices[axis]
            case "transposed":
                extents.reverse()
                indices.reverse()
            case "strided":
                stride = draft.chance.choice(["stride", "stride", "2", "3"])
                extents[0], indices[0] = f"n * {stride}", f"i * {stride}"
            case "gathered":
                indices[0] = draft.dialect.element(draft.index_array("n", f"indices(n, n, {base})"), ["i"])
            case "field":
                fields = draft.chance.randint(2, 4)
        array = draft.array(extents, fields=fields)
        return draft.dialect.element(array, indices, draft.chance.randrange(max(fields, 1)))

    def value(self) -> str:
        return self.draft.expression(self.load, self.draft.pick({1: 4, 2: 4, 3: 2}))

    def target(self, overwrites: bool = False) -> str:
        find = self.draft.new_array if overwrites else self.draft.array
        array = find(self.extents, written=True, fields=self.draft.pick({0: 12, 2: 1, 3: 1}))
        return self.draft.dialect.element(array, self.counters)

    def assignment(self) -> list[str]:
        return [self.draft.store(self.target(overwrites=True), self.value())]

    def update(self) -> list[str]:
        target = self.target()
        return [self.draft.assign(target, f"{target} + {self.value()}")]

    def recurrence(self) -> list[str]:
        draft = self.draft
        array = draft.array(self.extents, written=True)
        earlier = list(self.counters)
        axis = draft.chance.randrange(draft.rank)
        earlier[axis] = plus(earlier[axis], draft.chance.choice([-self.halo, 1]))
        value = f"{draft.dialect.element(array, earlier)} + {self.value()}"
        return [draft.assign(draft.dialect.element(array, self.counters), value)]

    def reduction(self) -> list[str]:
        return [self.draft.assign("total", f"total + {self.value()}")]

    def row_sum(self) -> list[str]:
        axis = self.draft.chance.randrange(self.draft.rank)
        array = self.draft.array([self.extents[axis]], written=True)
        target = self.draft.dialect.element(array, [self.counters[axis]])
        return [self.draft.assign(target, f"{target} + {self.value()}")]

    def small_loop(self) -> list[str]:
        draft = self.draft
        length = draft.chance.choice(["2", "3", "3", "4", "5", "8", "width"])

        def component(written: bool = False) -> str:
            array = draft.array([length, *self.extents], written=written)
            return draft.dialect.element(array, ["c", *self.counters])

        target = component(written=True) if draft.happens(0.6) else self.target()
        body = draft.assign(
            target, f"{target} + {self.load()} * {draft.expression(component, draft.pick({0: 2, 1: 1}))}"
        )
        return draft.dialect.loop(Range("c", "0", length), [body])

    def branch(self) -> list[str]:
        draft = self.draft
        otherwise = self.assignment() if draft.happens(0.4) else []
        then = draft.chance.choice([self.assignment, self.update, self.reduction])()
        if draft.type in (COMPLEX, BYTE) or draft.happens(0.25):
            condition = draft.pick({"i > n / 2": 1, "i > 1": 1, "i < j": 2 * (draft.rank > 1)})
            return draft.dialect.branch(condition, "", then, otherwise)
        count = " * ".join(self.extents)
        share = f"{count} * {draft.chance.choice([10, 25, 50, 75, 90])} // 100 / ({count})"
        mask = draft.array(self.extents, data=f"signs({draft.type.data}, {count}, {share})")
        condition = f"{draft.dialect.element(mask, self.counters)} > 0"
        return draft.dialect.branch(condition, f"branch: {share}", then, otherwise)

    def statement(self, may_branch: bool) -> list[str]:
        weights = {self.assignment: 6, self.update: 4, self.recurrence: 2 * bool(self.halo), self.reduction: 1.5}
        weights |= {self.row_sum: self.draft.rank > 1, self.small_loop: 1.5, self.branch: 3 * may_branch}
        return self.draft.pick(weights)()

    def lines(self) -> list[str]:
        draft, deep = self.draft, self.draft.rank > 1
        shape = draft.pick({"box": 8, "downward": 2, "stepped": 1.5, "triangle": 3 * deep, "tiled": 2, "turned": deep})
        first, ends = str(self.halo), [plus(extent, -self.halo) for extent in self.extents]
        spans = [Range(counter, first, end) for counter, end in zip(self.counters, ends, strict=True)]
        if shape == "downward":
            spans[0] = Range("i", first, ends[0], downward=True)
        elif shape == "stepped":
            spans[0] = Range("i", first, ends[0], draft.chance.choice(["2", "3", "stride"]))
        elif shape == "triangle":
            row = plus("j", -draft.dialect.base)
            spans[0] = draft.chance.choice([Range("i", first, row), Range("i", row, ends[0])])
        elif shape == "tiled":
            tile, start = draft.chance.choice(["8", "16", "64", "tile"]), plus("ii", -draft.dialect.base)
            spans[0] = Range("i", start, draft.dialect.builtin("min", INT, f"{start} + {tile}", ends[0]))
            spans.append(Range("ii", first, ends[0], tile))
        elif shape == "turned":
            spans.reverse()
        # A stated share is true of a whole mask, so a branch needs loops that visit all of it.
        may_branch = self.halo == 0 and shape not in ("stepped", "triangle")
        lines = [line for _ in range(draft.pick({1: 6, 2: 3, 3: 1})) for line in self.statement(may_branch)]
        for span in spans:
            lines = draft.dialect.loop(span, lines)
        return lines


def box(draft: Draft) -> list[str]:
    return Box(draft, draft.pick({0: 6, 1: 3, 2: 1})).lines()


def sparse_rows(draft: Draft) -> list[str]:
    dialect, base = draft.dialect, draft.dialect.base
    mean = draft.chance.randint(3, 30)
    length = f"n * {mean}"
    starts = draft.index_array("n + 1", f"starts(n, {mean}, {base})")
    columns = draft.index_array(length, f"indices({length}, n, {base})")

    def load() -> str:
        if draft.happens(0.5):
            return dialect.element(draft.array([length]), ["c"])
        return dialect.element(draft.array(["n"]), [dialect.element(columns, ["c"])])

    first, end = (plus(dialect.element(starts, [row]), -base) for row in ("i", "i + 1"))
    body = [draft.assign("partial", f"partial + {draft.expression(load, draft.pick({1: 3, 2: 1}))}")]
    result = draft.store(dialect.element(draft.new_array(["n"], written=True), ["i"]), "partial")
    row = [draft.assign("partial", "0"), *dialect.loop(Range("c", first, end), body, f"trips: {mean}"), result]
    return dialect.loop(Range("i", "0", "n"), row)


def search(draft: Draft) -> list[str]:
    dialect = draft.dialect
    trips = f"n * {draft.chance.randint(6, 9)} // 10"
    keys = draft.array(["n"], data=f"marked({draft.type.data}, n, {trips})")
    leave = dialect.statement("exit" if isinstance(dialect, Fortran) else "break")
    work = draft.expression(lambda: dialect.element(draft.array(["n"]), ["i"]), draft.pick({0: 1, 1: 1}))
    body = [
        draft.assign("total", f"total + {work}"),
        *dialect.branch(f"{dialect.element(keys, ['i'])} < 0", "", [leave]),
    ]
    return dialect.loop(Range("i", "0", "n"), body, f"trips: {trips}")


def pointer_walk(draft: Draft) -> list[str]:
    source, target, item = draft.array(["n"]), draft.array(["n"], written=True), draft.type.c
    control = draft.chance.choice(["to < end", "to != end"])
    return [
        "{",
        f"  const {item} *from = &{source.name}[0];",
        f"  for ({item} *to = &{target.name}[0], *end = to + n; {control}; ++to, ++from)",
        f"    *to += {draft.expression(lambda: '(*from)', draft.pick({1: 2, 2: 1}))};",
        "}",
    ]


def algorithm(draft: Draft) -> list[str]:
    def begin(written: bool = False) -> str:
        array = draft.array(["n"], written=written)
        return f"{array.name}.begin()" if array.layout is Layout.VECTOR else array.name

    item = draft.type.c
    match draft.chance.choice(["transform", "for_each", "inner_product"]):
        case "transform":
            first, result = begin(), begin(written=True)
            value = draft.expression(lambda: "x", draft.pick({1: 2, 2: 1}))
            function = f"[=]({item} x, {item} y) {{ return y + {value}; }}"
            return [f"std::transform({first}, {first} + n, {result}, {result}, {function});"]
        case "for_each":
            first = begin(written=True)
            return [f"std::for_each({first}, {first} + n, [=]({item} &x) {{ x = s * x + {draft.literal()}; }});"]
    first = begin()
    return [f"total = std::inner_product({first}, {first} + n, {begin()}, total);"]


def sections(draft: Draft) -> list[str]:
    extents, halo = EXTENTS[: draft.rank], draft.pick({0: 1, 1: 1})

    def section(written: bool = False) -> str:
        array = draft.new_array(extents, written=True) if written else draft.array(extents)
        shifts = [0 if written else draft.chance.randint(-halo, halo) for _ in extents]
        parts = [f"{1 + halo + shift}:{plus(one, shift - halo)}" for shift, one in zip(shifts, extents, strict=True)]
        return draft.dialect.element(array, parts) if halo else array.name

    value = draft.expression(section, draft.pick({1: 3, 2: 2, 3: 1}))
    if draft.happens(0.25):
        return [f"total = total + sum({value})"]
    target = section(written=True)
    return [draft.assign(target, f"{target} + {value}") if draft.happens(0.4) else draft.store(target, value)]


def nest(draft: Draft) -> list[str]:
    fortran, is_cxx = isinstance(draft.dialect, Fortran), draft.dialect.ending == ".cpp"
    weights = {box: 10, sparse_rows: 0.8, search: 0.6 * (draft.type not in (COMPLEX, BYTE))}
    weights |= {pointer_walk: 0.8 * (not fortran), algorithm: 4 * is_cxx, sections: 5 * fortran}
    draft.repeats = draft.happens(0.12)
    lines = draft.pick(weights)(draft)
    return draft.dialect.loop(Range("t", "0", "steps"), lines) if draft.repeats else lines
