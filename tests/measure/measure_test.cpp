// The kernels here check their own arguments and abort if one is wrong. No test looks at a time.
#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"
#include "validation/timing/host.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {
namespace {

class Measure : public testing::Test {
 protected:
  Outcome measure(const std::string& file, const std::string& text,
                  const std::vector<std::string>& more = {}) {
    // Every host runs the code of these old machines.
    const char* const machine = host_target().isa == Isa::x86_64 ? "xeon-x5670" : "thunderx2";
    std::vector<std::string> words{"measure", box.write(file, text), "--time", "0.01", "-m", machine};
    words.insert(words.end(), more.begin(), more.end());
    return box.cyclecast(words);
  }

  Sandbox box;
};

const std::string triad_source = R"(
void triad(int n, double s, double* a, const double* b) {
  for (int i = 0; i < n; ++i) a[i] += s * b[i];
})";

const std::string gather_source = R"(
#include <stdlib.h>
void gather(int n, double s, double* a, const double* b, const int* index) {
  for (int i = 0; i < n; ++i) a[i] = s * b[index[i]];
  if (a[0] != 3 * (n - 1)) abort();
})";

TEST_F(Measure, ReportsMeasuredBesidePredicted) {
  const Outcome outcome = measure("triad.c", triad_source, {"-p", "n=1000", "--json", "--cold"});
  ASSERT_TRUE(ended(outcome, 0));
  const auto kernel = nlohmann::json::parse(outcome.output)["kernels"][0];
  EXPECT_EQ(kernel["analysed"]["flops"], 2000);
  EXPECT_EQ(kernel["analysed"]["bytes_in"]["L3-MEM"], 16000);
  const double seconds = kernel["measured"]["seconds"]["value"],
               gflops = kernel["measured"]["gflops"]["value"];
  EXPECT_NEAR(gflops * 1e9 * seconds, 2000, 1e-6);
}

TEST_F(Measure, PassesRowTablesStructsAndGlobalsToAStaticFunction) {
  EXPECT_TRUE(ended(measure("rows.c", R"(
#include <stdlib.h>
struct Grid { int nx; float scale; long ny; double** rows; };
extern double weights[];
static double sums[64];
double shift = 7;
static void smooth(struct Grid g) {
  for (long j = 0; j < g.ny; ++j)
    for (int i = 0; i < g.nx; ++i) sums[j] += g.rows[j][i] * weights[i] + shift;
  if (g.nx != 100 || g.ny != 50 || g.rows[49] - g.rows[48] < 100 || weights[99] == 0 || shift != 7) abort();
}
double run(struct Grid g) { smooth(g); return sums[1]; })",
                            {"-f", "smooth", "-p", "g.nx=100", "-p", "g.ny=50"}),
                    0, {"measured", "Gflop/s"}));
}

TEST_F(Measure, StandsInOnlyForVariablesThatNoLibraryHas) {
  const std::filesystem::path library = box.write("libown.so", "");
  ASSERT_TRUE(build_library("int answer = 42;", "c", library, {}).succeeded());
  EXPECT_TRUE(ended(measure("own.c", R"(
#include <stdlib.h>
extern int answer;
extern double missing[];
extern void optional(void) __attribute__((weak));
void scale(int n) {
  for (int i = 0; i < n; ++i) missing[i] *= 0.5;
  if (answer != 42 || optional) abort();
})",
                            {"-p", "n=100", "--", "-Wl," + library.string()}),
                    0));
}

TEST_F(Measure, BuildsVectors) {
  EXPECT_TRUE(ended(measure("scale.cpp", R"(
#include <cstdlib>
#include <vector>
struct Field {
  std::vector<float> values;
  void scale(float s);
};
void Field::scale(float s) {
  for (float& value : values) value *= s;
  if (values.size() != 300 || s != 0.5F) std::abort();
})",
                            {"-f", "scale", "-p", "*=300"}),
                    0));
}

TEST_F(Measure, BuildsTheDescriptorsOfBothFortranCompilers) {
  for (const char* compiler : {"flang", "gfortran"}) {
    EXPECT_TRUE(ended(measure("shape.f90", R"(
module fields
contains
subroutine number(a)
  real(8) :: a(0:, :)
  integer :: i, j
  do j = 1, size(a, 2)
    do i = 0, size(a, 1) - 1
      a(i, j) = i + 100 * j
    end do
  end do
  if (size(a) /= 1200 .or. a(39, 29) /= 2939) stop 3
end subroutine
end module)",
                              {"-p", "a.size1=40", "-p", "a.size2=30", "--compiler", compiler}),
                      0))
        << compiler;
  }
}

