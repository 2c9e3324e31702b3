"""The package against the program that ships in it."""

import importlib
import json
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import cyclecast

pandas: Any = importlib.import_module("pandas")  # It has no stubs of its own.

JACOBI = """
void jacobi(int n, const double a[restrict][n], double b[restrict][n]) {
  for (int j = 1; j < n - 1; ++j)
    for (int i = 1; i < n - 1; ++i) b[j][i] = 0.25 * (a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i]);
}
"""
SEARCH = "int find(const int* a) {\n  int i = 0;\n  while (a[i] > 0) ++i;\n  return i;\n}\n"


@pytest.fixture(autouse=True)
def sources(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("jacobi.c").write_text(JACOBI)
    Path("search.c").write_text(SEARCH)
    Path("columns.c").write_text(
        JACOBI.replace("int j = 1; j < n - 1; ++j", "@")
        .replace("int i = 1; i < n - 1; ++i", "int j = 1; j < n - 1; ++j")
        .replace("@", "int i = 1; i < n - 1; ++i")
    )


def program_json(subcommand: str, words: str) -> Any:
    command = [sys.executable, "-m", "cyclecast", subcommand, "--json", *words.split()]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def test_a_prediction_equals_the_programs() -> None:
    result = cyclecast.predict("jacobi.c", machine="grace", sizes={"n": 4000}, cores=72)
    expected = program_json("predict", "jacobi.c -m grace -p n=4000 --cores 72")
    assert result.to_dict() == expected
    assert result.seconds == expected["seconds"]
    assert result.seconds_range == tuple(expected["seconds_range"])
    assert result.loops[0].bottleneck == expected["loops"][0]["bottleneck"]
    assert result.loops[0].to_dict() == expected["loops"][0]
    assert result.require_complete() is result


def test_options_have_the_programs_meaning() -> None:
    result = cyclecast.predict(
        Path("jacobi.c"),
        "xeon-6148",
        function="jacobi",
        compiler="clang-22",
        flags="-O2 -fno-vectorize",
        sizes={"n": 900},
        cores="all",
        cold=True,
        placement="spread",
        first_touch="serial",
        overrides={"clock": "3GHz"},
    )
    assert result.to_dict() == program_json(
        "predict",
        "jacobi.c -m xeon-6148 -f jacobi --compiler clang-22 -p n=900 --cores all --cold --placement spread "
        "--first-touch serial --set clock=3GHz -- -O2 -fno-vectorize",
    )


def test_a_program_is_compiled_once() -> None:
    expected = cyclecast.predict("jacobi.c", "xeon-6148", sizes={"n": 3000}, overrides={"caches.L3.size": "1 GiB"})
    program = cyclecast.Program("jacobi.c", "xeon-6148")
    Path("jacobi.c").unlink()
    assert program.predict(sizes={"n": 3000}, overrides={"caches.L3.size": "1 GiB"}).seconds == expected.seconds
    assert program.predict(sizes={"n": 3000}).seconds != expected.seconds

    def seconds_at(n: int) -> float | None:
        return program.predict(sizes={"n": n}).seconds

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(seconds_at, range(10, 400))) == [seconds_at(n) for n in range(10, 400)]


def test_other_threads_run_while_the_library_works() -> None:
    # This compiler waits for a line that only Python can send.
    Path("waiting-cc").write_text(
        '#!/bin/sh\n[ -e sent ] || { touch waiting; until [ -e sent ]; do sleep 0.01; done; }\nexec clang-22 "$@"\n'
    )
    Path("waiting-cc").chmod(0o755)

    def send() -> None:
        while not Path("waiting").exists():
            threading.Event().wait(0.01)
        Path("sent").touch()

    threading.Thread(target=send, daemon=True).start()
    assert cyclecast.predict("jacobi.c", "xeon-6148", compiler="./waiting-cc", sizes={"n": 100}).seconds


