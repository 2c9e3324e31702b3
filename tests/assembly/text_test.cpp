#include <gmock/gmock.h>
#include <sanitizer/lsan_interface.h>

#include "tests/assembly/snippets.hpp"
#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

std::size_t marked_instructions(const std::string& text, const Target& target = x86_target) {
  const auto code = assembled(text, target);
  EXPECT_EQ(code.marked.size(), 1U);
  return code.loops.at(code.marked.at(0)).instructions.size();
}

TEST(Loops, NestAndKeepTheirOwnInstructions) {
  const auto code = assembled(
      "k:\n.Lrow: xor %eax, %eax\n.Lcell: inc %rax\ncmp %rax, %rdx\njne .Lcell\ndec %rdi\njne .Lrow\nret\n");
  ASSERT_EQ(code.loops.size(), 3U);
  EXPECT_TRUE(code.loops[0].is_function);
  EXPECT_THAT(code.loops[1].inner_loops, testing::ElementsAre(2));
  EXPECT_EQ(code.loops[1].instructions.size(), 3U);
  EXPECT_EQ(code.loops[2].label, ".Lcell");
  EXPECT_EQ(code.loops[2].line, 3);
  EXPECT_THAT(code.loops[2].counter_steps, testing::ElementsAre(1));
}

TEST(Loops, MayBeEnteredInTheMiddle) {
  const auto code = assembled(
      "k: jmp .Ltest\n.Lbody: vmovsd %xmm0, (%rsi)\nadd $8, %rsi\n.Ltest: cmp %rsi, %rdx\njne .Lbody\nret\n");
  EXPECT_EQ(operands_of(code.loops.at(1)).at(0).step, 8);
}

TEST(Loops, ACopyOfTheHeadMakesNoInnerLoop) {
  const auto code = assembled(
      "k:\n.Lhead: comisd (%rsi), %xmm0\njbe .Lright\n.Lleft: nop\n.Ljoin: comisd %xmm1, %xmm2\njbe .Lrare\n"
      "add $8, %rsi\ncmp %rsi, %rdx\njge .Lhead\n.Lout: ret\n"
      ".Lrare: add $8, %rsi\ncmp %rsi, %rdx\njl .Lout\ncomisd (%rsi), %xmm0\nja .Lleft\n.Lright: nop\njmp "
      ".Ljoin\n");
  ASSERT_EQ(code.loops.size(), 2U);
  EXPECT_THAT(operands_of(code.loops[1]), testing::ElementsAre(testing::Field(&MemoryOperand::step, 8)));
}

TEST(Loops, OnlyBranchesOnLoadedValuesTestData) {
  const auto forks = [](const std::string& test) {
    return assembled(counted(test + "\nje 1f\nnop\n1: add $8, %rsi")).loops.at(1).blocks;
  };
  EXPECT_TRUE(forks("cmpq $0, (%rsi)").at(0).tests_data);
  EXPECT_FALSE(forks("cmp %rdx, %rsi").at(0).tests_data);
  EXPECT_FALSE(forks("cmp %rdx, %rsi").at(1).on_every_trip);
}

TEST(Loops, LeaveOutPathsForErrorsAndNans) {
  for (const std::string body :
       {"ucomisd %xmm1, %xmm0\njb 1f\nsqrtsd %xmm0, %xmm0\njmp 2f\n1: call sqrt@PLT\n2:",
        "ucomisd %xmm0, %xmm0\njnp 1f\ncall __muldc3@PLT\n1:", "cmp %rdx, %rsi\njb 1f\ncall abort\n1:"}) {
    EXPECT_THAT(assembled(counted(body)).loops.at(1).instructions,
                testing::Each(testing::Field(&Instruction::callee, "")))
        << body;
  }
}

TEST(Markers, EachFamilySelectsItsLoop) {
  const auto between = [](const std::string& begin, const std::string& end) {
    return "k:\n1: dec %rax\njne 1b\n" + begin + "\n2: nop\ndec %rdi\njne 2b\n" + end + "\nret\n";
  };
  EXPECT_EQ(marked_instructions(between("# LLVM-MCA-BEGIN hot", "# LLVM-MCA-END hot")), 3U);
  EXPECT_EQ(marked_instructions(between("#OSACA-BEGIN", "#OSACA-END")), 3U);
  EXPECT_EQ(marked_instructions(
                between("movl $111, %ebx\n.byte 100,103,144", "movl $222, %ebx\n.byte 100,103,144")),
            3U);
  EXPECT_EQ(marked_instructions("k:\n1: subs x3, x3, #1\nb.ne 1b\nmov x1, #111\n.byte 213,3,32,31\n2: "
                                "nop\nsubs x0, x0, #1\nb.ne 2b\n"
                                "mov x1, #222\n.byte 213,3,32,31\nret\n",
                                sve_target),
            3U);
}

