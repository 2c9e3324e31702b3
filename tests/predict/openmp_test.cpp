#include "engine/predict/diagnostics.hpp"
#include "engine/predict/explanation.hpp"
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

Prediction on_team(const SourceText& source, int cores, GivenSizes sizes, DataOptions data = {}) {
  const Conditions conditions{.sizes = std::move(sizes), .data = std::move(data), .team = {cores}};
  return evaluate(source.planner.plan(source.machine, conditions), source.machine, conditions);
}

double team_gain(const SourceText& source, const std::string& function, int nth, const GivenSizes& sizes) {
  return result_of(loop_of(on_team(source, 1, sizes), function, nth)).timing.seconds /
         result_of(loop_of(on_team(source, 16, sizes), function, nth)).timing.seconds;
}

LoopWork team_work(const Prediction& prediction, const std::string& function, int nth = 0) {
  return core_of(loop_of(prediction, function, nth)).work;
}

bool has_kind(const Diagnostics& diagnostics, const DiagnosticKind& kind) {
  return std::ranges::any_of(diagnostics, [&](const Diagnostic& each) { return each.is(kind); });
}

constexpr std::string_view directives_in_c = R"(
#include <omp.h>
void blend(int n, double s, double *w, const double *x) {
  if (s == 1.0) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) w[i] = 1 / x[i];
  } else {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) w[i] = s / x[i];
  }
}
void two_threads(long n, double *a) {
#pragma omp parallel for num_threads(2)
  for (long i = 0; i < n; i++) a[i] = 1 / (1 + a[i]);
}
void only_if_large(long n, double *a) {
#pragma omp parallel for if (n > 10000000)
  for (long i = 0; i < n; i++) a[i] = 1 / (1 + a[i]);
}
void asked_threads(long n, int t, double *a) {
#pragma omp parallel for num_threads(t)
  for (long i = 0; i < n; i++) a[i] = 1 / (1 + a[i]);
}
void short_outer(int m, double *restrict a, const double *restrict b) {
#pragma omp parallel for collapse(3)
  for (int v = 0; v < 4; ++v)
    for (int k = 0; k < m; ++k)
      for (int i = 0; i < m; ++i) a[(v * m + k) * m + i] /= b[(v * m + k) * m + i];
}
void triangles(int m, double *a) {
#pragma omp parallel for
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < i; ++j) a[i * m + j] = 1 / a[i * m + j];
#pragma omp parallel for schedule(static, 2)
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < i; ++j) a[i * m + j] = 2 / a[i * m + j];
#pragma omp parallel for schedule(dynamic, 2)
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < i; ++j) a[i * m + j] = 3 / a[i * m + j];
}
static inline void orphan(int n, double *a) {
#pragma omp for nowait
  for (int i = 0; i < n; ++i) a[i] = 1 / a[i];
}
double steps(int passes, int n, double *a) {
  double sum = 0;
#pragma omp parallel
  for (int t = 0; t < passes; ++t) {
    orphan(n, a);
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < n; ++i) sum += a[i];
#pragma omp single
    for (int i = 0; i < n; ++i) a[i] = 2 / a[i];
  }
  orphan(n, a);
  return sum;
}
void two_sections(int n, double *a, double *b) {
#pragma omp parallel sections
  {
#pragma omp section
    for (int i = 0; i < n; ++i) a[i] = 1 / a[i];
#pragma omp section
    for (int i = 0; i < n; ++i) b[i] = 2 / b[i];
  }
}
void by_hand(int n, double *a) {
#pragma omp parallel
  {
    const long me = omp_get_thread_num(), all = omp_get_num_threads();
    for (long i = me * n / all; i < (me + 1) * n / all; ++i) a[i] = 1 / a[i];
  }
}
)";

class OpenMpInC : public testing::TestWithParam<std::string> {};

