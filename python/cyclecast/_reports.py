"""Results as JSON, text, tables and pictures."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import _core
from ._errors import Error

Row = dict[str, Any]


def flat(record: Mapping[str, Any], prefix: str = "") -> Row:
    """Its single values. A member's members get its name in front, and a range becomes its two ends."""
    row: Row = {}
    for key, value in record.items():
        if key.endswith("_range") and not isinstance(value, dict):
            stem = prefix + key.removesuffix("range")
            row[stem + "low"], row[stem + "high"] = value or (None, None)
        elif isinstance(value, dict):
            row |= flat(value, f"{prefix}{key}_")
        elif not isinstance(value, list):
            row[prefix + key] = value
    return row


@dataclass(frozen=True, repr=False)
class Plot:
    """A picture, which a notebook shows."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


class Report(ABC):
    """Iterating over it gives the rows of its table, so `pandas.DataFrame(report)` works too."""

    @property
    @abstractmethod
    def _report(self) -> _core.Report: ...

    @property
    @abstractmethod
    def table(self) -> list[Row]:
        """A dictionary of single values for each row."""

    def to_dict(self) -> dict[str, Any]:
        """What the program prints with --json."""
        parsed: dict[str, Any] = json.loads(self._report.json())
        return parsed

    @property
    def complete(self) -> bool:
        """Nothing in it is unknown."""
        return self._report.complete()

    @property
    def plot_kinds(self) -> list[str]:
        return self._report.plot_kinds()

    def plot(self, kind: str = "") -> Plot:
        """Needs gnuplot. The default is the first of `plot_kinds`."""
        return Plot(self._report.svg(kind))

    def __iter__(self) -> Iterator[Row]:
        return iter(self.table)

    def __repr__(self) -> str:
        return self._report.text()

    def _repr_svg_(self) -> str | None:
        try:
            return self.plot().svg
        except Error:
            return None  # The notebook then shows the text.


class MadeReport(Report):
    def __init__(self, report: _core.Report) -> None:
        self._made = report

    @property
    def _report(self) -> _core.Report:
        return self._made

    def __len__(self) -> int:
        return len(self.table)


class Comparison(MadeReport):
    """Its table has a row for each variant on each machine."""

    @cached_property
    def table(self) -> list[Row]:
        return [flat(case) for case in self.to_dict()["results"]]


class Sweep(MadeReport):
    """Its table has a row for each point and kernel."""

    @cached_property
    def table(self) -> list[Row]:
        points = self.to_dict()["points"]
        return [
            point["values"] | flat(kernel) | flat(point.get("offload", {}), "offload_")
            for point in points
            for kernel in point["kernels"]
        ]


class Advice(MadeReport):
    """Its table has a row for each change, the largest gain first."""

    @cached_property
    def table(self) -> list[Row]:
        return [flat(change) for change in self.to_dict()["changes"]]