def test_exceptions_carry_diagnostics_and_name_keywords() -> None:
    with pytest.raises(cyclecast.InputError, match='sizes={"n": 1000}') as missing:
        cyclecast.predict("jacobi.c", "grace")
    (diagnostic,) = pickle.loads(pickle.dumps(missing.value)).diagnostics
    assert (diagnostic.role, diagnostic.file, diagnostic.message) == ("error", "jacobi.c", "no value for n")

    Path("bad.toml").write_text("format = 1\nextends = 'grace'\nclok = '1 GHz'\n")
    with pytest.raises(cyclecast.InputError) as bad:
        cyclecast.predict("jacobi.c", "bad.toml")
    assert bad.value.diagnostics[0].line == 3

    result = cyclecast.predict("search.c", "grace")
    assert result.seconds is None
    assert not result.complete
    with pytest.raises(cyclecast.Unsupported, match=r"trips={3: N}") as unknown:
        result.require_complete()
    assert [(each.kind, each.line) for each in unknown.value.diagnostics] == [("data-dependent-trips", 3)]
    assert cyclecast.predict("search.c", "grace", trips={3: 50}).seconds


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"core": 2}, TypeError),
        ({"cores": 1.5}, TypeError),
        ({"cores": -1}, cyclecast.InputError),
        ({"cores": 999}, cyclecast.InputError),
        ({"branch": 2}, cyclecast.InputError),
        ({"placement": "near"}, cyclecast.InputError),
        ({"sizes": {"n": float("nan")}}, cyclecast.InputError),
        ({"overrides": {"clok": 1}}, cyclecast.InputError),
    ],
)
def test_bad_options_are_refused(options: dict[str, Any], error: type[Exception]) -> None:
    with pytest.raises(error):
        cyclecast.predict("jacobi.c", "grace", **{"sizes": {"n": 100}, **options})


def test_a_sweep_takes_ranges_and_values() -> None:
    ranged = cyclecast.sweep("jacobi.c", "xeon-6148", sizes={"n": "100:300:3"}, cores="1:2")
    assert ranged.to_dict() == program_json("sweep", "jacobi.c -m xeon-6148 -p n=100:300:3 --cores 1:2")
    assert (
        cyclecast.sweep("jacobi.c", "xeon-6148", sizes={"n": range(100, 301, 100)}, cores=[1, 2]).table == ranged.table
    )
    clocks = pandas.DataFrame(
        cyclecast.sweep("jacobi.c", "xeon-6148", sizes={"n": 30}, overrides={"clock": ["1 GHz", "2 GHz"]})
    )
    assert list(clocks["clock"]) == [1e9, 2e9]
    assert clocks["seconds"][0] == pytest.approx(2 * clocks["seconds"][1])
    with pytest.raises(cyclecast.InputError, match="nothing varies"):
        cyclecast.sweep("jacobi.c", "grace", sizes={"n": 10})


def test_comparisons_and_advice_equal_the_programs() -> None:
    comparison = cyclecast.compare(["columns.c", "jacobi.c"], ["xeon-6148", "grace"], sizes={"n": 4000})
    assert comparison.to_dict() == program_json("compare", "columns.c jacobi.c -m xeon-6148 -m grace -p n=4000")
    frame = pandas.DataFrame(comparison.table).set_index(["variant", "machine"])
    assert frame["one_core_speed_up"]["jacobi.c", "xeon-6148"] > 1.5
    advice = cyclecast.advise("columns.c", "xeon-6148", sizes={"n": 4000})
    assert advice.to_dict() == program_json("advise", "columns.c -m xeon-6148 -p n=4000")
    assert advice.table[0]["kind"] == "interchange"


def test_results_show_in_a_notebook() -> None:
    result = cyclecast.predict("jacobi.c", "xeon-6148", sizes={"n": 4000})
    sweep = cyclecast.sweep("jacobi.c", "xeon-6148", sizes={"n": [100, 1000, 10000]})
    comparison = cyclecast.compare("jacobi.c", ["xeon-6148", "grace"], sizes={"n": 4000})
    for report in (result, sweep, comparison, cyclecast.advise("columns.c", "xeon-6148", sizes={"n": 4000})):
        assert "</svg>" in (report._repr_svg_() or "")
        assert len(pandas.DataFrame(report)) == len(report.table) > 0
    assert "cy/CL" in repr(result)
    assert result.plot("ecm").svg != result.plot().svg
    with pytest.raises(cyclecast.InputError, match="did you mean 'scaling'"):
        result.plot("scalng")


def test_the_catalogue_ships_with_it() -> None:
    assert "grace" in cyclecast.machines()
    assert cyclecast.machine("grace") == program_json("machines", "show grace")


def test_the_example_finds_a_design() -> None:
    example = Path(__file__).parents[2] / "examples/design_space.py"
    output = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True).stdout
    assert "The cheapest design within" in output
