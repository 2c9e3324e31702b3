// What a recording sees of the data, and what happens when a run goes wrong.
#include "tests/recording/project.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view data_source = R"(#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
void clip(int n, double* x, const int* kind) {
  for (int i = 0; i < n; ++i)
    if (kind[i] == 0) x[i] = 0;
}
void rows(int n, double* y, const int* start, const double* x) {
  for (int row = 0; row < n; ++row)
    for (int k = start[row]; k < start[row + 1]; ++k) y[row] += x[k];
}
void gather(int n, double* y, const double* ordered, const double* scattered, const int* near, const int* far) {
  for (int i = 0; i < n; ++i) {
    y[i] += ordered[near[i]];
    y[i] += scattered[far[i]];
  }
}
int main(int argc, char** argv) {
  const int n = atoi(argv[1]);
  if (argc > 2) argv[2][0] == 'k' ? raise(SIGKILL) : argv[2][0] == 'q' ? _exit(0) : exit(3);
  double *x = calloc(3 * n, 8), *y = calloc(n, 8), *z = calloc(n, 8);
  int *kind = calloc(n, 4), *start = calloc(n + 1, 4), *near = calloc(n, 4), *far = calloc(n, 4);
  for (int i = 0; i < n; ++i) kind[i] = i % 4, start[i + 1] = 3 * i + 3, near[i] = i, far[i] = rand() % n;
  clip(n, x, kind);
  rows(n, y, start, x);
  gather(n, y, x, z, near, far);
}
)";

class DataProject : public Project {
 protected:
  void SetUp() override {
    sandbox.write("data.c", data_source);
    ASSERT_TRUE(ended(type("cyclecast wrap clang-22 -O2 data.c -o app"), 0));
    ASSERT_TRUE(ended(record_at("100000 200000", "./app $n"), 0));
  }
};

TEST_F(DataProject, ShowsBranchesTripsAndTheOrderOfIndices) {
  for (const char* fact : {"branch = { \"data.c:6\" = 0.2500 }", "mispredict = { \"data.c:6\" = 0.000",
                           "trips = { \"data.c:10\" = 3 }", "\"ordered\" = 0.99", "\"scattered\" = 0.0"})
    EXPECT_THAT(recording(), HasSubstr(fact));
  EXPECT_EQ(loop_of(predicted("-p n=1e6"), "rows")["iterations"], 3e6);
}

TEST_F(DataProject, AFailedRunLeavesTheRecordingWhole) {
  const std::string before = recording(), add = "cyclecast record -o run.toml -p n=5 --add -- ";
  EXPECT_TRUE(refused(type(add + "./app 5 kill"), {"a signal", "nothing was recorded"}));
  EXPECT_TRUE(refused(type(add + "./app 5 fail"), {"status 3"}));
  EXPECT_TRUE(refused(type(add + "./app 5 quit"), {"_exit"}));
  EXPECT_TRUE(refused(type(add + "./absent"), {"absent"}));
  EXPECT_TRUE(refused(type("clang-22 data.c -o plain && " + add + "./plain 5"), {"no wrapped code"}));
  EXPECT_TRUE(refused(type("cyclecast record -o run.toml -p m=5 --add -- ./app 5"), {"labelled with n"}));
  EXPECT_FALSE(type(add + "sh -c 'kill -TERM $PPID; exec sleep 5'").succeeded());
  EXPECT_TRUE(refused(type("echo >> data.c; cyclecast wrap clang-22 -O2 data.c -o app && " + add + "./app 5"),
                      {"data.c has changed"}));
  EXPECT_EQ(recording(), before);
}

TEST_F(DataProject, IsCompiledOnceForAMachine) {
  sandbox.write_script("logging/clang-22",
                       "echo >> \"$(dirname \"$0\")/runs\"; PATH=${PATH#*:} exec clang-22 \"$@\"");
  const auto runs_after = [&](const std::string& options) {
    EXPECT_TRUE(ended(type("PATH=$PWD/logging:$PATH cyclecast predict run.toml -m xeon-e5-2680 --compiler "
                           "$PWD/logging/clang-22 " +
                           options),
                      0));
    return read_text(sandbox.path("logging/runs")).size();
  };
  const auto first = runs_after("-p n=1e6");
  EXPECT_EQ(runs_after("-p n=2e6 --cores 4"), first);
  EXPECT_EQ(runs_after("-p n=1e6 -- -O1"), 2 * first);

  const auto compiled = predicted("-p n=1e6");
  EXPECT_EQ(predicted("-p n=1e6"), compiled);
  ASSERT_TRUE(ended(type("truncate --size 5000 cache/cyclecast/llvmcache-*"), 0));
  EXPECT_EQ(predicted("-p n=1e6"), compiled);
}

TEST_F(DataProject, IsMeasuredWithoutItsProbes) {
  const Outcome outcome =
      type("cyclecast measure run.toml -m xeon-e5-2680 -p n=1000 --time 0.01 --json -- -mno-avx");
  ASSERT_TRUE(ended(outcome, 0));
  const auto report = nlohmann::json::parse(outcome.output);
  EXPECT_GE(report["runs"], 1);
  EXPECT_EQ(report["predicted_seconds"], predicted("-p n=1000 -- -mno-avx")["seconds"]);
}

