"""Predicts how long loops and whole programs run, with the ECM and roofline models."""

from pathlib import Path

from ._errors import Diagnostic, Error, InputError, Unsupported
from ._operations import advise, compare, machine, machines, predict, sweep
from ._prediction import Loop, Program, Result
from ._reports import Advice, Comparison, Plot, Report, Sweep

# The shipped solvers and their workloads.
KERNELS = Path(__file__).parent / "share/cyclecast/kernels"

__all__ = [
    "KERNELS",
    "Advice",
    "Comparison",
    "Diagnostic",
    "Error",
    "InputError",
    "Loop",
    "Plot",
    "Program",
    "Report",
    "Result",
    "Sweep",
    "Unsupported",
    "advise",
    "compare",
    "machine",
    "machines",
    "predict",
    "sweep",
]
