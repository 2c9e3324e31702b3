// OpenACC and `omp target` decide what runs on the device, and when data moves.
#include "tests/offload/device.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;
using Directives = OnDevice;

const std::string sizes = "-p n=1000000 -p steps=100 ";
constexpr double array_bytes = 8e6;

std::string solver(const std::string& before, const std::string& inside,
                   const std::string& kernel = "#pragma acc parallel loop", const std::string& after = "") {
  return "void solve(int n, int steps, double* restrict a, double* restrict b) {\n" + before +
         "\n  for (int t = 0; t < steps; ++t) {\n" + inside + "\n    {\n" + kernel +
         "\n    for (int i = 1; i < n - 1; ++i) b[i] = 0.5 * (a[i - 1] + a[i + 1]);  // }\n" + kernel +
         "\n    for (int i = 1; i < n - 1; ++i) a[i] = b[i] * 0.9;\n    }\n" + after + "\n  }\n}\n";
}

const std::string region = "#pragma acc data copy(a[0:n]) \\\n create(b[0:n])";

TEST_F(Directives, ARegionInTheTimeLoopIsChargedAndAdvisedOut) {
  const auto inside = offload(solver("", region), sizes), outside = offload(solver(region, ""), sizes);
  EXPECT_EQ(copied_bytes(inside), 200 * array_bytes);
  EXPECT_EQ(copied_bytes(outside), 2 * array_bytes);
  EXPECT_EQ(inside.at("bottleneck"), "copies");
  EXPECT_EQ(inside.at("launches"), 200);
  EXPECT_EQ(inside.at("kernel_seconds"), outside.at("kernel_seconds"));

  const auto advice = on_h100("advise", solver("", region), sizes);
  const auto& best = advice.at("changes").at(0);
  EXPECT_EQ(best.at("kind"), "resident-data");
  EXPECT_EQ(best.at("line"), 4);
  EXPECT_NEAR(best.at("gain").at("team"),
              inside.at("seconds").get<double>() / outside.at("seconds").get<double>(), 1e-6);
  EXPECT_THAT(advice.at("verdict"), HasSubstr("Move the data region of line 4 out of the time loop"));
  EXPECT_THAT(on_h100("advise", solver(region, ""), sizes).dump(),
              ::testing::Not(HasSubstr("resident-data")));
}

TEST_F(Directives, WithoutARegionEachLaunchCopies) {
  const auto found = offload(solver("", ""), sizes);
  EXPECT_NEAR(copied_bytes(found, "device"), 400 * array_bytes, 1e4);
  EXPECT_NEAR(copied_bytes(found, "host"), 200 * array_bytes, 1e4);
  EXPECT_EQ(copied_bytes(offload(solver("", "", "#pragma acc kernels default(present)"), sizes)), 0);
  EXPECT_EQ(copied_bytes(offload(solver(region, "", "#pragma acc parallel loop copy(a[0:n], b[:n])"), sizes)),
            2 * array_bytes);
  EXPECT_EQ(copied_bytes(offload(solver("#pragma acc enter data copyin(a[0:n], b[0:n])", ""), sizes)),
            2 * array_bytes);
}

TEST_F(Directives, UpdatesCopyTheirSectionsAsOftenAsTheyRun) {
  const auto updated = [&](const std::string& text) {
    return copied_bytes(offload(solver(region, "", "#pragma acc parallel loop", text), sizes)) -
           2 * array_bytes;
  };
  EXPECT_EQ(updated("#pragma acc update self(a[1:10])"), 100 * 80);
  EXPECT_EQ(updated("if (t % 20 == 0) {\n#pragma acc update host(a[0:n])\n}"), 5 * array_bytes);
}

TEST_F(Directives, AsyncQueuesTheLaunches) {
  EXPECT_NEAR(offload(solver(region, ""), sizes).at("launch_seconds"), 200 * 6e-6, 1e-9);
  EXPECT_NEAR(offload(solver(region, "", "#pragma acc parallel loop async(1)"), sizes).at("launch_seconds"),
              200 * 2.42e-6, 1e-9);
}

TEST_F(Directives, OpenMpsTargetMeansTheSameWhateverTheFlags) {
  const std::string source = solver("", "#pragma omp target data map(tofrom: a[0:n]) map(alloc: b[0:n])",
                                    "#pragma omp target teams distribute parallel for");
  const double expected = offload(solver("", region), sizes).at("seconds");
  for (const std::string flags :
       {"", "-- -fopenmp", "-- -fopenmp -fopenmp-targets=nvptx64", "--compiler gcc -- -fopenmp"})
    EXPECT_NEAR(offload(source, sizes + flags).at("seconds"), expected, 1e-3 * expected) << flags;
  // Without a loop's directive, one thread does it all.
  EXPECT_EQ(offload(solver("", "", "#pragma omp target"), sizes).at("bottleneck"), "latency");
}

