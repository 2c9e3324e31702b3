"""The cost of a further evaluation of a stencil from Python. Run it with the package installed, on an idle host."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cyclecast

ROUNDS, CALLS = 9, 1000


def microseconds_a_call(call: Callable[[int], object]) -> float:
    rounds = []
    for first in range(1000, 1000 + ROUNDS * CALLS, CALLS):
        start = time.perf_counter()
        for n in range(first, first + CALLS):
            call(n)
        rounds.append((time.perf_counter() - start) / CALLS * 1e6)
    return statistics.median(rounds)


def main() -> None:
    start = time.perf_counter()
    program = cyclecast.Program(Path(__file__).parent / "inputs/jacobi.c", machine="grace")
    program.predict(sizes={"n": 999})
    first = (time.perf_counter() - start) * 1e6
    print(f"{'compiling, and the first':28}{first:10.0f} us")
    cases: dict[str, Callable[[int], object]] = {
        "a new size": lambda n: program.predict(sizes={"n": n}).seconds,
        "a new size and team": lambda n: program.predict(sizes={"n": n}, cores=1 + n % 72).loops[0].bottleneck,
        "a changed machine": lambda n: (
            program.predict(sizes={"n": 4000}, overrides={"caches.L3.size": f"{n} MiB"}).seconds
        ),
    }
    for name, call in cases.items():
        each = microseconds_a_call(call)
        print(f"{name:28}{each:10.1f} us, 1/{first / each:.0f} of the first")


if __name__ == "__main__":
    main()
