import enum
import os

all_cores: int

class Input:
    def __init__(
        self,
        file: str | os.PathLike[str],
        machine: str,
        function: str,
        compiler: str,
        flags: list[str],
        overrides: list[str],
        compile_commands: str,
        /,
    ) -> None: ...

class Conditions:
    sizes: dict[str, float]
    cores: int
    cold: bool
    smt: int
    ranks: int
    overrides: list[str]
    branch: dict[str, float]
    mispredict: dict[str, float]
    trips: dict[str, float]
    locality: dict[str, float]
    span: dict[str, str]
    prices: dict[str, str]
    spread: bool
    serial_first_touch: bool
    simulate: bool
    launch: str

class AxisKind(enum.Enum):
    size = 0
    cores = 1
    machine_key = 2

class Axis:
    def __init__(self, kind: AxisKind, name: str, range: str, values: list[str], /) -> None: ...

class Diagnostic:
    kind: str
    role: str
    file: str
    line: int
    message: str
    cure: str

class Loop:
    function: str
    line: int
    unsupported: str
    cycles_per_cl: float | None
    seconds: float | None
    bottleneck: str
    diagnostics: list[Diagnostic]
    seconds_range: tuple[float, float] | None

class Result:
    seconds: float | None
    modelled_seconds: float | None
    seconds_range: tuple[float, float] | None
    loops: list[Loop]
    assumptions: list[str]
    diagnostics: list[Diagnostic]
    json: str

class Report:
    def complete(self) -> bool: ...
    def json(self) -> str: ...
    def text(self) -> str: ...
    def plot_kinds(self) -> list[str]: ...
    def svg(self, kind: str, /) -> str: ...

class Predictor:
    def __init__(self, input: Input, /) -> None: ...
    def predict(self, conditions: Conditions, /) -> Result: ...
    def evaluate(self, conditions: Conditions, /) -> Result: ...
    def report(self, conditions: Conditions, /) -> Report: ...
    def advise(self, conditions: Conditions, /) -> Report: ...

def sweep(input: Input, axes: list[Axis], conditions: Conditions, /) -> Report: ...
def compare(inputs: list[Input], machines: list[str], conditions: Conditions, /) -> Report: ...
def machine_json(machine: str, overrides: list[str], /) -> str: ...
def machine_names() -> list[str]: ...
def recorded_ranks(file: str | os.PathLike[str], /) -> int: ...
