"""The program's subcommands as functions."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from . import _core
from ._options import (
    Cores,
    File,
    Options,
    Setting,
    SweepOptions,
    conditions_of,
    input_of,
    settings_of,
    split_options,
    text_of,
)
from ._prediction import Program, Result
from ._reports import Advice, Comparison, Sweep


def compiled(file: File, machine: File, options: Mapping[str, Any]) -> tuple[Program, dict[str, Any]]:
    build, run = split_options(options)
    return Program(file, machine, overrides=run.pop("overrides", None), **build), run


def predict(file: File, machine: File, **options: Unpack[Options]) -> Result:
    """How long it runs. For many predictions of one input, make a Program."""
    program, run = compiled(file, machine, options)
    return program.predict(**run)


def advise(file: File, machine: File, **options: Unpack[Options]) -> Advice:
    """Changes to the code and the machine, ranked by their predicted gain."""
    program, run = compiled(file, machine, options)
    return program.advise(**run)


def compare(
    files: File | Sequence[File | tuple[File, str]], machines: File | Sequence[File], **options: Unpack[Options]
) -> Comparison:
    """Every file, or pair of a file and a function, on every machine: on one core, and on `cores` or all."""
    build, run = split_options(options)
    listed = [files] if isinstance(files, str | os.PathLike) else files
    variants = [each if isinstance(each, tuple) else (each, build.get("function")) for each in listed]
    inputs = [input_of(file, "", build | {"function": function}, None) for file, function in variants]
    names = [machines] if isinstance(machines, str | os.PathLike) else machines
    ranks = _core.recorded_ranks(variants[0][0]) if variants else 1
    conditions = conditions_of({"cores": "all"} | run, ranks)
    return Comparison(_core.compare(inputs, [os.fspath(name) for name in names], conditions))


def take_axes(kind: _core.AxisKind, given: Mapping[str, Any], axes: list[_core.Axis]) -> dict[str, Any]:
    """Appends an axis for each entry that has several values, and returns the others."""
    fixed = {}
    for name, value in given.items():
        if isinstance(value, str) and ":" in value:
            axes.append(_core.Axis(kind, name, value, []))
        elif isinstance(value, Iterable) and not isinstance(value, str):
            axes.append(_core.Axis(kind, name, "", [text_of(each) for each in value]))
        else:
            fixed[name] = value
    return fixed


def sweep(
    file: File,
    machine: File,
    *,
    sizes: Mapping[str, float | str | Iterable[float]] | None = None,
    overrides: Mapping[str, Setting | Iterable[Setting]] | None = None,
    cores: Cores | str | Iterable[int] | None = None,
    **options: Unpack[SweepOptions],
) -> Sweep:
    """Predicts every combination of what has several values, or a range such as "100:10000:50:log"."""
    build, run = split_options(options)
    axes: list[_core.Axis] = []
    run["sizes"] = take_axes(_core.AxisKind.size, sizes or {}, axes)
    run["overrides"] = take_axes(_core.AxisKind.machine_key, overrides or {}, axes)
    run |= take_axes(_core.AxisKind.cores, {"cores": cores}, axes)
    conditions = conditions_of(run, _core.recorded_ranks(file))
    return Sweep(_core.sweep(input_of(file, machine, build, None), axes, conditions))


def machines() -> list[str]:
    """The names in the catalogue, sorted."""
    return _core.machine_names()


def machine(name: File, overrides: Mapping[str, Setting] | None = None) -> dict[str, Any]:
    """Its figures, in bytes, seconds and cycles."""
    figures: dict[str, Any] = json.loads(_core.machine_json(os.fspath(name), settings_of(overrides)))
    return figures
