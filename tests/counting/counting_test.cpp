// Counts that can be worked out by hand.
#include <gtest/gtest.h>

#include <random>

#include "engine/counting/block_counts.hpp"
#include "engine/counting/closed_form.hpp"
#include "engine/frontend/binary/skeleton.hpp"
#include "tests/assembly/snippets.hpp"

namespace cyclecast::control {
namespace {

// Every branch on data is taken a quarter of the time, but for a loop's exit.
class FixedOdds final : public Guide {
 public:
  explicit FixedOdds(std::optional<double> tests) : tests_(tests) {}
  std::vector<double> shares(int /*frame*/, int /*block*/) override {
    return tests_ ? std::vector{0.0, 0.0} : std::vector{0.25, 0.75};
  }
  std::optional<double> tests_until_exit(int /*frame*/, int /*loop*/) override {
    return tests_ > 0 ? tests_ : std::nullopt;
  }

 private:
  std::optional<double> tests_;
};

constexpr double never = 0;  // As a mean: nothing is known of it.

struct Counted {
  double instructions = 0;
  bool uncounted = false;
};

Counted counted_in(const std::string& text, const std::vector<std::uint64_t>& arguments,
                   const Target& target = x86_target, std::optional<double> tests = {}) {
  const Skeleton skeleton = skeleton_of(assembled("k:\n" + text, target), "k").value();
  Entry entry;
  for (std::size_t index = 0; index < arguments.size(); ++index)
    entry.registers.emplace_back(skeleton.convention.arguments[index], arguments[index]);
  FixedOdds odds(tests);
  const BlockCounts counts = count_blocks(skeleton, entry, odds);
  Counted counted{.uncounted = std::ranges::count(counts.uncounted, true) > 0};
  for (const Frame& frame : skeleton.frames) {
    const auto& blocks = skeleton.functions[frame.function].blocks;
    for (std::size_t block = 0; block < blocks.size(); ++block)
      counted.instructions += blocks[block].instructions * counts.blocks[frame.first_block + block];
  }
  return counted;
}

TEST(Counting, AVectorLoopLeavesItsRemainder) {
  const std::string text = R"(
  xor %eax, %eax
  mov %rdi, %rcx
  and $-8, %rcx
  je .Lrest
.Lwide: add $8, %rax
  cmp %rax, %rcx
  jne .Lwide
.Lrest: cmp %rax, %rdi
  je .Ldone
.Lone: inc %rax
  cmp %rdi, %rax
  jb .Lone
.Ldone: ret
)";
  for (const std::uint64_t n : {0ULL, 5ULL, 8ULL, 37ULL, 1'000'000'000'003ULL})
    EXPECT_EQ(counted_in(text, {n}).instructions, 7 + 3 * (n / 8) + 3 * (n % 8)) << n;
}

TEST(Counting, ATriangleIsExactWhenSmallAndCloseWhenLarge) {
  const std::string text = R"(
  xor %ecx, %ecx
.Lrow: inc %rcx
  mov %rcx, %rax
.Lcolumn: dec %rax
  jne .Lcolumn
  cmp %rcx, %rdi
  jne .Lrow
  ret
)";
  const auto truth = [](double n) { return 2 + 4 * n + n * (n + 1); };
  EXPECT_EQ(counted_in(text, {30}).instructions, truth(30));
  for (const std::uint64_t n : {100, 1001, 3'000'000})
    EXPECT_NEAR(counted_in(text, {n}).instructions / truth(n), 1, 0.01) << n;
}

