// Listings as people paste them. Each gives the result of the same loop as clean text.
#include "tests/cases/report.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

nlohmann::json loops_in(const std::string& text, const std::string& machine = "xeon-6148") {
  const Sandbox sandbox;
  const Outcome outcome =
      sandbox.cyclecast({"predict", sandbox.write("paste.txt", text), "-m", machine, "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return nlohmann::json::parse(outcome.output).at("loops");
}

void expect_the_scaling_loop(const nlohmann::json& loops) {
  ASSERT_EQ(loops.size(), 1);
  EXPECT_EQ(loops[0].at("instructions"), 5);
  EXPECT_EQ(loops[0].at("iterations_per_trip"), 1);
  EXPECT_EQ(loops[0].at("core_cycles_per_trip"), 1.25);
  EXPECT_EQ(loops[0].at("traffic").back().at("bytes_in"), 16);
}

TEST(Listings, EveryToolsTextGivesTheSameLoop) {
  for (const std::string tool :
       {"coff", "explorer", "gdb", "icc", "macho", "msvc", "nasm", "objdump", "perf"}) {
    SCOPED_TRACE(tool);
    const auto loops = report_on("paste_" + tool + ".s", "xeon-6148").at("loops");
    expect_the_scaling_loop(loops);
    EXPECT_EQ(loops[0].at("function"), "scale");
  }
}

TEST(Listings, ApplesArmSyntaxIsRead) {
  const auto loop = first_loop_of("paste_macho_arm.s", "grace");
  EXPECT_EQ(loop.at("function"), "scale");
  EXPECT_EQ(loop.at("instructions"), 5);
  EXPECT_EQ(loop.at("iterations_per_trip"), 2);
}

TEST(Listings, AnEndMarkerMayStandOnEachWayOut) {
  const auto loops = report_on("end_twice.s", "xeon-6148").at("loops");
  ASSERT_EQ(loops.size(), 1);
  EXPECT_EQ(loops[0].at("instructions"), 4);
  EXPECT_EQ(loops[0].at("core_cycles_per_trip"), 4);
}

TEST(Listings, ComeFromStandardInputToo) {
  const Outcome outcome = Sandbox().bash(
      "cat " CYCLECAST_SOURCE_DIR "/tests/cases/inputs/paste_gdb.s | \"$0\" predict - -m xeon-6148 --json");
  expect_the_scaling_loop(nlohmann::json::parse(outcome.output).at("loops"));
}

TEST(Listings, BytesCountWhereTheTextIsCutOff) {
  expect_the_scaling_loop(loops_in(R"(  10:  c5 fb 59 0c c2   vmulsd (%rdx,%ra
  15:  c5 fb 11         vmovsd %xmm1,(%r
  18:  0c c6
  1a:  48 83 c0 01      add
  1e:  48 39 c7         cmp
  21:  75 ed            jne    10 <scale+0x10>
)"));
}

TEST(Listings, PerfsInteractiveViewShowsOnlyTheAddressesOfTargets) {
  expect_the_scaling_loop(loops_in(R"(Percent│     scale():
       │       test   %rdi,%rdi
       │     ↓ jle    23
       │     for (long i = 0; i < n; ++i)
       │       xor    %eax,%eax
       │     y[i] = a * x[i];
  0.10 │10:┌─→vmulsd (%rdx,%rax,8),%xmm0,%xmm1
 87.18 │   │  vmovsd %xmm1,(%rsi,%rax,8)
 12.55 │   │  add    $0x1,%rax
       │   ├──cmp    %rax,%rdi
  0.17 │   └──jne    10
       │23: ← ret
)"));
}

TEST(Listings, DebuggersMayMarkTheCurrentInstruction) {
  expect_the_scaling_loop(loops_in(R"(   0x555555555190 <scale+16>:	vmulsd xmm1,xmm0,QWORD PTR [rdx+rax*8]
=> 0x555555555195 <scale+21>:	vmovsd QWORD PTR [rsi+rax*8],xmm1
   0x55555555519a <scale+26>:	add    rax,0x1
   0x55555555519e <scale+30>:	cmp    rdi,rax
   0x5555555551a1 <scale+33>:	jne    0x555555555190 <scale+16>
)"));
}

TEST(Listings, WhatObjdumpPrintsGivesTheLoopsOfTheCompilersText) {
  const Sandbox sandbox;
  sandbox.write("k.cpp", R"(#include <cmath>
    namespace grid { void waves(long n, double* __restrict y, const double* x) { for (long i = 0; i < n; ++i) y[i] = std::exp(x[i]); } }
    template <class T> T total(long n, const T* x) { T s = 0; for (long i = 0; i < n; ++i) s += 1.5f * x[i]; return s; }
    template float total(long, const float*);)");
  const auto figures = [](const nlohmann::json& loops) {
    std::multiset<std::pair<int, double>> all;
    for (const auto& loop : loops) all.emplace(loop.at("instructions"), loop.at("core_cycles_per_trip"));
    return all;
  };
  for (const auto& [prefix, machine] :
       {std::pair{"x86_64-linux-gnu-", "xeon-6148"}, {"aarch64-linux-gnu-", "grace"}}) {
    const std::string tool = prefix;
    if (!find_program(tool + "g++")) continue;  // Arm hosts have none for x86-64.
    const auto clean =
        figures(loops_in(sandbox.run({tool + "g++", "-O3", "-S", "-o", "-", "k.cpp"}).output, machine));
    ASSERT_GE(clean.size(), 2);
    ASSERT_TRUE(
        sandbox.run({tool + "g++", "-O3", "-g", "-shared", "-fPIC", "-o", "k.so", "k.cpp"}).succeeded());
    ASSERT_TRUE(sandbox.run({tool + "g++", "-O3", "-g", "-c", "k.cpp"}).succeeded());
    for (const std::string options :
         {"-dr k.o", "-dC k.so", "-S -l --no-show-raw-insn k.so", "-d -w --visualize-jumps k.so"}) {
      SCOPED_TRACE(tool + options);
      EXPECT_EQ(figures(loops_in(sandbox.bash(tool + "objdump " + options).output, machine)), clean);
    }
  }
}

TEST(Listings, AnErrorNamesTheLineOfThePaste) {
  const Sandbox sandbox;
  sandbox.write(
      "bad.asm",
      "; scales\nscale PROC\n$LL4@scale:\n\tvmulsd xmm0, xmm3\n\tjl SHORT $LL4@scale\nscale ENDP\n");
  const Outcome outcome = sandbox.cyclecast({"predict", "bad.asm", "-m", "xeon-6148"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("bad.asm:4:"));
  EXPECT_THAT(
      sandbox
          .cyclecast({"predict", CYCLECAST_SOURCE_DIR "/tests/cases/inputs/paste_objdump.s", "-m", "grace"})
          .errors,
      HasSubstr("this is x86-64 assembly"));
}

}  // namespace
}  // namespace cyclecast