TEST_P(OpenMpInC, FollowsEachClause) {
  const SourceText source("team.c", directives_in_c, {.compiler = GetParam(), .flags = {"-fopenmp"}});
  const GivenSizes sizes{{"n", 1e6}, {"m", 1600}, {"s", 1}, {"t", 4}, {"passes", 5}};
  EXPECT_GT(team_gain(source, "blend", 0, sizes), 8);
  EXPECT_NEAR(team_gain(source, "two_threads", 0, sizes), 1.9, 0.15);
  EXPECT_NEAR(team_gain(source, "only_if_large", 0, sizes), 1, 0.01);
  EXPECT_NEAR(team_gain(source, "asked_threads", 0, sizes), 3.8, 0.3);
  EXPECT_GT(team_gain(source, "by_hand", 0, sizes), 8);
  const double even = team_gain(source, "triangles", 1, sizes);
  EXPECT_GT(even, 1.6 * team_gain(source, "triangles", 0, sizes));
  EXPECT_NEAR(team_gain(source, "triangles", 2, sizes) / even, 1, 0.1);

  const Prediction prediction = on_team(source, 16, sizes);
  EXPECT_EQ(team_work(prediction, "short_outer").parallel_trips, 4 * 1600 * 1600);
  EXPECT_FALSE(team_work(prediction, "two_sections", 1).parallel);
  LoopWork sum;
  std::vector<bool> parallel;
  for (int nth = 0; nth < 4; ++nth) {
    const LoopWork work = team_work(prediction, "steps", nth);
    parallel.push_back(work.parallel);
    sum.forks += work.forks;
    sum.barriers += work.barriers;
    sum.reductions += work.reductions;
  }
  EXPECT_THAT(parallel, testing::ElementsAre(true, true, false, false));
  EXPECT_THAT((std::array{sum.forks, sum.barriers, sum.reductions}), testing::ElementsAre(1, 10, 5));

  const Prediction large = on_team(source, 16, {{"n", 2e7}, {"m", 10}, {"s", 2}, {"passes", 1}});
  EXPECT_TRUE(team_work(large, "only_if_large").parallel);
  EXPECT_TRUE(team_work(large, "blend", 1).parallel);
  EXPECT_EQ(team_work(large, "asked_threads").most_threads, 0);
  EXPECT_TRUE(has_kind(large.diagnostics, says::clause_without_size));
}

INSTANTIATE_TEST_SUITE_P(Compilers, OpenMpInC, testing::Values("", "gcc"));

class OpenMpInFortran : public testing::TestWithParam<std::string> {};

TEST_P(OpenMpInFortran, FollowsEachClause) {
  const SourceText source("team.f90", R"(
subroutine two_arms(mode, n, m, a, b)
  integer :: mode, n, m, i, j
  real(8) :: a(n, m), b(n, m)
  !$omp parallel
  if (mode == 1) then
    !$omp do
    do j = 1, m
      do i = 1, n
        a(i, j) = 2 / b(i, j)
      end do
    end do
  else
    !$omp do
    do j = 1, m
      do i = 1, n
        a(i, j) = 3 + b(i, j)
      end do
    end do
  end if
  !$omp end parallel
end subroutine
subroutine clauses(n, m, t, a, s)
  integer :: n, m, t, i, j
  real(8) :: a(n, m), s
  !$omp parallel do collapse(2) num_threads(t) if (n > 100) &
  !$omp schedule(dynamic, 50) reduction(+:s)
  do j = 1, m
    do i = 1, n
      s = s + a(i, j)
    end do
  end do
end subroutine
)",
                          {.compiler = GetParam(), .flags = {"-fopenmp"}});
  const Prediction prediction = on_team(source, 16, {{"n", 400}, {"m", 300}, {"mode", 1}, {"t", 3}});
  const LoopWork arm = team_work(prediction, "two_arms"), sum = team_work(prediction, "clauses");
  EXPECT_EQ(arm.parallel_trips, 300);
  EXPECT_EQ(arm.forks, 1);
  EXPECT_EQ(sum.parallel_trips, 400 * 300);
  EXPECT_EQ(sum.most_threads, 3);
  EXPECT_EQ(sum.handout.schedule, TeamSchedule::dynamic);
  EXPECT_EQ(sum.handout.chunk, 50);
  EXPECT_EQ(sum.reductions, 1);

  const Prediction small = on_team(source, 16, {{"n", 40}, {"m", 300}, {"mode", 2}, {"t", 3}});
  EXPECT_EQ(team_work(small, "two_arms", 1).forks, 1);
  EXPECT_FALSE(team_work(small, "clauses").parallel);
}

INSTANTIATE_TEST_SUITE_P(Compilers, OpenMpInFortran, testing::Values("", "gfortran"));

TEST(OpenMp, TheTeamSizeFollowsTheCores) {
  const SourceText source("ask.cpp", R"(
#include <omp.h>
void add(int n, double *a, const double *b, const double *c) {
  if (omp_get_max_threads() > 1) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) a[i] += b[i] * c[i];
  } else {
    for (int i = 0; i < n; ++i) a[i] += b[i];
  }
}
)",
                          {.flags = {"-fopenmp"}});
  const Prediction team = on_team(source, 16, {{"n", 1e8}});
  EXPECT_TRUE(team_work(team, "add").parallel);
  EXPECT_FALSE(loop_of(team, "add", 1).runs());
  EXPECT_TRUE(has_kind(team.diagnostics, says::team_size_is_cores));

  const Explanation alone = explain(source.planner, source.machine, {{{"n", 1e8}}});
  EXPECT_FALSE(team_work(alone.prediction, "add", 1).parallel);
  EXPECT_NEAR(alone.speed_ups[15], alone.prediction.total.modelled / team.total.modelled, 0.01);
}

