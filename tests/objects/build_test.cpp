// Each kind of input as a Program, and what its compiler says of it.
#include "engine/frontend/build.hpp"

#include <gmock/gmock.h>

#include "tests/assembly/snippets.hpp"

namespace cyclecast {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr auto scale_and_call = R"(double weight(double);
void scale(long n, double* a) { for (long i = 0; i < n; ++i) a[i] *= 2; }
void weigh(long n, double* a) { for (long i = 0; i < n; ++i) a[i] = weight(a[i]); }
)";

TEST(Build, AWorkloadsCallsShareTheirFunctions) {
  const Sandbox sandbox;
  sandbox.write("k.c", scale_and_call);
  const std::string file = sandbox.write("w.toml", R"(format = 1
source = "k.c"
call = [{ function = "weigh" }, { function = "scale" }, { function = "weigh", name = "again" }])");
  const Build build = build_program({file}, x86_target);
  EXPECT_EQ(build.program->order, CallOrder::in_turn);
  EXPECT_THAT(build.program->functions,
              ElementsAre(Field(&Function::name, "weigh"), Field(&Function::name, "scale")));
  EXPECT_THAT(build.program->calls,
              ElementsAre(Field(&Call::function, 0), Field(&Call::function, 1), Field(&Call::function, 0)));
  EXPECT_EQ(build.artefacts.at(0).unit, build.artefacts.at(1).unit);
  EXPECT_EQ(build.program->commands.size(), 1);
}

TEST(Build, AnAssemblyRemainderKnowsItsWiderVersion) {
  const Sandbox sandbox;
  const std::string file = sandbox.write("k.s", R"(scale:
.Lwide: vmulpd (%rdi), %ymm0, %ymm1; vmovupd %ymm1, (%rdi); add $32, %rdi; cmp %rsi, %rdi; jne .Lwide
.Lrest: vmulsd (%rdi), %xmm0, %xmm1; vmovsd %xmm1, (%rdi); add $8, %rdi; cmp %rdx, %rdi; jne .Lrest
ret
)");
  const auto program = build_program({file}, x86_target).program;
  EXPECT_THAT(program->calls, ElementsAre(Field(&Call::name, "scale"), Field(&Call::name, "scale:3")));
  EXPECT_EQ(program->callee(0).kernel(), nullptr);
  EXPECT_THAT(std::get<StreamLoop>(program->callee(0).body).wider_versions, testing::IsEmpty());
  const auto& rest = std::get<StreamLoop>(program->callee(1).body);
  EXPECT_EQ(rest.iterations, IterationsPerTrip{1});
  EXPECT_THAT(rest.wider_versions, ElementsAre(IterationsPerTrip{4}));
}

TEST(Build, ReadsALocalVectorThatLivesInRegisters) {
  const Sandbox sandbox;
  const std::string file = sandbox.write("k.cpp", R"(void* operator new(unsigned long);
struct vector { double *_M_start, *_M_finish; };
double* fill(long n) {
  vector v;
  v._M_finish = static_cast<double*>(operator new(8 * n));
  for (long i = 0; i < n; ++i) v._M_finish[i] = i;
  return v._M_finish;
})");
  const auto program = build_program({file}, x86_target).program;
  EXPECT_THAT(program->callee(0).kernel()->arrays, ElementsAre(Field(&Array::name, "v")));
}

TEST(Remarks, GiveClangsReasonForAScalarLoop) {
  const Sandbox sandbox;
  const Compiler compiler(sandbox.write("k.c", scale_and_call), {}, x86_target, sandbox.path());
  const auto remarks = compiler.missed_vectorisations();
  ASSERT_FALSE(remarks.empty());
  EXPECT_EQ(remarks.front().reason, "call instruction cannot be vectorized");
  EXPECT_THAT(remarks, testing::Each(Field(&Remark::position, Position{"k.c", 3})));
}

TEST(Remarks, PutGccsCausesFirst) {
  const auto remarks = gcc_remarks(R"(src/k.c:4:37: missed: couldn't vectorize loop
src/k.c:4:50: missed: statement clobbers memory: _5 = g (_4);
src/k.c:2:51: missed: not vectorized: no vectype for stmt: _5 = *_4;
 scalar_type: double)");
  ASSERT_THAT(remarks, ElementsAre(Field(&Remark::reason, "no vectype for stmt"),
                                   Field(&Remark::reason, "statement clobbers memory")));
  EXPECT_EQ(remarks.front().position, (Position{"k.c", 2}));
}

}  // namespace
}  // namespace cyclecast
