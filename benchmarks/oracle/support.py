"""Errors, files and processes."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path


class OracleError(Exception):
    """Bad input, or a tool that failed."""


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.encode() if isinstance(part, str) else part)
        hashed.update(b"\0")
    return hashed.hexdigest()[:24]


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
    os.replace(file.name, path)


def run(command: Sequence[str | Path], folder: Path | None = None) -> str:
    """Returns the output of a command that must succeed."""
    outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if outcome.returncode != 0:
        raise OracleError(f"{' '.join(map(str, command))} failed:\n{outcome.stderr}")
    return outcome.stdout