constexpr std::string_view without_directives = R"(
void sweep(int n, const int *start, const int *col, const double *val, double *x) {
  for (int i = 0; i < n; ++i) {
    double s = 0;
    for (int j = start[i]; j < start[i + 1]; ++j) s += val[j] * x[col[j]];
    x[i] = s;
  }
}
void product(int n, const int *start, const int *col, const double *val, const double *x, double *y) {
  for (int i = 0; i < n; ++i) {
    double s = 0;
    for (int j = start[i]; j < start[i + 1]; ++j) s += val[j] * x[col[j]];
    y[i] = s;
  }
}
void prefix(long n, double *a) { for (long i = 1; i < n; ++i) a[i] += a[i - 1]; }
void shift(long n, double *a) { for (long i = 0; i < n; ++i) a[i] = 2 * a[i + 1]; }
void halves(long n, double *a) { for (long i = 0; i < n; ++i) a[i] = 2 * a[i + n]; }
void running(long n, double *a) { double s = 0; for (long i = 0; i < n; ++i) a[i] = s += a[i]; }
double horner(long n, const double *a) { double s = 0; for (long i = 0; i < n; ++i) s = s * 3 + a[i]; return s; }
void in_memory(long n, const double *a, double *restrict s) { for (long i = 0; i < n; ++i) *s = *s * 3 + a[i]; }
void histogram(long n, const int *k, double *h) { for (long i = 0; i < n; ++i) h[k[i]] += 1; }
double dot(long n, const double *a) { double s = 0; for (long i = 0; i < n; ++i) s += a[i] * a[i]; return s; }
void total(long n, const double *a, double *restrict s) { for (long i = 0; i < n; ++i) *s += a[i]; }
double largest(long n, const double *a) {
  double m = 0;
  for (long i = 0; i < n; ++i) if (a[i] > m) m = a[i];
  return m;
}
void rows(long n, double *a) {
  for (long j = 1; j < n; ++j)
    for (long i = 0; i < n / 2; ++i) a[j * n + i] += a[(j - 1) * n + i];
}
void eliminate(long n, double *a) {
  for (long k = 0; k < n; ++k)
    for (long i = k + 1; i < n; ++i)
      for (long j = k + 1; j < n; ++j) a[i * n + j] -= a[i * n + k] * a[k * n + j];
}
)";

TEST(WhatIfThreads, OnlyIndependentIterationsAreShared) {
  const SourceText source("plain.c", without_directives);
  const Prediction prediction = on_team(source, 16, {{"n", 1000}}, {.trips = {{"", 27}}});
  EXPECT_TRUE(has_kind(prediction.diagnostics, says::no_directives));
  for (const char* name : {"sweep", "prefix", "shift", "running", "horner", "in_memory"}) {
    EXPECT_FALSE(team_work(prediction, name).parallel) << name;
    EXPECT_TRUE(has_kind(loop_of(prediction, name).diagnostics, says::serial_dependence)) << name;
  }
  EXPECT_TRUE(has_kind(loop_of(prediction, "histogram").diagnostics, says::serial_indexed_store));
  for (const char* name : {"product", "halves"})
    EXPECT_EQ(team_work(prediction, name).parallel_trips, 1000) << name;
  for (const char* name : {"dot", "total", "largest"})
    EXPECT_EQ(team_work(prediction, name).reductions, 1) << name;
  EXPECT_EQ(team_work(prediction, "rows").parallel_trips, 500);
  EXPECT_EQ(team_work(prediction, "rows").forks, 999);
  EXPECT_EQ(team_work(prediction, "eliminate").forks, 1000);
}

TEST(WhatIfThreads, EndsWhenOpenMpIsOn) {
  const SourceText source("plain.c", without_directives, {.flags = {"-fopenmp"}}, "xeon-6248", "halves");
  const Prediction prediction = on_team(source, 16, {{"n", 1000}});
  EXPECT_FALSE(team_work(prediction, "halves").parallel);
  EXPECT_TRUE(has_kind(prediction.diagnostics, says::serial_without_directives));
}

}  // namespace
}  // namespace cyclecast
