"""Compares predictions with true counts."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

from builds import Case
from counters import Count
from predictions import Prediction

TOLERANCE = 0.10
LEAST_SHARE = 0.97
WORST_FACTOR = 1.5


@dataclass(frozen=True)
class Result:
    case: Case
    truth: Count
    prediction: Prediction

    @property
    def ratio(self) -> float | None:
        predicted = self.prediction.instructions
        return None if predicted is None else predicted / self.truth.total

    @property
    def is_hit(self) -> bool:
        return self.prediction.is_ok and self.ratio is not None and abs(self.ratio - 1) <= TOLERANCE


@dataclass(frozen=True)
class Score:
    cases: int
    hits: int
    refusals: int
    worst_factor: float  # Too high or too low, among those that were not refused.

    @property
    def share(self) -> float:
        return self.hits / self.cases

    @property
    def passes(self) -> bool:
        return self.share >= LEAST_SHARE and self.worst_factor <= WORST_FACTOR


def score_of(results: Sequence[Result]) -> Score:
    ratios = [one.ratio for one in results if one.prediction.is_ok and one.ratio is not None]
    worst = max((max(ratio, 1 / ratio) if ratio > 0 else inf for ratio in ratios), default=1)
    return Score(len(results), sum(one.is_hit for one in results), len(results) - len(ratios), worst)


def result_line(result: Result) -> str:
    truth, prediction = result.truth, result.prediction
    true = f"true {truth.total}" + (f" ({truth.library} in libraries)" if truth.library else "")
    if result.ratio is not None and prediction.is_ok:
        word = "HIT" if result.is_hit else "MISS"
        verdict = f"{word} {result.ratio:.2f}x {result.case.name}: {prediction.instructions:.0f}, {true}"
    else:
        verdict = f"REFUSED {result.case.name}: {prediction.reason}; {true}"
    return f"{verdict} $ {shlex.join(prediction.command)}"


GROUPINGS: dict[str, Callable[[Result], str]] = {
    "Kind": lambda one: one.case.build.kernel.kind,
    "Compiler": lambda one: f"{one.case.build.compiler} {one.case.build.level}",
    "Machine": lambda one: one.case.build.target.machine,
    "Libraries": lambda one: "called" if one.truth.library else "not called",
    "All": lambda _: "all",
}


def table_lines(results: Sequence[Result]) -> Iterator[str]:
    for title, group_of in GROUPINGS.items():
        groups = defaultdict(list)
        for result in results:
            groups[group_of(result)].append(result)
        yield f"\n{title:24}{'cases':>7}{'within 10%':>12}{'refused':>9}{'worst ok':>10}"
        for name, group in sorted(groups.items()):
            score = score_of(group)
            yield f"  {name:22}{score.cases:7}{score.share:12.1%}{score.refusals:9}{score.worst_factor:9.2f}x"
