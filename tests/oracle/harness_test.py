"""Tests the instrument: benchmarks/oracle must count exactly, and must fail what is wrong."""

import platform
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import ARM_TARGETS, HASWELL, Build, Case, Target, write_sources
from counters import Count, Counter
from generator import generate
from kernels import Kernel, read_folder, split_kernels
from predictions import Prediction
from score import Result, score_of
from support import OracleError
from truth import true_counts

BASELINE = Target("", "x86_64", "-march=x86-64", "qemu64")

# Each spins for 2 n + 1 instructions. The x86 one has one more, long enough for two lines of qemu's log.
SPINS = {
    "x86_64": "movabsq $0x123456789abc, %rax; 1: decq %rdi; jnz 1b; ret",
    "aarch64": "1: subs x0, x0, #1; b.ne 1b; ret",
}

# Each stops the program unless its arguments arrived.
CHECKED_C = """
// kernel: checked(n, 0.5, single(2), ramp(i32, n), rows(f64, 2, n), 1, 2, 3, 4, 5, record(n, ramp(i64, n)))
// sizes: n=5
struct pair { long n, *values; };
void checked(int n, double d, float f, int *ramp, double **rows, int a, int b, int c, int e, int g, struct pair *p) {
  if (n != 5 || d != 0.5 || f != 2 || ramp[4] != 4 || g != 5 || p->n != 5 || p->values[3] != 3) __builtin_trap();
  if ((long)ramp % 64 != 0 || rows[1] - rows[0] < 512) __builtin_trap();
}
"""
CHECKED_FORTRAN = """
! kernel: checked(n, shaped("a", ramp(f64, 3 * n), n, 3))
! sizes: n=5
subroutine checked(n, a)
  integer :: n
  real(8) :: a(:, :)
  if (n /= 5 .or. size(a, 1) /= 5 .or. size(a, 2) /= 3 .or. a(2, 3) /= 11) error stop
end subroutine
"""


def kernel_of(text: str, file: str = "test.c") -> Kernel:
    return split_kernels(Path(file), text)[0]


def count(builds: list[Build], emulates: bool) -> list[Count | str]:
    cases = [Case(build, sizes) for build in builds for sizes in build.kernel.sizes]
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(1) as pool:
        write_sources(builds, Path(cache))
        counts = true_counts(cases, Counter(builds[0].target, emulates), Path(cache), pool)
    return [counts[case.name] for case in cases]


def spin(target: Target) -> Build:
    assembly = f".globl spin; .type spin, %function; spin: {SPINS[target.isa]}; .size spin, .-spin"
    text = f'// kernel: spin(n)\n// sizes: n=1 | n=1000\n__asm__("{assembly}");'
    return Build(kernel_of(text), target, "clang-22", "-O2")


class ArmCounts(unittest.TestCase):
    def test_qemu_gives_the_count_derived_by_hand(self) -> None:
        self.assertEqual(count([spin(ARM_TARGETS[0])], emulates=True), [Count(3, 0), Count(2001, 0)])

    def test_vectors_have_the_length_of_the_machine(self) -> None:
        text = """// kernel: length(n)\n// sizes: n=32 | n=16
            #include <arm_sve.h>
            void length(long n) { if (svcntb() != n) __builtin_trap(); }"""
        right, wrong = count([Build(kernel_of(text), ARM_TARGETS[1], "gcc", "-O2")], emulates=True)
        self.assertIsInstance(right, Count)
        self.assertIsInstance(wrong, str)


@unittest.skipUnless(platform.machine() == "x86_64", "needs compilers for x86-64")
class X86Counts(unittest.TestCase):
    def test_both_counters_give_the_count_derived_by_hand(self) -> None:
        for emulates in (False, True):
            self.assertEqual(count([spin(BASELINE)], emulates), [Count(4, 0), Count(2002, 0)])

    def test_arguments_arrive(self) -> None:
        fortran = kernel_of(CHECKED_FORTRAN, "test.f90")
        builds = [Build(fortran, BASELINE, compiler, "-O2") for compiler in ("flang-22", "gfortran")]
        for result in count([Build(kernel_of(CHECKED_C), BASELINE, "gcc", "-O2"), *builds], emulates=True):
            self.assertIsInstance(result, Count)

    def test_library_instructions_are_kept_apart(self) -> None:
        text = """// kernel: clear(i8(n), n)\n// sizes: n=100 | n=100000
            void clear(char *bytes, long n) { __builtin_memset(bytes, 0, n); }"""
        for emulates in (False, True):
            short, long = count([Build(kernel_of(text), BASELINE, "gcc", "-O2")], emulates)
            assert isinstance(short, Count) and isinstance(long, Count)
            self.assertEqual(short.own, long.own)
            self.assertGreater(long.library, short.library + 1000)


class Kernels(unittest.TestCase):
    def test_a_statement_names_its_line_in_the_kernels_own_file(self) -> None:
        text = "// sizes: n=8\n// kernel: a()\nA\n// kernel: b(n)\nfor (n) // trips: n / 2\nif // branch: 0.25\n"
        second = split_kernels(Path("test.c"), text)[1]
        self.assertEqual(second.statements({"n": 8}), [("--trips", "3=4"), ("--branch", "4=0.25")])
        self.assertEqual(second.parameters({"n": 8, "m": 2}), {"n": 8})

    def test_an_unknown_name_is_reported_with_its_line(self) -> None:
        with self.assertRaisesRegex(OracleError, "test.c:2: 'm' is not a size"):
            kernel_of("// sizes: n=8\n// kernel: a(f64(m))\n").arguments({"n": 8})

    def test_the_corpus_starts_with_short_rows(self) -> None:
        kernels = read_folder(Path(__file__).with_name("corpus"))
        self.assertGreaterEqual(len(kernels), 150)
        for kernel in kernels:
            self.assertLess(kernel.parameters(kernel.sizes[0]).get("n", 0), 40, kernel.name)

    def test_a_seed_repeats_and_another_differs(self) -> None:
        def bodies(seed: int) -> set[str]:
            return {kernel.text.split("\n", 2)[2].replace(kernel.function, "") for kernel in generate(seed, 100)}

        self.assertEqual(bodies(1), bodies(1))
        self.assertGreaterEqual(len(bodies(2) - bodies(1)), 98)


class Scores(unittest.TestCase):
    @staticmethod
    def results(*predicted: float | None, is_ok: bool = True) -> list[Result]:
        case = Case(spin(HASWELL), {})
        return [Result(case, Count(60, 40), Prediction([], one, is_ok, "")) for one in predicted]

    def test_a_refusal_is_a_miss(self) -> None:
        score = score_of(self.results(91, 109, 111, None) + self.results(100, 900, is_ok=False))
        self.assertEqual((score.hits, score.refusals, score.worst_factor), (2, 3, 1.11))

    def test_97_in_100_must_hit(self) -> None:
        self.assertTrue(score_of(self.results(*[100] * 97, *[120] * 3)).passes)
        self.assertFalse(score_of(self.results(*[100] * 96, *[120] * 4)).passes)

    def test_one_gross_error_fails_all(self) -> None:
        for wrong in (0, 66, 151):
            self.assertFalse(score_of(self.results(*[100] * 99, wrong)).passes)


if __name__ == "__main__":
    unittest.main()
