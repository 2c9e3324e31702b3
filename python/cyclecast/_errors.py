"""Diagnostics, and the exceptions that carry them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from . import _core


@dataclass(frozen=True)
class Diagnostic:
    """As in the JSON. The role is "error", "unknown", "assumption" or "note"."""

    kind: str
    role: str
    file: str | None
    line: int | None
    message: str
    cure: str | None


class Error(Exception):
    """The base of Cyclecast's exceptions."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class InputError(Error, ValueError):
    """The input or an option is wrong. The message names the cure."""


class Unsupported(Error):
    """The input is fine, but a part of it cannot be modelled."""


def diagnostics_from(found: Iterable[_core.Diagnostic]) -> list[Diagnostic]:
    return [Diagnostic(d.kind, d.role, d.file or None, d.line or None, d.message, d.cure or None) for d in found]


def error_from(message: str, found: list[_core.Diagnostic]) -> Error:
    kind = Unsupported if any(each.role == "unknown" for each in found) else InputError
    return kind(message, diagnostics_from(found))


def bad_option(fault: str, cure: str) -> InputError:
    return InputError(f"{fault}; {cure}", [Diagnostic("bad-input", "error", None, None, fault, cure)])
