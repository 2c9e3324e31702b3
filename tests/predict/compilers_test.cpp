// What compilers do to loops, and that each source iteration is still counted once.
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

using testing::Contains;
using testing::HasSubstr;

// No arithmetic here can be shared or hoisted, so a trip's flops tell its iterations.
constexpr std::string_view plain_loops = R"(
void triad(long n, double *a, const double *b, const double *c, const double *d) {
  for (long i = 0; i < n; ++i) a[i] = b[i] + c[i] * d[i];
}
void scale(int n, float s, float *restrict a) {
  for (int i = n - 1; i >= 0; --i) a[i] *= s;
}
void seidel(int n, double a[n][n]) {
  for (int j = 1; j < n - 1; ++j)
    for (int i = 1; i < n - 1; ++i) a[j][i] = 0.25 * (a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i]);
}
double column(int n, const double *a) {
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += a[i * n];
  return sum;
}
void every_third(int n, double *restrict a, const float *restrict b) {
  for (int i = 0; i < n; ++i) a[i] = b[3 * i] * 1.5;
}
void gather(int n, double *restrict y, const double *x, const int *at) {
  for (int i = 0; i < n; ++i) y[i] += x[at[i]];
}
)";

class EachCompiler : public testing::TestWithParam<std::tuple<const char*, const char*, const char*>> {};

TEST_P(EachCompiler, IterationsPerTripAgreeWithTheFlopsOfATrip) {
  const auto [compiler, level, machine] = GetParam();
  const Prediction prediction =
      SourceText("plain.c", plain_loops, {compiler, {level}}, machine).predict({{"n", 4000}});
  ASSERT_EQ(prediction.loops.size(), 6);
  for (const auto& loop : prediction.loops) {
    EXPECT_EQ(iterations_per_trip(loop) * core_of(loop).flops.value, flops_per_trip(loop))
        << loop.site.function;
  }
}

INSTANTIATE_TEST_SUITE_P(Predict, EachCompiler,
                         testing::Combine(testing::Values("clang", "gcc"), testing::Values("-O2", "-O3"),
                                          testing::Values("xeon-6248", "thunderx2", "a64fx")));

TEST(Reshaping, UnrolledRemovedAndReplacedLoopsAreAccountedFor) {
  const SourceText source("shapes.c", R"(
void taps(int n, double *restrict y, const double *x, const double *w) {
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    for (int k = 0; k < 5; ++k) sum += w[k] * x[i + k];
    y[i] = sum;
  }
}
void copy(int n, double *restrict a, const double *b) {
  for (int i = 0; i < n; ++i) a[i] = b[i];
}
void useless(int n, const double *a) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += a[i];
}
void paths(int n, int d[n][n]) {
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}
)");
  const Prediction prediction = source.predict({{"n", 1000}});
  const LoopPrediction taps = loop_of(prediction, "taps");
  EXPECT_EQ(core_of(taps).iterations.value, 5000);
  EXPECT_EQ(iterations_per_trip(taps) * 2, flops_per_trip(taps));
  EXPECT_THAT(notes_of(taps), Contains(HasSubstr("unrolled")));
  EXPECT_THAT(notes_of(loop_of(prediction, "copy")), Contains(HasSubstr("memcpy")));
  EXPECT_THAT(reason_of(loop_of(prediction, "useless")), HasSubstr("removed"));
  EXPECT_THAT(notes_of(loop_of(prediction, "paths")), Contains(HasSubstr("vector version never runs")));
  EXPECT_FALSE(prediction.total.seconds);
}

TEST(Reshaping, AnUnrolledTileIsNoInterchange) {
  const SourceText source("tiles.c", R"(
void add(double (*restrict y)[1000], const double (*restrict x)[1000]) {
  for (int t = 0; t < 1000; t += 96)
    for (int r = 0; r < 1000; r++)
      for (int c = t; c < (t + 96 < 1000 ? t + 96 : 1000); c++) y[r][c] += x[r][c];
}
)");
  const LoopPrediction loop = source.predict({}).loops.at(0);
  EXPECT_EQ(iterations_per_trip(loop), flops_per_trip(loop));
  EXPECT_NEAR(bytes_on(loop, 0), 24, 1);
}

TEST(Reshaping, TrafficFollowsTheOrderThatGfortranEmits) {
  constexpr std::string_view text = R"(
subroutine across(a, b)
  real(8) :: a(4000, 4000), b(4000, 4000)
  do i = 1, 4000
    do j = 1, 4000
      a(i, j) = 2 * b(i, j)
    end do
  end do
end
subroutine product(n, a, b, c)
  real(8) :: a(n, n), b(n, n), c(n, n)
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end
)";
  const Prediction reordered = SourceText("order.f90", text, {"gfortran"}).predict({{"n", 500}});
  EXPECT_THAT(notes_of(loop_of(reordered, "across")), Contains(HasSubstr("interchanged")));
  EXPECT_NEAR(bytes_on(loop_of(reordered, "across"), 0), 24, 0.5);
  const LoopPrediction product = loop_of(reordered, "product");
  EXPECT_THAT(notes_of(product), Contains(HasSubstr("jammed 2")));
  EXPECT_EQ(iterations_per_trip(product) * 2, flops_per_trip(product));

  const Prediction as_written =
      SourceText("order.f90", text, {"gfortran", {"-fno-loop-interchange", "-fno-tree-vectorize"}})
          .predict({{"n", 500}});
  EXPECT_GT(bytes_on(loop_of(as_written, "across"), 0), 100);
}

TEST(Reshaping, SimdDirectivesAloneKeepTheLoop) {
  const SourceText source("dot.c", R"(
double dot(int n, const double *a, const double *b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}
)",
                          {.flags = {"-fopenmp-simd"}});
  const LoopPrediction dot = loop_of(source.predict({{"n", 1000}}), "dot");
  EXPECT_GT(iterations_per_trip(dot), 1);
  EXPECT_EQ(iterations_per_trip(dot) * 2, flops_per_trip(dot));
}

}  // namespace
}  // namespace cyclecast