TEST_F(Measure, NeedsASetUpForIndexArrays) {
  EXPECT_TRUE(ended(measure("gather.c", gather_source, {"-p", "n=500"}), 1, {"index", "--setup"}));
  const std::string setup = box.write("setup.c", R"(
#include <cyclecast_setup.h>
void cyclecast_setup(cyclecast_data* data) {
  const int n = cyclecast_size(data, "n");
  int* index = cyclecast_array(data, "index");
  double* b = cyclecast_allocate(data, "b", n * sizeof(double));
  for (int i = 0; i < n; ++i) index[i] = n - 1 - i, b[i] = i;
  cyclecast_set_value(data, "s", 3);
})");
  EXPECT_TRUE(ended(measure("gather.c", gather_source, {"-p", "n=500", "--setup", setup}), 0));
  EXPECT_TRUE(
      refused(measure("triad.c", triad_source, {"-p", "n=500", "--setup", setup}), {"'index'", "triad"}));
}

TEST_F(Measure, RunsAWorkloadsCallsInOrderOnSharedArrays) {
  box.write("steps.c", R"(
#include <stdlib.h>
void set(int n, double to, double* out) { for (int i = 0; i < n; ++i) out[i] = to; }
void check(int n, const double* in, double* out) {
  for (int i = 0; i < n; ++i) out[i] = in[i] + 1;
  if (n != 200 || out[n - 1] != 43) abort();
})");
  EXPECT_TRUE(ended(measure("steps.toml", R"(
format = 1
updates = "n"
sizes = { n = 200 }
values = { to = 42.0 }
call = [{ source = "steps.c", function = "set", arrays = { out = "a" } },
        { source = "steps.c", function = "check", arrays = { in = "a" } }]
)"),
                    0, {"million updates/s", "check", "total"}));
}

TEST_F(Measure, RunsATeamOrACopyOnEachCore) {
  if (host().cores.size() < 2) GTEST_SKIP() << "needs two cores";
  const std::string parallel = R"(
#include <omp.h>
#include <stdlib.h>
void scale(int n, double* a) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) a[i] *= 0.5;
  if (omp_get_max_threads() != 2) abort();
})";
  EXPECT_TRUE(ended(measure("team.c", parallel, {"-p", "n=4000", "--cores", "2", "--", "-fopenmp"}), 0));
  EXPECT_TRUE(ended(measure("triad.c", triad_source, {"-p", "n=4000", "--cores", "2"}), 0, {"16,000"}));
  EXPECT_TRUE(ended(measure("triad.c", triad_source, {"-p", "n=4000", "--cores", "2", "--json"}), 0,
                    {"socket_speed_up"}));
}

TEST_F(Measure, RunsAnAssemblyLoop) {
  const std::string loop =
      host_target().isa == Isa::x86_64
          ? "k:\n.L1:\naddsd (%rsi,%rax,8), %xmm0\nincq %rax\ncmpq %rax, %rdi\njne .L1\nret\n"
          : "k:\n.L1:\nldr d1, [x1], 8\nfadd d0, d0, d1\nsubs x0, x0, 1\nb.ne .L1\nret\n";
  EXPECT_TRUE(ended(measure("sum.s", loop), 0, {"cy/CL", "measured"}));
}

TEST_F(Measure, NamesWhatWentWrongAndGoesOn) {
  const Outcome outcome = measure("faults.c", R"(
void missing(void);
void crash(int n, double* a) { for (int i = 0; i < n; ++i) a[i] *= 2; __builtin_abort(); }
void calls(int n, double* a) { for (int i = 0; i < n; ++i) a[i] *= 2; missing(); }
int pause(void);
void hang(int n, double* a) { for (int i = 0; i < n; ++i) a[i] *= 2; pause(); }
void huge(long n, double* a) { for (long i = 0; i < n * n * n * n; ++i) a[i] *= 2; }
void fine(int n, double* a) { for (int i = 0; i < n; ++i) a[i] = 1 / (a[i] * 0); }
)",
                                  {"-p", "n=2000", "--time-limit", "1"});
  EXPECT_TRUE(
      ended(outcome, 1,
            {"crash crashed", "calls missing", "hang did not return", "would not fit", "NaNs", "Gflop/s"}));
}

TEST_F(Measure, RefusesBadOptions) {
  EXPECT_TRUE(
      refused(measure("triad.c", triad_source, {"-p", "n=9", "--time-limit", "0"}), {"--time-limit"}));
  EXPECT_TRUE(refused(measure("triad.c", triad_source, {"-p", "n=9", "--pages", "smal"}), {"small"}));
  EXPECT_TRUE(refused(measure("triad.c", triad_source, {"-p", "n=9", "--setup", "none.c"}), {"none.c"}));
}

}  // namespace
}  // namespace cyclecast