TEST_F(Directives, LoopsWithoutOneStayOnTheHost) {
  const std::string source =
      solver(region, "", "#pragma acc parallel loop", "for (int i = 0; i < n; ++i) b[i] += 1;");
  const auto found = offload(source, sizes);
  EXPECT_EQ(found.at("launches"), 200);
  EXPECT_GT(found.at("serial_seconds"), 0);
  EXPECT_THAT(
      json_of("predict", sandbox.write("code.c", source), "-m grace " + sizes).at("diagnostics").dump(),
      HasSubstr("directives-without-device"));
}

TEST_F(Directives, ARegionReachesIntoCallees) {
  const std::string source =
      "static void sweep(int n, double* restrict to, const double* restrict from) {\n#pragma acc parallel "
      "loop present(to, from)\n"
      "  for (int i = 1; i < n - 1; ++i) to[i] = from[i - 1] + from[i + 1];\n}\n"
      "void solve(int n, int steps, double* restrict a, double* restrict b) {\n  for (int t = 0; t < steps; "
      "++t) {\n#pragma acc data copy(a[0:n], b[0:n])\n"
      "    {\n      sweep(n, b, a);\n      sweep(n, a, b);\n    }\n  }\n}\n";
  const auto found = offload(source, sizes + "-f solve");
  EXPECT_EQ(copied_bytes(found), 400 * array_bytes);
  EXPECT_EQ(found.at("launches"), 200);
}

TEST_F(Directives, AreReadInFortran) {
  const std::string source =
      "subroutine solve(n, steps, a, b)\r\n  integer :: n, steps, i, t\r\n  real(8) :: a(n), b(n)\r\n  do t "
      "= 1, steps\r\n"
      "    !$ACC DATA COPY(A) &\r\n    !$ACC& CREATE(B(1:N))\r\n    !$acc parallel loop\r\n    do i = 2, n - "
      "1\r\n      b(i) = a(i - 1) + a(i + 1)\r\n    end do\r\n"
      "    !$acc kernels\r\n    a(2:n - 1) = 0.4d0 * b(2:n - 1)\r\n    !$acc end kernels\r\n    !$acc end "
      "data\r\n"
      "    if (mod(t, 50) == 0) then\r\n      !$acc update host(b(1:100))\r\n    end if\r\n  end do\r\nend "
      "subroutine\r\n";
  const auto found = offload(source, sizes, "code.f90");
  EXPECT_EQ(copied_bytes(found), 200 * array_bytes + 2 * 800);
  EXPECT_EQ(found.at("launches"), 200);
}

TEST_F(Directives, ThePreprocessorDecidesWhichCount) {
  const std::string source = solver(region, "#ifdef CHECK\n#pragma acc update self(a[0:PART])\n#endif");
  EXPECT_EQ(copied_bytes(offload(source, sizes)), 2 * array_bytes);
  EXPECT_EQ(copied_bytes(offload(source, sizes + "-- -DCHECK -DPART=10")), 2 * array_bytes + 100 * 80);
  const std::string guarded = solver("#ifdef _OPENACC\n" + region + "\n#endif", "");
  EXPECT_EQ(copied_bytes(offload(guarded, sizes)), 2 * array_bytes);

  const std::string off = solver("", "", "#if USE_GPU\n#pragma acc parallel loop\n#endif");
  EXPECT_THAT(on_h100("predict", off, sizes).at("diagnostics").dump(), HasSubstr("directives-switched-off"));

  const std::string fortran =
      "subroutine solve(n, steps, a)\n  integer :: n, steps, i, t\n  real(8) :: a(n)\n  !$acc data copy(a)\n"
      "  do t = 1, steps\n    !$acc parallel loop ! it's // parallel\n    do i = 1, n\n      a(i) = 2 * "
      "a(i)\n    end do\n"
      "#ifdef CHECK\n    !$acc update host(a)\n#endif\n  end do\n  !$acc end data\nend subroutine\n";
  EXPECT_EQ(copied_bytes(offload(fortran, sizes, "code.F90")), 2 * array_bytes);
  EXPECT_EQ(copied_bytes(offload(fortran, sizes + "-- -DCHECK", "code.F90")), 102 * array_bytes);
}

TEST_F(Directives, MayComeFromTheMacrosOfAHeader) {
  sandbox.write("gpu.h", "#define ACC(words) _Pragma(#words)\n#define KERNEL ACC(acc parallel loop)\n");
  const auto found =
      offload("#include \"gpu.h\"\n" + solver("", "ACC(acc data copy(a[0:n]) create(b[0:n]))", "KERNEL"),
              sizes, "größe.c");
  EXPECT_EQ(copied_bytes(found), 200 * array_bytes);
  EXPECT_EQ(found.at("launches"), 200);
}

