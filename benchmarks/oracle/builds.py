"""Compiles kernels as Cyclecast does (engine/frontend/toolchain/compiler.cpp), each into a library of its own."""

import functools
import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kernels import Kernel, Sizes
from support import OracleError, digest, run, write_atomically

COMPILERS = {"c": ("clang-22", "gcc"), "c++": ("clang++-22", "g++"), "fortran": ("flang-22", "gfortran")}
LEVELS = ("-O2", "-O3")
# Where libraries are loaded, so that an address tells a kernel's code from the system's.
KERNEL_ADDRESSES = range(0x200000000, 0x300000000)


@dataclass(frozen=True)
class Target:
    machine: str
    isa: str
    cpu_flag: str
    qemu_cpu: str
    gcc_flags: tuple[str, ...] = ()  # In place of cpu_flag.

    @property
    def triple(self) -> str:
        return f"{self.isa}-linux-gnu"


def with_sve(machine: str, cpu: str, vector_bytes: int) -> Target:
    return Target(machine, "aarch64", f"-mcpu={cpu}", f"max,sve-default-vector-length={vector_bytes}")


# Valgrind stops at AVX2.
HASWELL = Target("xeon-e5-2695v3", "x86_64", "-march=haswell", "Haswell")
ARM_TARGETS = (
    with_sve("grace", "neoverse-v2", 16),
    with_sve("graviton3", "neoverse-v1", 32),
    with_sve("a64fx", "a64fx", 64),
)


@functools.cache
def version_of(program: str) -> str:
    return run([program, "--version"]).splitlines()[0]


@functools.cache
def gcc_cpu_flag(target: Target) -> str:
    """An Arm core that gcc does not know gets the same stand-in as in Cyclecast."""
    try:
        run([f"{target.triple}-gcc", target.cpu_flag, "-E", "-x", "c", "/dev/null"])
    except OracleError:
        return "-march=armv8.5-a+sve"
    return target.cpu_flag


@functools.cache
def flang_runtime(target: Target) -> list[str]:
    """An archive, which is installed only for the host's instruction set."""
    resources = Path(run(["flang-22", "-print-resource-dir"]).strip())
    return [str(path) for path in resources.glob(f"lib/{target.isa}-*/libflang_rt.runtime.a")]


@dataclass(frozen=True)
class Build:
    kernel: Kernel
    target: Target
    compiler: str
    level: str

    @property
    def name(self) -> str:
        return f"{self.kernel.name} {self.compiler} {self.level} {self.target.machine}"

    def source(self, cache: Path) -> Path:
        return cache / "sources" / self.kernel.name

    def command(self) -> list[str]:
        is_gcc = "lang" not in self.compiler
        is_fortran = self.kernel.language == "fortran"
        if is_gcc:
            words = [f"{self.target.triple}-{self.compiler}", *(self.target.gcc_flags or [gcc_cpu_flag(self.target)])]
        else:
            words = [self.compiler, f"--target={self.target.triple}", self.target.cpu_flag]
        words += [self.level, *self.kernel.flags, "-fPIC", "-fno-lto"]
        words.append("-g" if is_gcc or is_fortran else "-gline-tables-only")
        if is_gcc or not is_fortran:
            words.append("-fno-semantic-interposition")
        return words

    def link_command(self, code: str) -> list[str | Path]:
        linker = ["clang-22", f"--target={self.target.triple}", "-fuse-ld=lld", "-shared"]
        # Valgrind 3.19 cannot read DWARF 5.
        layout = f"-Wl,-Bsymbolic,--strip-debug,--as-needed,--threads=1,--image-base={KERNEL_ADDRESSES.start:#x}"
        libraries = {"g++": ["-lstdc++"], "clang++-22": ["-lstdc++"], "gfortran": ["-lgfortran"]}
        runtime = flang_runtime(self.target) if self.compiler == "flang-22" else libraries.get(self.compiler, [])
        return [*linker, layout, code, *self.kernel.objects, *runtime, "-lm"]

    def key(self) -> str:
        command = self.command()
        objects = (path.read_bytes() for path in self.kernel.objects)
        return digest(self.kernel.text, version_of(command[0]), *command, *objects)

    def library(self, cache: Path) -> Path:
        """Separate libraries keep the linker from merging one build's templates with another's."""
        path = cache / "libraries" / f"{self.key()}.so"
        if not path.exists():
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                run([*self.command(), "-c", self.source(cache), "-o", "code.o"], folder)
                run([*self.link_command("code.o"), "-o", "code.so"], folder)
                write_atomically(path, (folder / "code.so").read_bytes())
        return path

    def symbol(self, library: Path) -> str:
        name = self.kernel.function
        spellings = rf"{name}_?|_Z{len(name)}{name}\w+|__\w+_MOD_{name}|_QM\w+P{name}"
        for symbol in run(["nm", "--dynamic", "--defined-only", "--just-symbols", library]).split():
            if re.fullmatch(spellings, symbol):
                return symbol
        raise OracleError(f"{self.kernel.origin}: the code defines no external function {name}")


@dataclass(frozen=True)
class Case:
    build: Build
    sizes: Sizes

    @property
    def name(self) -> str:
        return " ".join([self.build.name, *(f"{name}={size}" for name, size in self.sizes.items())])


def builds_of(kernels: Iterable[Kernel], targets: Iterable[Target], levels: Iterable[str] = LEVELS) -> list[Build]:
    return [
        Build(kernel, target, compiler, level)
        for kernel in kernels
        for target in targets
        for compiler in COMPILERS[kernel.language]
        for level in levels
    ]


def write_sources(builds: Iterable[Build], cache: Path) -> None:
    for path, text in {build.source(cache): build.kernel.text for build in builds}.items():
        write_atomically(path, text.encode())
