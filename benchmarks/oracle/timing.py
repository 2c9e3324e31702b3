"""Times the cases on this host, and compares the times with the predictions for its machine file."""

import json
import platform
import shlex
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from builds import Case, Target
from predictions import Prediction
from support import OracleError, digest, run, write_atomically
from truth import image_for

TIMER = Path(__file__).with_name("timer.c")
# Below these, the driver's own call or the reading of the clock is a tenth of the time.
SHORTEST_REPEATED_CALL, SHORTEST_SINGLE_CALL = 200, 2000  # Cycles.


def needs_fresh_data(case: Case) -> bool:
    return bool(case.build.kernel.statements(case.sizes))


def can_be_timed(case: Case, cycles: float) -> bool:
    return cycles >= (SHORTEST_SINGLE_CALL if needs_fresh_data(case) else SHORTEST_REPEATED_CALL)


def host_target(program: Path, machine: Path) -> Target:
    """With the flags that Cyclecast gives each compiler for this machine."""

    def flags_for(compiler: str) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch) / "fill.c"
            source.write_text("void fill(double *a) { for (int i = 0; i < 999; i++) a[i] = i; }\n")
            report = json.loads(run([program, "predict", source, "-m", machine, "--compiler", compiler, "--json"]))
        return [word for word in shlex.split(report["commands"][0]) if word.startswith("-m")]

    return Target(str(machine), platform.machine(), flags_for("clang-22")[0], "", tuple(flags_for("gcc")))


def time_file(case: Case, cache: Path) -> Path:
    return cache / "times" / digest(case.build.key(), image_for(case))


def time_cases(cases: Sequence[Case], seconds: float, cache: Path, pool: Executor) -> None:
    libraries = list(pool.map(lambda case: case.build.library(cache), cases))
    symbols = list(pool.map(lambda case, library: case.build.symbol(library), cases, libraries))
    with tempfile.TemporaryDirectory() as scratch:
        timer = Path(scratch) / "timer"
        # Fast math makes the process take subnormal numbers as zero.
        run(["clang-22", "-O2", "-ffast-math", TIMER, "-o", timer])
        lines = []
        for case, library, symbol in zip(cases, libraries, symbols, strict=True):
            content = image_for(case)
            image = Path(scratch) / digest(content)
            image.write_bytes(content)
            lines.append(f"{library}\t{symbol}\t{image}\t{int(needs_fresh_data(case))}\n")
        outcome = subprocess.run(
            [timer, str(seconds)], input="".join(lines), capture_output=True, text=True, check=False
        )
    if outcome.returncode != 0:
        raise OracleError(f"the timer failed with status {outcome.returncode}: {outcome.stderr}")
    for case, cycles in zip(cases, outcome.stdout.split(), strict=True):
        write_atomically(time_file(case, cache), cycles.encode())


def measured_cycles(cases: Sequence[Case], seconds: float, cache: Path, pool: Executor) -> list[float]:
    if missing := [case for case in cases if not time_file(case, cache).exists()]:
        time_cases(missing, seconds, cache, pool)
    return [float(time_file(case, cache).read_text()) for case in cases]


@dataclass(frozen=True)
class TimedResult:
    case: Case
    cycles: float
    prediction: Prediction

    @property
    def error(self) -> float | None:
        return None if self.prediction.cycles is None else self.prediction.cycles / self.cycles - 1

    def line(self) -> str:
        verdict = f"REFUSED ({self.prediction.reason})" if self.error is None else f"{self.error:+.0%}"
        return f"{verdict} {self.case.name}: measured {self.cycles:.0f} cy $ {shlex.join(self.prediction.command)}"


def group_line(name: str, group: Sequence[TimedResult]) -> str:
    errors = [abs(one.error) for one in group if one.error is not None]
    ranges = [(one.cycles, *one.prediction.cycles_range) for one in group if one.prediction.cycles_range]
    line = f"  {name:22}{len(group):7}{len(group) - len(errors):9}"
    if len(errors) > 1:
        line += f"{statistics.median(errors):9.1%}{statistics.quantiles(errors, n=10, method='inclusive')[-1]:9.1%}"
    if len(ranges) > 1:
        inside = statistics.mean(low <= cycles <= high for cycles, low, high in ranges)
        line += f"{inside:10.0%}{statistics.median(high / low for _, low, high in ranges):12.2f}"
    return line


def timed_table_lines(results: Sequence[TimedResult]) -> Iterator[str]:
    groups: dict[str, dict[str, list[TimedResult]]] = defaultdict(lambda: defaultdict(list))
    for one in results:
        groups["Kind"][one.case.build.kernel.kind].append(one)
        groups["Compiler"][one.case.build.compiler].append(one)
        groups["All"]["all"].append(one)
    for title, members in groups.items():
        yield f"\n{title:24}{'cases':>7}{'refused':>9}{'median':>9}{'90th':>9}{'in range':>10}{'high / low':>12}"
        yield from (group_line(name, group) for name, group in sorted(members.items()))
