"""The true count of each case, kept on disk under a hash of all that decides it."""

import json
import tempfile
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import asdict
from pathlib import Path

from builds import Case
from counters import Call, Count, Counter
from memory import image_of
from support import digest, write_atomically

CASES_PER_PROCESS = {"callgrind": 400, "qemu": 100}  # Starting either takes seconds, and qemu's log is large.


def image_for(case: Case) -> bytes:
    kernel = case.build.kernel
    return image_of(kernel.arguments(case.sizes), case.build.compiler, kernel.language == "fortran")


def count_file(case: Case, counter: Counter, cache: Path) -> Path:
    return cache / "counts" / f"{digest(case.build.key(), counter.name, image_for(case))}.json"


def count_batch(cases: Sequence[Case], counter: Counter, driver: Path, cache: Path) -> list[Count | str]:
    with tempfile.TemporaryDirectory() as scratch:
        calls = []
        for case in cases:
            library = case.build.library(cache)
            content = image_for(case)
            image = Path(scratch) / digest(content)
            image.write_bytes(content)
            calls.append(Call(library, case.build.symbol(library), image))
        results = counter.count(driver, calls)
    for case, result in zip(cases, results, strict=True):
        if isinstance(result, Count):
            write_atomically(count_file(case, counter, cache), json.dumps(asdict(result)).encode())
    return results


def true_counts(cases: Sequence[Case], counter: Counter, cache: Path, pool: Executor) -> dict[str, Count | str]:
    """By the case's name: its count, or why there is none."""
    files = {case.name: count_file(case, counter, cache) for case in cases}
    results: dict[str, Count | str] = {
        name: Count(**json.loads(file.read_text())) for name, file in files.items() if file.exists()
    }
    missing = [case for case in cases if case.name not in results]
    if not missing:
        return results
    builds = {case.build.name: case.build for case in missing}
    list(pool.map(lambda build: build.library(cache), builds.values()))
    length = CASES_PER_PROCESS["qemu" if counter.emulates else "callgrind"]
    batches = [missing[start : start + length] for start in range(0, len(missing), length)]
    with tempfile.TemporaryDirectory() as scratch:
        driver = counter.build_driver(Path(scratch))
        counted = pool.map(lambda batch: count_batch(batch, counter, driver, cache), batches)
        results.update(zip((case.name for case in missing), (one for batch in counted for one in batch), strict=True))
    return results
