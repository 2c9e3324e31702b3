// Sources as parts of projects: flags from a database, modules in other files, Kerncraft's kernels, assembly.
#include <fmt/core.h>

#include "engine/support/error.hpp"
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

TEST(Project, FlagsComeFromTheCompilationDatabase) {
  const Sandbox project;
  project.write("include/config.h", "#define ROWS (2 * BASE)\n");
  const std::string source = project.write("src/a.c", R"(#include "config.h"
void halve(double *a) { for (int i = 0; i < ROWS; ++i) a[i] /= 2; })");
  project.write(
      "compile_commands.json",
      fmt::format(
          R"([{{"directory": "{}", "file": "src/a.c", "command": "cc -Iinclude -DBASE=4000 -c src/a.c -o a.o"}}])",
          project.path().string()));
  const Machine machine = load_machine("xeon-6248");
  EXPECT_EQ(planner_for({source}, machine).plan(machine, {}).loops.at(0).core->iterations.value, 8000);
  EXPECT_THAT([&] { planner_for({source, "", {.compile_commands = "none"}}, machine); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("config.h")));
}

TEST(Project, FortranModulesAreFoundBesideTheSource) {
  const Sandbox project;
  project.write("kinds.f90", "module kinds\n integer, parameter :: wp = 4\n integer :: cells\nend module\n");
  const std::string source = project.write("step.f90",
                                           "subroutine step(a)\n use kinds\n real(wp) :: a(cells)\n do i = "
                                           "1, cells\n a(i) = 2 * a(i)\n end do\nend\n");
  const Machine machine = load_machine("xeon-6248");
  const Plan plan = planner_for({source}, machine).plan(machine, {{{"cells", 500}}});
  EXPECT_EQ(plan.loops.at(0).core->iterations.value, 500);
  EXPECT_EQ(plan.loops.at(0).core->work.element_bytes, 4);
  EXPECT_THAT(project.list(), testing::ElementsAre("kinds.f90", "step.f90"));
}

TEST(Project, TheTextbookJacobiAsABareNest) {
  const SourceText source("jacobi.c", R"(double a[M][N];
double b[M][N];
double s;

for (int j = 1; j < M - 1; ++j)
  for (int i = 1; i < N - 1; ++i)
    b[j][i] = (a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i]) * s;
)",
                          {}, "xeon-e5-2680");
  const LoopPrediction loop = source.predict({{"*", 6000}}).loops.at(0);
  EXPECT_EQ(loop.site.position.line, 6);
  EXPECT_EQ(core_of(loop).iterations.value, 5998.0 * 5998);
  EXPECT_NEAR(result_of(loop).ecm.transfers.at(0).value, 10, 1);
  EXPECT_NEAR(result_of(loop).ecm.transfers.at(1).value, 6, 0.6);
  EXPECT_NEAR(result_of(loop).ecm.transfers.at(2).value, 12.7, 1.27);
  EXPECT_NEAR(result_of(loop).ecm.textbook.value, 36.7, 3.67);
}

TEST(Project, AssemblyStreamsComeFromMemoryUnlessSized) {
  const SourceText source("scale.s", R"(scale:
.L1:
  vmulpd (%rsi,%rax), %ymm0, %ymm1
  vmovupd %ymm1, (%rdi,%rax)
  addq $32, %rax
  cmpq %rdx, %rax
  jne .L1
.L2:
  vmulsd (%rsi,%rax), %xmm0, %xmm1
  vmovsd %xmm1, (%rdi,%rax)
  addq $8, %rax
  cmpq %rcx, %rax
  jne .L2
  ret
)");
  const Prediction unsized = source.predict({}), small = source.predict({{"n", 1003}});
  EXPECT_EQ(core_of(small.loops.at(1)).iterations.value, 3);
  EXPECT_EQ(iterations_per_trip(unsized.loops.at(0)), 4);
  EXPECT_NEAR(memory_bytes(unsized.loops.at(0)), 24, 0.01);
  EXPECT_FALSE(unsized.total.seconds);
  EXPECT_EQ(memory_bytes(small.loops.at(0)), 0);
  EXPECT_TRUE(small.total.seconds);
}

TEST(Project, AFunctionsUnknownWithholdsItsTimeAndTheTotal) {
  const SourceText source("two.c", R"(
void halve(int n, double *a) { for (int i = 0; i < n; ++i) a[i] /= 2; }
void triple(int n, double *a) { for (int i = 0; i < n; ++i) a[i] *= 3; }
)");
  static constexpr DiagnosticOf<> hidden_work{"hidden-work", Role::unknown, "it does more than its loops"};
  Program program = source.planner.program();
  program.functions.at(1).diagnostics.push_back(hidden_work({}));
  const Planner planner(std::make_shared<const Program>(program), source.machine.target);
  const Conditions conditions{{{"n", 1000}}};
  const Prediction prediction =
      evaluate(planner.plan(source.machine, conditions), source.machine, conditions);
  EXPECT_FALSE(prediction.complete());
  EXPECT_FALSE(prediction.total.seconds);
  EXPECT_TRUE(prediction.kernels.at(0).timing);
  EXPECT_FALSE(prediction.kernels.at(1).timing);
  EXPECT_EQ(prediction.total.modelled, source.predict({{"n", 1000}}).total.seconds);
}

}  // namespace
}  // namespace cyclecast
