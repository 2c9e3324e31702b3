"""Scores Cyclecast's instructions_executed against exact counts, or with --timed its times against the host's."""

import argparse
import os
import random
import re
import subprocess
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from builds import ARM_TARGETS, HASWELL, Build, Case, builds_of, write_sources
from counters import Count, Counter
from generator import generate
from kernels import read_folder
from predictions import predict
from score import Result, result_line, score_of, table_lines
from support import OracleError
from timing import TimedResult, can_be_timed, host_target, measured_cycles, timed_table_lines
from truth import true_counts

ROOT = Path(__file__).resolve().parents[2]
TELLING_ERROR = 0.25


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 benchmarks/oracle", description=__doc__)
    add = parser.add_argument
    add("--program", type=Path, default=ROOT / "build/bin/cyclecast", help="the cyclecast to score")
    add("--cache", type=Path, default=ROOT / ".cache/oracle", help="where sources and true counts are kept")
    add("--corpus", type=Path, metavar="FOLDER", help="score these kernels, and no others")
    add("--seed", type=int, default=1, help="of the generated kernels and of --sample; default 1")
    add("--generated", type=int, default=160, metavar="N", help="how many kernels to generate; default 160")
    add("--filter", default="", metavar="REGEX", help="of names such as 'stencils/heat.c gcc -O3 grace'")
    add("--sample", type=positive, metavar="N", help="only so many builds, drawn at random")
    add("--jobs", type=positive, default=os.cpu_count(), metavar="N", help="processes at a time")
    add("--aarch64", action="store_true", help="build for three Arm machines, and count with qemu")
    add("--qemu", action="store_true", help="count x86-64 code with qemu too, which needs no AVX2 on the host")
    add("--count-only", action="store_true", help="print the true counts, and predict nothing")
    add("--timed", type=Path, metavar="HOST.toml", help="score times, with this host's machine file")
    add("--seconds", type=positive, default=40, metavar="S", help="how long --timed samples; default 40")
    add("--verbose", action="store_true", help="print a line for each hit too")
    return parser.parse_args()


def chosen_builds(options: argparse.Namespace) -> list[Build]:
    if options.corpus:
        kernels = read_folder(options.corpus)
    else:
        kernels = read_folder(ROOT / "tests/oracle/corpus") + generate(options.seed, options.generated)
    if options.timed:
        builds = builds_of(kernels, [host_target(options.program, options.timed)], ["-O3"])
    else:
        builds = builds_of(kernels, ARM_TARGETS if options.aarch64 else [HASWELL])
    builds = [build for build in builds if re.search(options.filter, build.name)]
    if options.sample is not None:
        # Ranking by name keeps most of a sample when kernels are added, and makes it a part of any larger one.
        builds.sort(key=lambda build: random.Random(f"{options.seed} {build.name}").random())
        builds = sorted(builds[: options.sample], key=lambda build: build.name)
    if not builds:
        raise OracleError("no build is left; widen --filter or --sample")
    return builds


def count_cases(cases: list[Case], options: argparse.Namespace, pool: Executor) -> dict[str, Count | str]:
    counts: dict[str, Count | str] = {}
    for target in dict.fromkeys(case.build.target for case in cases):
        counter = Counter(target, emulates=options.aarch64 or options.qemu)
        counts |= true_counts([case for case in cases if case.build.target == target], counter, options.cache, pool)
    return counts


def run_oracle(options: argparse.Namespace, pool: Executor) -> bool:
    builds = chosen_builds(options)
    write_sources(builds, options.cache)
    cases = [Case(build, sizes) for build in builds for sizes in build.kernel.sizes]
    counts = count_cases(cases, options, pool)
    counted = []
    for case in cases:
        count = counts[case.name]
        if isinstance(count, str):
            print(f"UNCOUNTED {case.name}: {count}")
        elif options.count_only:
            print(f"{case.name}: {count.own} + {count.library} in libraries")
        else:
            counted.append((case, count))
    uncounted = sum(isinstance(count, str) for count in counts.values())
    if not counted:
        return uncounted == 0

    results = []
    predictions = pool.map(lambda pair: predict(pair[0], options.program, options.cache), counted)
    for (case, count), prediction in zip(counted, predictions, strict=True):
        results.append(Result(case, count, prediction))
        if options.verbose or not results[-1].is_hit:
            print(result_line(results[-1]), flush=True)
    print(*table_lines(results), sep="\n")
    kernel_count = len({build.kernel.name for build in builds})
    print(f"\n{kernel_count} kernels, {len(builds)} builds; {uncounted} cases could not be counted")
    return score_of(results).passes and uncounted == 0


def run_timed(options: argparse.Namespace, pool: Executor) -> bool:
    builds = chosen_builds(options)
    write_sources(builds, options.cache)
    cases = [Case(build, sizes) for build in builds for sizes in build.kernel.sizes]
    times = measured_cycles(cases, options.seconds, options.cache, pool)
    timed = [(case, cycles) for case, cycles in zip(cases, times, strict=True) if can_be_timed(case, cycles)]
    results = []
    predictions = pool.map(lambda pair: predict(pair[0], options.program, options.cache), timed)
    for (case, cycles), prediction in zip(timed, predictions, strict=True):
        results.append(TimedResult(case, cycles, prediction))
        if options.verbose or abs(results[-1].error or 1) > TELLING_ERROR:
            print(results[-1].line(), flush=True)
    print(*timed_table_lines(results), sep="\n")
    return True


def main() -> int:
    options = parse_options()
    options.cache = options.cache.resolve()
    options.program = options.program.absolute()
    pool = ThreadPoolExecutor(options.jobs)
    try:
        return 0 if (run_timed if options.timed else run_oracle)(options, pool) else 1
    except (OracleError, OSError, re.error, subprocess.TimeoutExpired) as error:
        print(f"oracle: {error}", file=sys.stderr)
        return 2
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    sys.exit(main())