TEST(Markers, BareInstructionsAreALoopsBody) {
  EXPECT_EQ(marked_instructions("vaddpd (%rsi), %ymm0, %ymm0\nadd $32, %rsi\n"), 2U);
}

TEST(Text, IntelSyntaxNeedsNoDirective) {
  const auto code =
      assembled("k:\n.L1: vmovupd ymm0, YMMWORD PTR [rsi+rax]\nadd rax, 32\ncmp rax, rdx\njne .L1\nret\n");
  EXPECT_EQ(operands_of(code.loops.at(1)).at(0).step, 32);
}

TEST(Text, SurvivesAWindowsEditor) {
  const auto code =
      assembled("\xEF\xBB\xBFk: # größe\r\n.L1:\tADDSD (%RSI), %XMM0\r\n\taddq $8, %rsi\r\n\tjmp .L1\r\n");
  EXPECT_EQ(operands_of(code.loops.at(1)).at(0).step, 8);
}

TEST(Text, MacrosAndRepeatsExpand) {
  const auto code = assembled(".macro twice r\naddsd \\r, %xmm0\naddsd \\r, %xmm0\n.endm\n" +
                              counted(".rept 3\ntwice %xmm1\n.endr"));
  EXPECT_EQ(flops_of(code.loops.at(1)), 6);
}

TEST(Text, FaultsNameTheirLineAndCure) {
  const auto refuses_text = [](const std::string& text, std::initializer_list<std::string> parts) {
    return refuses([&] { assembled(text); }, parts);
  };
  EXPECT_TRUE(refuses_text("nop\nvaddpq %ymm0, %ymm1, %ymm2\n", {"loop.s:2", "vaddpq"}));
  EXPECT_TRUE(refuses_text("fadd d0, d1, d2\n", {"AArch64", "the option machine"}));
  EXPECT_TRUE(refuses_text("# nothing\n", {"no instruction"}));
  EXPECT_TRUE(refuses_text("nop\n# OSACA-END\n", {"loop.s:2", "never began"}));
  EXPECT_TRUE(refuses_text(".include \"other.s\"\n", {"paste"}));
  EXPECT_TRUE(refuses_text(".rept 100000\n.rept 100000\nnop\n.endr\n.endr\n", {"1000000"}));
}

TEST(Text, AMistypedRegisterIsASyntaxError) {
  EXPECT_TRUE(refuses([] { assembled("vdivpd ymm%0, %ymm1, %ret\n"); }, {"ymm%0"}));
}

TEST(Text, IntelSyntaxDividesOnlyByPositiveNumbers) {
  for (const std::string offset : {"8/0", "8 % (1-1)", "8 MOD 0"}) {
    const std::string line = "add rax, " + offset + "\n";
    EXPECT_TRUE(refuses([&] { assembled(".intel_syntax noprefix\n" + line); }, {":2:", "positive"}));
    EXPECT_TRUE(refuses([&] { assembled(line); }, {":1:"}));
  }
  EXPECT_NO_THROW(assembled(".intel_syntax noprefix\n/* a/b\n 5% */\nadd rax, 64/8 # 1/n\ncall fmod\n"));
}

TEST(Text, MacrosThatMultiplyAreCutShort) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler ignore_leaks;  // LLVM's parser does not free the macro calls that are open.
#endif
  std::string text = ".macro m0\n.endm\n";
  for (int level = 1; level <= 15; ++level) {
    text += ".macro m" + std::to_string(level) + "\n";
    for (int call = 0; call < 10; ++call) text += "m" + std::to_string(level - 1) + "\n";
    text += ".endm\n";
  }
  EXPECT_TRUE(refuses([&] { assembled(text + "m15\n"); }, {"macro calls"}));
}

TEST(Objects, ATextFileIsNoObject) {
  const Sandbox sandbox;
  EXPECT_TRUE(refuses([&] { (void)read_object(sandbox.write("k.o", "text"), x86_target); }, {"k.o", "ELF"}));
}

}  // namespace
}  // namespace cyclecast
