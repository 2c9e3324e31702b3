"""Lays the arguments of one call out as the image that driver.c maps."""

import struct
from collections.abc import Sequence

from data import Argument, Array, End, Record, Shaped, Single
from support import OracleError

IMAGE_ADDRESS = 0x300000000
MOST_REALS = 8
MOST_WORDS = 24
ALIGNMENT = 64
GAP = 4096  # Wider than the distance that any overlap check asks for.

# The type codes of descriptors: gfortran's BT_* of libgfortran.h, flang's CFI_type_* of ISO_Fortran_binding.h.
GFORTRAN_TYPES = {"d": 3, "f": 3, "q": 1, "i": 1, "h": 1, "b": 1}
FLANG_TYPES = {"d": 28, "f": 27, "q": 10, "i": 9, "h": 8, "b": 7}
FLANG_DESCRIPTOR_VERSION = 20240719


class Image:
    def __init__(self, compiler: str) -> None:
        self.compiler = compiler
        self.content = bytearray(8 * (MOST_REALS + MOST_WORDS))
        self.extents: dict[int, range] = {}  # By identity, as equal arrays are still different arrays.

    def place(self, content: bytes) -> range:
        self.content += bytes(GAP + -len(self.content) % ALIGNMENT)
        start = IMAGE_ADDRESS + len(self.content)
        self.content += content
        return range(start, start + len(content))

    def addresses(self, value: Array | Record) -> range:
        if id(value) not in self.extents:
            content = value.content if isinstance(value, Array) else b"".join(map(self.word, value.fields))
            self.extents[id(value)] = self.place(content)
        return self.extents[id(value)]

    def descriptor(self, value: Shaped) -> bytes:
        base = self.addresses(value.array).start
        code, rank = value.array.code, len(value.extents)
        size = struct.calcsize(code)
        strides = [1]
        for extent in value.extents[:-1]:
            strides.append(strides[-1] * extent)
        axes = list(zip(strides, value.extents, strict=True))
        if "flang" in self.compiler:
            head = struct.pack("<QQiBbBB", base, size, FLANG_DESCRIPTOR_VERSION, rank, FLANG_TYPES[code], 0, 0)
            return head + b"".join(struct.pack("<3q", 1, extent, stride * size) for stride, extent in axes)
        head = struct.pack("<QqQibbhq", base, -sum(strides), size, 0, rank, GFORTRAN_TYPES[code], 0, size)
        return head + b"".join(struct.pack("<3q", stride, 1, extent) for stride, extent in axes)

    def word(self, value: Argument) -> bytes:
        """The 8 bytes that stand for a value in a register or a field."""
        if isinstance(value, Single):
            return struct.pack("<f4x", value.value)
        if isinstance(value, float):
            return struct.pack("<d", value)
        if isinstance(value, int):
            return struct.pack("<q", value)
        if isinstance(value, End):
            return self.word(self.addresses(value.target).stop)
        if isinstance(value, Shaped):
            return self.word(self.place(self.descriptor(value)).start)
        return self.word(self.addresses(value).start)


def image_of(arguments: Sequence[Argument], compiler: str, scalars_by_address: bool) -> bytes:
    image = Image(compiler)
    if scalars_by_address:
        arguments = [Record((one,)) if isinstance(one, int | float | Single) else one for one in arguments]
    reals = [image.word(one) for one in arguments if isinstance(one, float | Single)]
    words = [image.word(one) for one in arguments if not isinstance(one, float | Single)]
    if len(reals) > MOST_REALS or len(words) > MOST_WORDS:
        raise OracleError(f"a kernel can take at most {MOST_REALS} reals and {MOST_WORDS} other arguments")
    call = b"".join(reals).ljust(8 * MOST_REALS, b"\0") + b"".join(words)
    image.content[: len(call)] = call
    return bytes(image.content) + bytes(GAP)
