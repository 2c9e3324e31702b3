"""Keyword arguments as the library's structures. They have the names of the program's options."""

import operator
import os
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _core
from ._errors import bad_option

File = str | os.PathLike[str]
Setting = str | float | bool
Cores = int | Literal["all"]
# One number for all, or one for each line or array.
Choice = float | Mapping[int, float] | Mapping[str, float]


class BuildOptions(TypedDict, total=False):
    function: str | None
    compiler: str | None
    flags: str | Sequence[str]
    compile_commands: File


class FixedOptions(TypedDict, total=False):
    """Those that no sweep varies."""

    smt: int
    ranks: int
    cold: bool
    branch: Choice
    mispredict: Choice
    trips: Choice
    locality: Choice
    span: Mapping[str, int | str]
    prices: Mapping[str, float]
    placement: Literal["compact", "spread"]
    first_touch: Literal["parallel", "serial"]
    cache_model: Literal["analytic", "simulate"]
    launch: Literal["waited", "queued", "graph"]


class RunOptions(FixedOptions, total=False):
    sizes: Mapping[str, float]
    cores: Cores
    overrides: Mapping[str, Setting]


class Options(BuildOptions, RunOptions, total=False):
    pass


class SweepOptions(BuildOptions, FixedOptions, total=False):
    pass


SWITCHES = {
    "placement": ("spread", ("compact", "spread")),
    "first_touch": ("serial_first_touch", ("parallel", "serial")),
    "cache_model": ("simulate", ("analytic", "simulate")),
}


def text_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_of(overrides: Mapping[str, Setting] | None) -> list[str]:
    return [f"{key}={text_of(value)}" for key, value in (overrides or {}).items()]


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for the compilers, and the others."""
    build = {name: value for name, value in options.items() if name in BuildOptions.__annotations__}
    return build, {name: value for name, value in options.items() if name not in build}


def input_of(
    file: File, machine: File, build: Mapping[str, Any], overrides: Mapping[str, Setting] | None
) -> _core.Input:
    for name in build.keys() - BuildOptions.__annotations__.keys():
        raise TypeError(f"'{name}' is no option of compiling; choose from {', '.join(BuildOptions.__annotations__)}")
    flags = build.get("flags") or []
    return _core.Input(
        file,
        os.fspath(machine),
        build.get("function") or "",
        os.fspath(build.get("compiler") or ""),
        shlex.split(flags) if isinstance(flags, str) else [os.fspath(flag) for flag in flags],
        settings_of(overrides),
        os.fspath(build.get("compile_commands") or ""),
    )


def set_option(conditions: _core.Conditions, name: str, value: Any) -> None:
    if name == "sizes":
        conditions.sizes = {key: float(size) for key, size in value.items()}
    elif name == "cores" and value == "all":
        conditions.cores = _core.all_cores
    elif name in ("cores", "smt", "ranks"):
        if not 0 < operator.index(value) < 2**31:
            raise bad_option(f"{name}={value} is out of range", "give 1 or more")
        setattr(conditions, name, operator.index(value))
    elif name == "cold":
        conditions.cold = bool(value)
    elif name == "launch":
        conditions.launch = value
    elif name == "overrides":
        conditions.overrides = settings_of(value)
    elif name in ("branch", "mispredict", "trips", "locality"):
        by_key = value if isinstance(value, Mapping) else {"": value}
        setattr(conditions, name, {str(key): float(number) for key, number in by_key.items()})
    elif name in ("span", "prices"):
        setattr(conditions, name, {key: str(figure) for key, figure in value.items()})
    elif name in SWITCHES:
        member, words = SWITCHES[name]
        if value not in words:
            raise bad_option(f"{name}={value!r} is not known", f"choose from {', '.join(words)}")
        setattr(conditions, member, value == words[1])
    else:
        raise TypeError(f"'{name}' is no option of a run; choose from {', '.join(RunOptions.__annotations__)}")


def conditions_of(options: Mapping[str, Any], recorded_ranks: int) -> _core.Conditions:
    conditions = _core.Conditions()
    conditions.ranks = recorded_ranks
    for name, value in options.items():
        if value is not None:
            set_option(conditions, name, value)
    if options.get("cores") is None:
        conditions.cores = conditions.ranks
    return conditions
