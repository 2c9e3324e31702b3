"""Exact counts of executed instructions, from callgrind or from qemu's log."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from builds import KERNEL_ADDRESSES, Target
from support import run

DRIVER = Path(__file__).with_name("driver.c")
TIME_LIMIT_SECONDS = 900
# Both counters take each byte of a `rep movsb` for an instruction, so glibc is told to keep to its vector loops.
NEVER = 1 << 40
ENVIRONMENT = {
    "LD_BIND_NOW": "1",
    "GLIBC_TUNABLES": f"glibc.cpu.x86_rep_movsb_threshold={NEVER}:glibc.cpu.x86_rep_stosb_threshold={NEVER}",
}
# A long x86 instruction goes on in a second line, which has bytes only.
LISTED_INSTRUCTION = re.compile(r"0x[0-9a-f]+:(?!( +[0-9a-f]{2})+ *$)")


@dataclass(frozen=True)
class Count:
    own: int
    library: int  # In memcpy and the like, so it depends on the system.

    @property
    def total(self) -> int:
        return self.own + self.library


@dataclass(frozen=True)
class Call:
    library: Path
    symbol: str
    image: Path


def read_callgrind(lines: Iterable[str]) -> Iterator[Count]:
    """One count for each dump that the driver asked for."""
    own = library = 0
    code_file = ""
    requested = after_call = False
    for line in lines:
        if line.startswith("desc: Trigger:"):
            own = library = 0
            requested = "Client Request" in line
        elif line.startswith("ob="):
            code_file = Path(line.removeprefix("ob=").strip()).name
        elif line.startswith("totals:") and requested:
            yield Count(own, library)
        elif line[0].isdigit() and not after_call and not code_file.startswith("driver"):
            cost = int(line.split()[1])
            if code_file.startswith(("lib", "ld-")):
                library += cost
            else:
                own += cost
        # The line after a call repeats the callee's cost.
        after_call = line.startswith("calls=")


def read_qemu(lines: Iterable[str]) -> Iterator[Count]:
    """One count for each call. The log lists a block when it is translated, and names it whenever it runs."""
    lengths: dict[int, int] = {}
    listed = own = library = 0
    counting = False
    for line in lines:
        if not line.startswith("Trace"):
            listed += bool(LISTED_INSTRUCTION.match(line))
            continue
        # Trace 0: HOST_CODE [BASE/ADDRESS/FLAGS/FLAGS] SYMBOL, with a symbol only in the driver.
        address = int(line.split("/")[1], 16)
        symbol = line[line.rfind("]") + 1 :].strip()
        if listed:
            lengths[address], listed = listed, 0
        if symbol == "kernel_starts":
            own = library = 0
            counting = True
        elif symbol == "kernel_ended" and counting:
            counting = False
            yield Count(own, library)
        elif not symbol and address in KERNEL_ADDRESSES:
            own += lengths[address]
        elif not symbol:
            library += lengths[address]


@dataclass(frozen=True)
class Counter:
    target: Target
    emulates: bool

    @property
    def name(self) -> str:
        return f"qemu {self.target.qemu_cpu}" if self.emulates else "callgrind"

    def build_driver(self, folder: Path) -> Path:
        driver = folder / "driver"
        macros = [] if self.emulates else ["-DWITH_CALLGRIND"]
        run([f"{self.target.triple}-gcc", "-O0", *macros, DRIVER, "-o", driver])
        return driver

    def command(self, log: Path) -> list[str]:
        if self.emulates:
            emulator = [f"qemu-{self.target.isa}", "-cpu", self.target.qemu_cpu, "-L", f"/usr/{self.target.triple}"]
            return [*emulator, "-d", "in_asm,exec,nochain", "-D", str(log)]
        output = ["--combine-dumps=yes", "--compress-strings=no", "--compress-pos=no"]
        return ["valgrind", "--quiet", "--tool=callgrind", *output, f"--callgrind-out-file={log}"]

    def count_until_failure(self, driver: Path, calls: Sequence[Call]) -> tuple[list[Count], str]:
        with tempfile.TemporaryDirectory() as scratch:
            log = Path(scratch) / "log"
            outcome = subprocess.run(
                [*self.command(log), driver],
                input="".join(f"{call.library}\t{call.symbol}\t{call.image}\n" for call in calls),
                env={**os.environ, **ENVIRONMENT},
                cwd=scratch,
                capture_output=True,
                text=True,
                timeout=TIME_LIMIT_SECONDS,
                check=False,
            )
            with log.open(errors="replace") as lines:
                counts = list(read_qemu(lines) if self.emulates else read_callgrind(lines))
        return counts, f"status {outcome.returncode}: {' '.join(outcome.stderr.splitlines()[-1:])}"

    def count(self, driver: Path, calls: Sequence[Call]) -> list[Count | str]:
        """For each call its count, or why it failed. One process makes them all, unless a call ends it."""
        results: list[Count | str] = []
        while len(results) < len(calls):
            counts, ending = self.count_until_failure(driver, calls[len(results) :])
            results += counts
            if len(results) < len(calls):
                results.append(ending)
        return results
