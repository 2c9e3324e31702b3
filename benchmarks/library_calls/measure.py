"""Prints the instructions per call of library functions, as callgrind counts them.

They are the figures of engine/program/library_functions.cpp and engine/core/math_instructions.cpp.
"""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
REPEATS = 1000
BUILDS = [
    ["g++", "-O1", "-mavx2", "-fno-builtin", str(HERE / "calls.cpp"), "-lmvec"],
    ["gfortran", str(HERE / "calls.f90")],
    ["flang-22", str(HERE / "calls.f90")],
]


def profile_of(build: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*build, "-Wl,-z,now", "-o", "calls"], cwd=folder, check=True)
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--compress-strings=no", "--callgrind-out-file=profile"]
        subprocess.run([*callgrind, "./calls", "100000"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return (Path(folder) / "profile").read_text().splitlines()


def inclusive_counts(profile: list[str]) -> Counter[str]:
    """By case of the C++ program, and by callee of the Fortran one."""
    counts: Counter[str] = Counter()
    caller = callee = ""
    for line, following in zip(profile, profile[1:], strict=False):
        key, _, value = line.partition("=")
        if key == "fn":
            caller = value
        elif key == "cfn":
            callee = value
        elif key == "calls" and caller.startswith("measured_"):
            counts[caller.removeprefix("measured_")] += int(following.split()[1])
        elif key == "calls" and caller in ("MAIN__", "_QQmain"):
            counts[callee] += int(following.split()[1])
    return counts


if __name__ == "__main__":
    for command in BUILDS:
        for name, count in sorted(inclusive_counts(profile_of(command)).items()):
            print(name, round(count / REPEATS) + 1)  # With the jump through the linkage table.
