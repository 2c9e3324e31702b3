"""Starts the program that ships in the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    program = Path(__file__).parent / "bin/cyclecast"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
