"""Searches for the cheapest processor that runs the Lagrange-remap solver nearly as fast as the best one.

The solver is compiled once. Each design then changes the last cache, the memory bandwidth and the cores.
"""

import itertools
from dataclasses import dataclass

import cyclecast

CACHE_MIB = [32, 64, 128, 256, 512]
BANDWIDTH_GB_S = [100, 200, 300, 400, 600, 800]
CORES = [8, 16, 24, 32, 48, 64, 72]
ALLOWANCE = 1.25


@dataclass(frozen=True)
class Design:
    cache_mib: int
    bandwidth_gb_s: int
    cores: int

    @property
    def price(self) -> float:
        """In cores. These rates are made up: put in your own."""
        return self.cores + self.cache_mib / 4 + self.bandwidth_gb_s / 10

    def __str__(self) -> str:
        return f"{self.cores:3} cores, {self.cache_mib:3} MiB of L3, {self.bandwidth_gb_s:3} GB/s"


def time_step(solver: cyclecast.Program, design: Design) -> cyclecast.Result:
    changes = {"caches.L3.size": f"{design.cache_mib} MiB", "memory.bandwidth": f"{design.bandwidth_gb_s} GB/s"}
    return solver.predict(sizes={"nx": 2000}, cores=design.cores, overrides=changes).require_complete()


def main() -> None:
    solver = cyclecast.Program(cyclecast.KERNELS / "lagrange_remap/workload.toml", machine="grace")
    designs = [Design(*figures) for figures in itertools.product(CACHE_MIB, BANDWIDTH_GB_S, CORES)]
    seconds = {design: time_step(solver, design).seconds or 0.0 for design in designs}

    print(f"Of {len(designs)} designs, these are faster than all cheaper ones:")
    front: list[Design] = []
    for design in sorted(designs, key=lambda each: (each.price, seconds[each])):
        if not front or seconds[design] < 0.95 * seconds[front[-1]]:
            front.append(design)
            print(f"  {design}: price {design.price:3.0f}, {1e3 * seconds[design]:5.1f} ms a time step")

    good = [design for design in designs if seconds[design] <= ALLOWANCE * min(seconds.values())]
    choice = min(good, key=lambda design: design.price)
    low, high = time_step(solver, choice).seconds_range or (0.0, 0.0)
    span = f"{1e3 * low:.1f} to {1e3 * high:.1f} ms"
    print(f"The cheapest design within {ALLOWANCE - 1:.0%} of the fastest: {choice}, {span}.")


if __name__ == "__main__":
    main()