TEST_F(Project, BranchesKeepTheirSenseInParallelFortran) {
  sandbox.write("clip.f90", R"(program clip
  real(8) :: x(1000)
  integer :: i
  x = [(mod(i, 4), i = 1, 1000)]
  call halve(1000, x)
  print *, sum(x)
end program
subroutine halve(n, x)
  integer :: n, i
  real(8) :: x(n)
  !$omp parallel do
  do i = 1, n
    if (x(i) > 2) then
      x(i) = sqrt(x(i))
    else
      x(i) = x(i) / 2
    end if
  end do
end subroutine
)");
  for (const std::string threads : {"", "-fopenmp"}) {
    ASSERT_TRUE(ended(type("cyclecast wrap gfortran -O2 " + threads + " clip.f90 -o app"), 0));
    ASSERT_TRUE(ended(record_at("1", "./app"), 0));
    EXPECT_THAT(recording(), HasSubstr("branch = { \"clip.f90:13\" = 0.2500 }")) << threads;
  }
}

TEST_F(Project, ABranchAtTheBorderThinsOut) {
  sandbox.write("border.c", R"(#include <stdlib.h>
void halve(int cells, double* x) {
  for (int i = 0; i < cells; ++i)
    if (x[i] > 0) x[i] = rand();
}
int main(int argc, char** argv) {
  const int n = atoi(argv[1]);
  double* x = calloc(n * n, 8);
  for (int i = 0; i < n; ++i) x[i] = 1;
  halve(n * n, x);
}
)");
  ASSERT_TRUE(ended(type("cyclecast wrap gcc -O2 border.c -o app"), 0));
  ASSERT_TRUE(ended(record_at("20 30 40", "./app $n"), 0));
  EXPECT_THAT(recording(), HasSubstr(R"toml(branch = { "border.c:4" = "1/(n)" })toml"));
}

TEST_F(Project, ChunksKeepTheirLengthAndConditionsTheirParts) {
  sandbox.write("chunks.c", R"(// Marks a fifth.
void mark(int first, int last, double* x, const int* kind) {
  for (int i = first; i < last; ++i)
    if (kind[i] % 10 == 0 || kind[i] % 10 == 5) x[i] = x[i] / (x[i] + 1) / (x[i] + 2) / (x[i] + 3);
}
)");
  sandbox.write("main.c", R"(#include <stdlib.h>
void mark(int first, int last, double* x, const int* kind);
int main(int argc, char** argv) {
  const int n = atoi(argv[1]), cells = n * n;
  double* x = calloc(cells, 8);
  int* kind = calloc(cells, 4);
  for (int i = 0; i < cells; ++i) kind[i] = i;
  for (int first = 0; first < cells; first += 128) mark(first, first + 128 < cells ? first + 128 : cells, x, kind);
}
)");
  ASSERT_TRUE(ended(type("cyclecast wrap gcc -O2 chunks.c main.c -o app"), 0));
  ASSERT_TRUE(ended(record_at("50 70 90", "./app $n"), 0));
  EXPECT_THAT(recording(), HasSubstr("branch = { \"chunks.c:4\" = 0.2000 }"));
  const auto run = predicted("-p n=2000");
  EXPECT_NEAR(loop_of(run, "mark")["iterations"].get<double>() * row_of(run, "mark")["calls"].get<double>(),
              4e6, 2e5);
  EXPECT_GT(row_of(predicted("-p n=2000 --branch 4=1"), "mark")["seconds"],
            2 * row_of(run, "mark")["seconds"].get<double>());
}

TEST_F(Project, ASharedLoopHasTheTripsOfItsWholeTeam) {
  sandbox.write("parts.c", R"(void scale(const int* length, int parts, double* x) {
  for (int part = 0; part < parts; ++part) {
#pragma omp parallel for
    for (int i = 0; i < length[part]; ++i) x[i] *= 3;
  }
}
)");
  sandbox.write("main.c", R"(void scale(const int* length, int parts, double* x);
double x[300];
int main(void) { scale((int[]){100, 300}, 2, x); }
)");
  ASSERT_TRUE(ended(type("cyclecast wrap gcc -O2 -fopenmp parts.c main.c -o app"), 0));
  for (const std::string threads : {"1", "2"}) {
    ASSERT_TRUE(ended(record_at("1", "./app", "export OMP_NUM_THREADS=" + threads), 0));
    EXPECT_THAT(recording(), HasSubstr("trips = { \"parts.c:4\" = 200 }")) << threads;
  }
}

// The time loop is round a function without loops, and data decides how the cells fall into three parts.
TEST_F(Project, AStepOverUnevenPartsIsAPhaseThatGrowsWithTheWhole) {
  sandbox.write("parts.c", R"(#include <stdlib.h>
void scale(int length, double* x) {
  for (int i = 0; i < length; ++i) x[i] *= 3;
}
void each_part(const int* cut, double* x) {
  for (int part = 0; part < 3; ++part) scale(cut[part + 1] - cut[part], x + cut[part]);
}
static void step(const int* cut, double* x) { each_part(cut, x); }
int main(int argc, char** argv) {
  const int n = atoi(argv[1]), cells = n * n;
  const int cut[] = {0, n % 7 * cells / 20, cells / 2 + n % 11 * cells / 30, cells};
  double* x = calloc(cells, 8);
  for (int time = 0; time < 9; ++time) step(cut, x);
}
)");
  ASSERT_TRUE(ended(type("cyclecast wrap gcc -O2 parts.c -o app"), 0));
  ASSERT_TRUE(ended(record_at("30 45 60", "./app $n"), 0));
  EXPECT_THAT(recording(), HasSubstr("loop = \"parts.c:13\"\nrepeats = 9\n"));
  const auto run = predicted("-p n=3000");
  double cells = 0;
  for (const auto& loop : run["loops"])
    cells += loop["function"] == "scale" ? loop["iterations"].get<double>() : 0;
  EXPECT_NEAR(cells, 9e6, 1e4);
}

}  // namespace
}  // namespace cyclecast