TEST(Counting, ACounterMayLiveOnTheStackAndWrapRoundIn32Bits) {
  const std::string text = R"(
  neg %edi
  mov %edi, -4(%rsp)
.Lhead: addl $1, -4(%rsp)
  jne .Lhead
  ret
)";
  EXPECT_EQ(counted_in(text, {3'000'000'000}).instructions, 3 + 2 * 3e9);
}

TEST(Counting, CountersThatDoubleAndTestsThatAreNotLinear) {
  EXPECT_EQ(
      counted_in("mov $1, %eax\n.Lh: add %rax, %rax\ncmp %rdi, %rax\njb .Lh\nret\n", {1 << 20}).instructions,
      2 + 3 * 20);
  const std::string root =
      "xor %eax, %eax\n.Lh: inc %rax\nmov %rax, %rcx\nimul %rcx, %rcx\ncmp %rdi, %rcx\njl .Lh\nret\n";
  EXPECT_EQ(counted_in(root, {1'000'000}).instructions, 2 + 5 * 1000);
}

TEST(Counting, ABranchOnDataSplitsTheCount) {
  const std::string text = R"(
.Lhead: cmpl $0, (%rsi,%rdi,4)
  je .Lskip
  movl $1, (%rdx,%rdi,4)
.Lskip: dec %rdi
  jne .Lhead
  ret
)";
  EXPECT_EQ(counted_in(text, {1000}).instructions, 1 + 4.75 * 1000);
}

TEST(Counting, DataEndsASearchAfterItsMeanOrLeavesItUncounted) {
  const std::string text = ".Lh: add $4, %rdi\ncmpl $0, (%rdi)\njne .Lh\nret\n";
  for (const double mean : {1.0, 2.5, 1e6}) {
    const Counted counted = counted_in(text, {}, x86_target, mean);
    EXPECT_DOUBLE_EQ(counted.instructions, 1 + 3 * mean);
    EXPECT_FALSE(counted.uncounted);
  }
  EXPECT_TRUE(counted_in(".Lh: inc %rax\ncmp %rax, %r10\njne .Lh\nret\n", {}, x86_target, never).uncounted);
}

TEST(Counting, ACalleesLoopCountsInEachCall) {
  const std::string text = R"(
  push %rbx
  mov %rdi, %rbx
.Lcalls: mov $10, %edi
  call spin
  dec %rbx
  jne .Lcalls
  pop %rbx
  ret
.type spin, @function
spin: push %rbx
  mov %rdi, %rbx
.Lspin: dec %rbx
  jne .Lspin
  pop %rbx
  ret
)";
  EXPECT_EQ(counted_in(text, {500}).instructions, 4 + 500 * (4 + 4 + 2 * 10));
}

TEST(Counting, APredicateEndsAnSveLoop) {
  const std::string text = R"(
  mov x1, #0
  whilelo p0.d, xzr, x0
.Lhead: incd x1
  whilelo p0.d, x1, x0
  b.mi .Lhead
  ret
)";
  for (const std::uint64_t n : {1, 4, 5, 1001})
    EXPECT_EQ(counted_in(text, {n}, sve_target).instructions, 3 + 3 * ((n + 3) / 4)) << n;
}

// Whatever is known of a result holds for all values of the unknown bits.
TEST(CountingValues, KnownBitsNeverLie) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const auto op = Op(random() % (int(Op::count_ones) + 1));
    const int bits = random() % 2 == 0 ? 32 : 64;
    const std::uint64_t a = random(), b = op == Op::extend_sign ? 16 : random(), half = random(),
                        mask = half | random();
    const Value whole = computed(op, bits, exactly(a), exactly(b));
    const Value part = computed(op, bits, {a & mask, mask}, exactly(b));
    ASSERT_EQ(whole.bits & part.known, part.bits) << int(op);
  }
}

TEST(CountingValues, ASampleLiesWithinItsTripsAndRoundTheirMiddle) {
  for (std::uint64_t trips = 1; trips < 3000; ++trips) {
    const auto [first, distance, size] = Sample::of(trips, 24);
    const std::uint64_t last = first + (size - 1) * distance;
    ASSERT_LT(last, trips);
    ASSERT_LE(trips - 1 - last - first, 1U) << trips;
  }
}

}  // namespace
}  // namespace cyclecast::control
