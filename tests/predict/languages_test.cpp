// Sizes, iterations and accesses of C++ and Fortran as people write them.
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

TEST(Cxx, ContainersLambdasAndSmallObjects) {
  const SourceText source("code.cpp", R"(
#include <vector>
struct Shape { int nx, ny; };
template <class Body>
static void each(Shape shape, Body body) {
  for (int j = 0; j < shape.ny; ++j)
    for (int i = 0; i < shape.nx; ++i) body(j * shape.nx + i);
}
void both(Shape shape, double *a, const double *b, float *c) {
  each(shape, [=](int at) { a[at] = b[at] / 3 + 1; });
  each(shape, [=](int at) { c[at] *= 2; });
}
void ranged(std::vector<float> &v) {
  for (auto &x : v) x = x * x + 1;
}
void rows(std::vector<std::vector<double>> &u) {
  for (auto &row : u)
    for (auto &x : row) x *= 2;
}
[[gnu::noinline]] static double ratio(double x) { return x / (x + 1); }
void calling(int n, double *a) {
  for (int i = 0; i < n; ++i) a[i] = ratio(a[i]);
}
)");
  const Prediction prediction = source.predict(
      {{"nx", 9000}, {"shape->NY", 8000}, {"v.size()", 1e8}, {"u.size", 30}, {"u[0].size", 70}, {"n", 100}});
  ASSERT_TRUE(prediction.complete());
  const LoopPrediction doubles = loop_of(prediction, "both"), floats = loop_of(prediction, "both", 1);
  EXPECT_EQ(core_of(doubles).iterations.value, 72e6);
  EXPECT_EQ(iterations_per_trip(doubles) * 2, flops_per_trip(doubles));
  EXPECT_NEAR(memory_bytes(doubles), 24, 0.1);
  EXPECT_EQ(iterations_per_trip(floats), flops_per_trip(floats));
  EXPECT_EQ(core_of(floats).work.per_cl.value, 16);
  EXPECT_NEAR(memory_bytes(loop_of(prediction, "ranged")), 8, 0.1);
  EXPECT_EQ(core_of(loop_of(prediction, "rows")).iterations.value, 2100);
  EXPECT_EQ(core_of(loop_of(prediction, "calling")).flops.value, 2);
}

constexpr std::string_view fortran_module = R"(
module fields
  type grid
    integer :: nx, ny
    real(8), allocatable :: u(:, :), v(:, :)
  end type
  integer :: n
  real(8), allocatable :: p(:), q(:)
contains
  subroutine Smooth(g)
    type(grid) :: g
    do j = 2, g%ny - 1
      do i = 2, g%nx - 1
        g%v(i, j) = g%u(i - 1, j) + g%u(i, j + 1)
      end do
    end do
  end subroutine
  subroutine sections()
    p(1:n) = p(1:n) + 2 * q(1:n)
  end subroutine
  subroutine shaped(a, b)
    real(8) :: a(:, :), b(:, :)
    a = a * b
  end subroutine
  subroutine halo(x_min, x_max, a)
    integer :: x_min, x_max
    real(8) :: a(x_min - 2:x_max + 2)
    do i = x_max + 2, x_min - 2, -2
      a(i) = a(i)**2
    end do
  end subroutine
end module
)";

TEST(Fortran, ModulesDescriptorsAndBoundsWithEitherCompiler) {
  for (const auto* compiler : {"flang", "gfortran"}) {
    SCOPED_TRACE(compiler);
    const SourceText source("fields.f90", fortran_module, {compiler});
    const Prediction prediction = source.predict({{"g%nx", 9002},
                                                  {"g%ny", 8002},
                                                  {"N", 1e8},
                                                  {"size(a,1)", 30},
                                                  {"a.size2", 20},
                                                  {"x_min", -4},
                                                  {"x_max", 100}});
    ASSERT_TRUE(prediction.complete());
    EXPECT_EQ(core_of(loop_of(prediction, "smooth")).iterations.value, 72e6);
    EXPECT_NEAR(memory_bytes(loop_of(prediction, "smooth")), 24, 0.1);
    EXPECT_NEAR(memory_bytes(loop_of(prediction, "sections")), 24, 0.1);
    EXPECT_EQ(core_of(loop_of(prediction, "shaped")).iterations.value, 600);
    EXPECT_EQ(core_of(loop_of(prediction, "halo")).iterations.value, 55);
    for (const auto& loop : prediction.loops) {
      EXPECT_EQ(iterations_per_trip(loop) * core_of(loop).flops.value, flops_per_trip(loop))
          << loop.site.function;
    }
    EXPECT_THAT(source.folder.list(), testing::ElementsAre("fields.f90"));
  }
}

TEST(Fortran, LoopsOfOneStatementKeepTheirOwnCode) {
  const SourceText source("norms.f90", R"(
real(8) function norms(n, a, b)
  real(8) :: a(n), b(n)
  norms = sum(a) + sum(a / b)
end
)",
                          {}, "xeon-6248", "NORMS");
  const Prediction prediction = source.predict({{"n", 1000}});
  ASSERT_EQ(prediction.loops.size(), 2);
  for (const auto& loop : prediction.loops)
    EXPECT_EQ(iterations_per_trip(loop) * core_of(loop).flops.value, flops_per_trip(loop));
}

TEST(C, AStaticKernelTakesItsCallersSizeUnlessOverridden) {
  const SourceText source("main.c", R"(
static void lower(int n, double a[300][300]) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j <= i; ++j) a[i][j] *= 2;
}
double data[300][300];
int main(void) { lower(300, data); }
)");
  EXPECT_EQ(core_of(loop_of(source.predict({}), "lower")).iterations.value, 300 * 301 / 2);
  const Prediction overridden = source.predict({{"n", 100}});
  EXPECT_EQ(core_of(loop_of(overridden, "lower")).iterations.value, 5050);
  EXPECT_THAT(sentences(overridden.diagnostics, Role::assumption, plain_words),
              testing::Contains(testing::HasSubstr("overrides the 300")));
}

TEST(C, AnUnusedStaticKernelIsCompiledAnyway) {
  const SourceText source("unused.c",
                          "static void halve(int n, double *a) { for (int i = 0; i < n; ++i) a[i] /= 2; }");
  EXPECT_GT(loop_of(source.predict({{"n", 1000}}), "halve").seconds().value, 0);
}

TEST(OpenMp, OnlyLoopsWithADirectiveScale) {
  const SourceText source("team.c", R"(
#include <omp.h>
#include <stdlib.h>
void steps(int passes, int n, double *a) {
  for (int t = 0; t < passes; ++t) {
#pragma omp parallel
    {
#pragma omp for
      for (int i = 0; i < n; ++i) a[i] *= 2;
#pragma omp for nowait
      for (int i = 0; i < n; ++i) a[i] += 1;
    }
  }
  for (int i = 0; i < n; ++i) a[i] -= 3;
  if (omp_get_max_threads() != 2) abort();
}
)",
                          {.flags = {"-fopenmp"}});
  const Prediction prediction = source.predict({{"passes", 7}, {"n", 1000}});
  const LoopWork first = core_of(loop_of(prediction, "steps")).work,
                 second = core_of(loop_of(prediction, "steps", 1)).work;
  EXPECT_TRUE(first.parallel && second.parallel);
  EXPECT_EQ(first.forks + second.forks, 7);
  EXPECT_EQ(first.barriers + second.barriers, 7);
  EXPECT_FALSE(core_of(loop_of(prediction, "steps", 2)).work.parallel);
}

}  // namespace
}  // namespace cyclecast