TEST_F(Directives, InAHelperActWhereItIsCalledOnWhatItIsGiven) {
  const std::string helpers =
      "static void up(double* x, int m) {\n#pragma acc enter data copyin(x[0:m])\n}\n"
      "static void fetch(double* b, int n) {\n#pragma acc update self(b[0:n])\n}\n";
  const auto copied = [&](const std::string& step, const std::string& words = "") {
    std::string source = helpers + solver("up(a, n); up(b, n);", "", "#pragma acc parallel loop", step);
    source.replace(source.find("int steps"), 0, "int every, ");
    return copied_bytes(offload(source, sizes + "-f solve " + words)) - 2 * array_bytes;
  };
  EXPECT_EQ(copied(""), 0);
  EXPECT_EQ(copied("fetch(a, n / 1000);"), 100 * 8000);
  EXPECT_EQ(copied("if (t % 25 == 0) fetch(a, n);"), 4 * array_bytes);
  EXPECT_EQ(copied("if (t % every == 0) fetch(a, n);", "-p every=10"), 10 * array_bytes);
  EXPECT_EQ(copied("if (t % every == 0) fetch(a, n);"), 50 * array_bytes);
}

TEST_F(Directives, AreNotChargedWhereTheCodeGoesRoundThem) {
  const std::string source =
      "double *a, *edge;\nstatic void exchange(int ranks) {\n  if (0) {\n#pragma acc update "
      "self(a[0:1000])\n  }\n"
      "  if (ranks == 1) return;\n#pragma acc parallel loop\n  for (int i = 0; i < 10; ++i) edge[i] = a[i];\n"
      "#pragma acc update self(edge[0:10])\n  a[0] = edge[0];\n}\n"
      "void solve(int n, int steps, int ranks) {\n#pragma acc data copyin(a[0:n]) create(edge[0:10])\n"
      "  for (int t = 0; t < steps; ++t) {\n#pragma acc parallel loop\n    for (int i = 0; i < n; ++i) a[i] "
      "*= 2;\n"
      "    exchange(ranks);\n  }\n}\n";
  EXPECT_EQ(copied_bytes(offload(source, sizes + "-f solve -p ranks=1")), array_bytes);
  EXPECT_EQ(copied_bytes(offload(source, sizes + "-f solve -p ranks=2")), array_bytes + 100 * 80);
}

TEST_F(Directives, AThreadsOwnArrayIsNotCopied) {
  const std::string source =
      "void solve(int n, int steps, double* a) {\n  double near[3];\n#pragma acc data copy(a[0:n])\n"
      "  for (int t = 0; t < steps; ++t) {\n#pragma acc parallel loop private(near)\n    for (int i = 0; i < "
      "n; ++i) {\n"
      "      for (int k = 0; k < 3; ++k) near[k] = a[i] + k;\n      a[i] = near[0] * near[1] * near[2];\n    "
      "}\n  }\n}\n";
  EXPECT_EQ(copied_bytes(offload(source, sizes)), 2 * array_bytes);
}

TEST_F(Directives, FollowTheMembersOfAClass) {
  const std::string source =
      "struct Field {\n  double* v;\n  long n;\n  void up() {\n#pragma acc enter data copyin(this, v[0:n])\n "
      " }\n"
      "  void down() {\n    double* data = v;\n#pragma acc exit data copyout(data[0:n])\n  }\n};\n"
      "void solve(Field& f, int steps) {\n  f.up();\n  for (int t = 0; t < steps; ++t) {\n"
      "#pragma acc parallel loop\n    for (long i = 0; i < f.n; ++i) f.v[i] *= 2;\n  }\n  f.down();\n}\n";
  const auto found = offload(source, sizes + "-f solve", "code.cpp");
  EXPECT_EQ(copied_bytes(found, "device"), array_bytes);
  EXPECT_EQ(copied_bytes(found, "host"), array_bytes);
}

TEST_F(Directives, ACopyThatCannotBeSizedIsNamed) {
  const std::string source = "double* sums;\n" + solver(region, "#pragma acc update self(sums[0:5])");
  EXPECT_THAT(on_h100("predict", source, sizes).dump(), HasSubstr("the copy of sums on line 6 is left out"));
}

TEST_F(Directives, NeedNoOpenAccLibraryAndBearItsFlags) {
  const std::string source = "#include <openacc.h>\n" + solver("acc_init(acc_device_nvidia);\n" + region, "");
  for (const std::string flags : {"", "-- -acc=gpu -gpu=cc90", "--compiler gcc -- -fopenacc"}) {
    const auto found = offload(source, sizes + flags);
    EXPECT_EQ(copied_bytes(found), 2 * array_bytes) << flags;
    EXPECT_EQ(found.at("launches"), 200) << flags;
  }
  const std::string fortran =
      "module field\n  use openacc\ncontains\n  subroutine up(x)\n    real(8) :: x(:)\n    call "
      "acc_init(acc_device_nvidia)\n"
      "    !$acc enter data copyin(x)\n  end subroutine\n"
      "  subroutine solve(n, steps, a)\n    integer :: n, steps, i, t\n    real(8) :: a(n)\n    call up(a)\n"
      "    do t = 1, steps\n      !$acc parallel loop\n      do i = 1, n\n        a(i) = 2 * a(i)\n      end "
      "do\n    end do\n"
      "  end subroutine\nend module\n";
  for (const std::string flags : {"", "--compiler gfortran -- -fopenacc"})
    EXPECT_EQ(copied_bytes(offload(fortran, sizes + "-f solve " + flags, "code.f90")), array_bytes) << flags;
}

}  // namespace
}  // namespace cyclecast
