"""Asks Cyclecast, as a user who knows the sizes and the data would."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from builds import Case

TIME_LIMIT_SECONDS = 120
NEEDLESS_OPTION = re.compile(r"(-p|--branch|--trips) (\S+): (?:.* has no size of that name|no .* on that line)")


@dataclass(frozen=True)
class Prediction:
    command: list[str]
    instructions: float | None
    is_ok: bool  # Cyclecast stood by the whole result.
    reason: str
    cycles: float | None = None
    cycles_range: tuple[float, float] | None = None


def command_for(case: Case, program: Path, cache: Path, options: list[tuple[str, str]]) -> list[str]:
    build, kernel = case.build, case.build.kernel
    return [
        *(str(program), "predict", str(build.source(cache)), "-f", kernel.function),
        *("-m", build.target.machine, "--compiler", build.compiler, "--compile-commands", "none"),
        *(word for option in options for word in option),
        *(*kernel.options, "--json", "--", build.level, *kernel.flags),
    ]


def read_outcome(command: list[str], outcome: subprocess.CompletedProcess[str]) -> Prediction:
    try:
        report = json.loads(outcome.stdout)
    except json.JSONDecodeError:
        return Prediction(command, None, False, outcome.stderr.partition("\n")[0] or f"status {outcome.returncode}")
    reasons = [loop.get("reason") for loop in report.get("loops", [])]
    reasons += [diagnostic["message"] for diagnostic in report.get("diagnostics", [])]
    reason = next(filter(None, reasons), "no instructions_executed")
    clock, seconds, limits = report["clock_hz"], report["seconds"], report.get("seconds_range")
    return Prediction(
        command,
        report.get("instructions_executed"),
        outcome.returncode == 0,
        reason,
        seconds and seconds * clock,
        limits and (limits[0] * clock, limits[1] * clock),
    )


def predict(case: Case, program: Path, cache: Path) -> Prediction:
    """Gives all that is true of the case, then drops any option that Cyclecast says it has no use for."""
    kernel = case.build.kernel
    options = [("-p", f"{name}={size}") for name, size in kernel.parameters(case.sizes).items()]
    options += kernel.statements(case.sizes)
    while True:
        command = command_for(case, program, cache, options)
        try:
            outcome = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return Prediction(command, None, False, f"no answer in {TIME_LIMIT_SECONDS} s")
        needless = set(NEEDLESS_OPTION.findall(outcome.stderr))
        kept = [(flag, value) for flag, value in options if (flag, value.partition("=")[0]) not in needless]
        if kept == options:
            return read_outcome(command, outcome)
        options = kept
