#include "validation/measurement/harness.hpp"

#include <gmock/gmock.h>

#include "engine/frontend/binary/readers.hpp"
#include "engine/support/error.hpp"
#include "tests/support/sandbox.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {
namespace {

const Target x86_target{.isa = Isa::x86_64, .cpu = "znver4", .vector_bits = 512};
const Target arm_target{.isa = Isa::aarch64, .cpu = "neoverse-v1", .vector_bits = 256};

Harness assembled_harness(const Target& target, const std::string& text) {
  const Sandbox box;
  const MachineCode code = read_assembly(box.write("loop.s", text), target);
  Harness harness = harness_for(code, static_cast<int>(code.loops.size()) - 1, target, 1000);
  const Outcome outcome = box.run(
      {llvm_tool("clang"), "--target=" + target.triple(), "-c", box.write("harness.s", harness.text)});
  EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
  return harness;
}

std::vector<std::int64_t> stream_starts(const Harness& harness) {
  std::vector<std::int64_t> starts;
  for (const RegisterValue& value : harness.registers) {
    if (value.arenas == 1) starts.push_back(value.offset);
  }
  std::ranges::sort(starts);
  return starts;
}

void expect_two_streams_of(const Harness& harness, std::int64_t bytes) {
  const auto starts = stream_starts(harness);
  ASSERT_EQ(starts.size(), 2);
  EXPECT_GT(starts[1] - starts[0], bytes);
  EXPECT_GT(harness.arena_bytes - starts[1], bytes);
}

TEST(Harness, TellsTheSharedCounterFromTheBases) {
  const Harness harness = assembled_harness(x86_target, R"(
k:
.L1:
  vmovupd (%rax,%rsi), %ymm0
  vmulpd .LC0(%rip), %ymm0, %ymm0
  vmovupd %ymm0, (%rdi,%rax)
  addq $32, %rax
  cmpq %rdx, %rax
  jb .L1
)");
  expect_two_streams_of(harness, 32'000);
  EXPECT_THAT(harness.text, testing::Not(testing::HasSubstr("cmp")));
  EXPECT_THAT(harness.text, testing::HasSubstr("vmulpd literals(%rip)"));
}

TEST(Harness, ReadsIntelSyntax) {
  expect_two_streams_of(assembled_harness(x86_target, R"(
.intel_syntax noprefix
k:
.L1:
  vmovupd zmm2, [rsi + 8*rax]
  vmovupd [rdi + 8*rax], zmm2
  add rax, 8
  cmp rax, r9
  jb .L1
)"),
                        64'000);
}

TEST(Harness, AssemblesForAarch64) {
  const Harness harness = assembled_harness(arm_target, R"(
k:
.L1:
  ld1d {z0.d}, p0/z, [x1, x8, lsl #3]
  st1d {z0.d}, p0, [x0, x8, lsl #3]
  add x8, x8, 4
  whilelo p0.d, x8, x2
  b.mi .L1
)");
  expect_two_streams_of(harness, 32'000);
  EXPECT_GT(harness.registers[2].offset, 4000);  // The limit keeps every lane on.
}

TEST(Harness, CountsTripsInARegisterThatNoOperandImplies) {
  const Harness harness = assembled_harness(x86_target, "k:\n.L1:\nmulq %rcx\ndecq %rdi\njne .L1\n");
  EXPECT_THAT(harness.text, testing::HasSubstr("dec %rbx"));
}

TEST(Harness, RefusesArraysAtFixedAddresses) {
  EXPECT_THROW(assembled_harness(x86_target, "k:\n.L1:\naddsd a(%rax), %xmm0\naddq $8, %rax\njne .L1\n"),
               Unsupported);
}

TEST(Harness, RefusesALoopThatFollowsPointers) {
  EXPECT_THROW(assembled_harness(x86_target, "k:\n.L1:\nmovq (%rax), %rax\ndecq %rdi\njne .L1\n"),
               Unsupported);
}

TEST(Harness, RefusesAGatherEvenWithFixedIndices) {
  EXPECT_THROW(assembled_harness(x86_target,
                                 "k:\n.L1:\nvgatherqpd %ymm2, (%rsi,%ymm3,8), %ymm0\ndecq %rdi\njne .L1\n"),
               Unsupported);
}

}  // namespace
}  // namespace cyclecast
