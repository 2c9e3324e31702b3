"""A compiled input, and its predictions."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Unpack

from . import _core
from ._errors import Diagnostic, Unsupported, diagnostics_from
from ._options import BuildOptions, File, RunOptions, Setting, conditions_of, input_of
from ._reports import Advice, Report, Row, flat


class Loop:
    """An innermost loop. Times are wall times for the whole team; what it lacks is None."""

    def __init__(self, result: "Result", index: int, times: _core.Loop) -> None:
        self._result, self._index = result, index
        self.function = times.function
        self.line = times.line
        self.seconds = times.seconds
        self.cycles_per_cl = times.cycles_per_cl
        self.bottleneck = times.bottleneck or None
        self.unsupported = times.unsupported or None

    @property
    def seconds_range(self) -> tuple[float, float] | None:
        return self._result._whole.loops[self._index].seconds_range

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return diagnostics_from(self._result._whole.loops[self._index].diagnostics)

    def to_dict(self) -> dict[str, Any]:
        """Its part of the JSON."""
        loop: dict[str, Any] = self._result.to_dict()["loops"][self._index]
        return loop

    def __repr__(self) -> str:
        return f"Loop({self.function}:{self.line}, seconds={self.seconds}, bottleneck={self.bottleneck!r})"


class Result(Report):
    """A prediction. Its times are there at once, and all else is worked out when it is first asked for.

    `seconds` is None if a loop cannot be modelled. Its table has a row for each loop.
    """

    def __init__(self, predictor: _core.Predictor, conditions: _core.Conditions) -> None:
        self._predictor, self._conditions = predictor, conditions
        self._times = predictor.evaluate(conditions)
        self.seconds = self._times.seconds
        self.modelled_seconds = self._times.modelled_seconds

    @cached_property
    def _whole(self) -> _core.Result:
        return self._predictor.predict(self._conditions)

    @cached_property
    def _report(self) -> _core.Report:
        return self._predictor.report(self._conditions)

    @property
    def loops(self) -> list[Loop]:
        return [Loop(self, index, times) for index, times in enumerate(self._times.loops)]

    @property
    def seconds_range(self) -> tuple[float, float] | None:
        return self._whole.seconds_range

    @property
    def assumptions(self) -> list[str]:
        return self._whole.assumptions

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return diagnostics_from(self._whole.diagnostics)

    @cached_property
    def table(self) -> list[Row]:
        return [flat(loop) for loop in self.to_dict()["loops"]]

    def to_dict(self) -> dict[str, Any]:
        parsed: dict[str, Any] = json.loads(self._whole.json)
        return parsed

    def require_complete(self) -> "Result":
        """Returns it, or raises Unsupported with all that withholds its total."""
        unknown = [] if self.seconds is not None else [each for each in self.diagnostics if each.role == "unknown"]
        if unknown:
            raise Unsupported("\n".join("; ".join(filter(None, (d.message, d.cure))) for d in unknown), unknown)
        return self


class Program:
    """An input that is compiled once, for any number of predictions. Threads may share it."""

    def __init__(
        self,
        file: File,
        machine: File,
        *,
        overrides: Mapping[str, Setting] | None = None,
        **options: Unpack[BuildOptions],
    ) -> None:
        self._predictor = _core.Predictor(input_of(file, machine, options, overrides))
        self._ranks = _core.recorded_ranks(file)

    def predict(self, **options: Unpack[RunOptions]) -> Result:
        return Result(self._predictor, conditions_of(options, self._ranks))

    def advise(self, **options: Unpack[RunOptions]) -> Advice:
        return Advice(self._predictor.advise(conditions_of(options, self._ranks)))
