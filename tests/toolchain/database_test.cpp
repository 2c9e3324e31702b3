// What is run for an entry of a compilation database.
#include "engine/frontend/toolchain/invocation.hpp"
#include "tests/machine/refusal.hpp"
#include "tests/toolchain/project.hpp"

namespace cyclecast {
namespace {

using testing::Contains, testing::ElementsAre, testing::EndsWith, testing::HasSubstr, testing::IsSupersetOf;

const Target skylake_target{Isa::x86_64, "skylake-avx512", "", 512};
const Target graviton_target{Isa::aarch64, "neoverse-v1", "", 256};

struct Chosen {
  std::string program, flags;
  std::vector<std::string_view> notes;
};

Chosen chosen_for(const Project& project, const nlohmann::json& command, const BuildOptions& options = {},
                  const Target& target = skylake_target) {
  project.record(command);
  const ScratchFolder scratch;
  const auto invocation =
      toolchain::invocation_for(project.path(project.source), options, target, scratch.path());
  Chosen chosen{invocation.program, text_of(invocation.flags)};
  for (const Diagnostic& note : invocation.assumptions) chosen.notes.push_back(note.kind->name);
  return chosen;
}

TEST(Database, APlainCommandIsTakenAsItIs) {
  const Chosen chosen = chosen_for(Project(), "gcc -c k.c");
  EXPECT_THAT(chosen.program, EndsWith("gcc"));
  EXPECT_EQ(chosen.flags, "");
  EXPECT_THAT(chosen.notes, IsSupersetOf({"unoptimised-build", "baseline-build"}));
}

TEST(Database, LaunchersOutputsAndWarningsAreLeftOut) {
  const Project project;
  for (const std::string start :
       {"ccache gcc", "env CCACHE_DIR=x /usr/bin/sccache gcc", "scorep --user gcc"}) {
    const Chosen chosen =
        chosen_for(project, start + " -O2 -g -Wall -Werror -MD -MT k.o -MF k.d -o k.o -c k.c");
    EXPECT_THAT(chosen.program, EndsWith("gcc"));
    EXPECT_EQ(chosen.flags, "-O2");
  }
}

TEST(Database, PathsStartFromTheEntrysFolderInBothForms) {
  const Project project;
  project.write("my flags.rsp", "-O2\r\n@more.rsp\r\n");
  project.write("more.rsp", "-I \"my headers\"");
  const std::string expected = "-DA=b c -O2 -I" + project.path("my headers").string();
  EXPECT_EQ(chosen_for(project, R"(gcc -D "A=b c" @"my flags.rsp" -c k.c)").flags, expected);
  EXPECT_EQ(chosen_for(project, {"gcc", "-DA=b c", "@my flags.rsp", "-c", "k.c"}).flags, expected);
  EXPECT_TRUE(refuses([&] { return chosen_for(project, "gcc @lost.rsp -c k.c"); }, {"lost.rsp", "missing"}));
}

TEST(Database, TheBuildsCpuStaysUnlessItIsTheHostsOrOfAnotherInstructionSet) {
  const Project project;
  for (const std::string flags :
       {"-march=x86-64", "-march=haswell -mno-avx", "-march=skylake-avx512 -mprefer-vector-width=512"})
    EXPECT_EQ(chosen_for(project, "gcc -c k.c " + flags).flags, flags);
  for (const std::string flags :
       {"-march=native", "-mcpu=neoverse-v1", "-march=armv8-a+sve -msve-vector-bits=256"}) {
    const Chosen chosen = chosen_for(project, "gcc -O2 -c k.c " + flags);
    EXPECT_EQ(chosen.flags, "-march=skylake-avx512 -O2");
    EXPECT_THAT(chosen.notes, Contains("machine-cpu"));
  }
  EXPECT_THAT(chosen_for(project, "clang-22 -O2 -mavx2 -c k.c", {}, graviton_target).flags,
              testing::MatchesRegex("-mcpu=neoverse-v1 (--target=[^ ]* )?-O2"));
}

TEST(Database, TypedFlagsAndCompilerHaveTheLastWord) {
  const Chosen chosen = chosen_for(Project(), "gcc -O2 -march=x86-64 -fipa-pta -c k.c",
                                   {.compiler = "clang-22", .flags = {"-O3", "-march=native"}});
  EXPECT_EQ(chosen.program, "clang-22");
  EXPECT_THAT(chosen.flags, testing::MatchesRegex("-march=skylake-avx512 (--target=[^ ]* )?-O2 -O3"));
  EXPECT_THAT(chosen.notes, Contains("rejected-flags"));
}

TEST(Database, IntelsFlagsAreTranslatedOrRefusedByName) {
  const Project project("k.f90", scale_in_fortran);
  const Chosen chosen = chosen_for(project, "ifort -qopenmp -r8 -xCORE-AVX2 -ipo -c k.f90");
  EXPECT_THAT(chosen.program, HasSubstr("flang"));
  EXPECT_THAT(chosen.flags,
              EndsWith("-O2 -ffast-math -fopenmp -fdefault-real-8 -fdefault-double-8 -march=haswell"));
  EXPECT_THAT(chosen.notes, IsSupersetOf({"other-compiler", "flags-left-out"}));
  EXPECT_TRUE(
      refuses([&] { return chosen_for(project, "ifort -real-size 128 -c k.f90"); }, {"-real-size 128"}));
}

TEST(Database, OneThatWasFoundPassesOnlyHarmlessFlags) {
  const Project project;
  const Chosen chosen =
      chosen_for(project,
                 "gcc -O2 -funroll-loops --param max-unroll-times=2 -fplugin=./p.so -B. -specs=s "
                 "-wrapper ./w -D@more -Wa,-a=listing -fdump-tree-all=dump -Xclang -load -c k.c");
  EXPECT_EQ(chosen.flags, "-O2 -funroll-loops --param max-unroll-times=2");
  EXPECT_THAT(chosen.notes, Contains("untrusted-flags"));

  project.record("clang-22 -O2 -fproc-stat-report=" + project.path("written").string() + " -c k.c");
  EXPECT_TRUE(ended(project.predict(), 0, {"not known to be harmless", "-fproc-stat-report"}));
  EXPECT_THAT(project.list(), ElementsAre("compile_commands.json", "k.c"));
  EXPECT_TRUE(ended(project.predict({"--compile-commands", "."}), 0));
  EXPECT_THAT(project.list(), Contains("written"));
}

TEST(Database, OnlyOneThatWasNamedRunsItsOwnProgram) {
  const Project project;
  const std::string mark = project.path("ran");
  for (const std::string program : {"tools/gcc", "tools/build"}) {
    project.write_script(program, "touch '" + mark + "'; exec gcc \"$@\"");
    EXPECT_THAT(chosen_for(project, program + " -O2 -c k.c").notes, Contains("other-compiler"));
    EXPECT_FALSE(std::filesystem::exists(mark));
    EXPECT_EQ(chosen_for(project, program + " -O2 -c k.c", {.compile_commands = project.path()}).program,
              project.path(program));
    EXPECT_TRUE(std::filesystem::remove(mark));
  }
}

TEST(Database, AnMpiWrapperGivesItsCompilerAndHeaders) {
  const Project project("k.c", std::string("#include <mock_mpi.h>\n") + add_in_c);
  project.write("mpi/mock_mpi.h", "");
  project.write_script("mpi/mpicc", "echo gcc -I" + project.path("mpi").string() + " -lmpi");
  project.record("mpicc -O2 -c k.c");
  EXPECT_TRUE(ended(project.predict({}, {"PATH=" + project.path("mpi").string() + ":" + std::getenv("PATH")}),
                    0, {"gcc -O2 -I"}));
}

TEST(Database, ThePredictionIsOfTheBuildsCode) {
  const Project project;
  project.record("gcc -c k.c");
  EXPECT_GT(project.loop().at("instructions_executed"), 15e8);
  project.record("gcc -O3 -march=x86-64 -c k.c");
  EXPECT_EQ(project.loop().at("iterations_per_trip"), 2);
  project.record("gcc -O3 -march=native -mprefer-vector-width=512 -c k.c");
  EXPECT_EQ(project.loop().at("iterations_per_trip"), 8);
}

TEST(Database, ForcedHeadersAndOneCompilersFlagsGiveAPrediction) {
  const Project project("k.c",
                        "void add(double *a, double *b) { for (int i = 0; i < N; ++i) a[i] += b[i]; }\n");
  project.write("x.h", "#define N 4096\n");
  ASSERT_TRUE(project.run({"clang-22", "-x", "c-header", "x.h", "-o", "x.h.pch"}).succeeded());
  for (const char* command :
       {"gcc -O2 -include x.h -fipa-pta -mavx256-split-unaligned-load",
        "clang-22 -O2 -include x.h -mllvm -force-vector-width=4 -Xclang -fno-validate-pch",
        "clang-22 -O2 -include-pch x.h.pch",
        "clang-22 -O2 -Xclang -include-pch -Xclang x.h.pch -Xclang -include -Xclang x.h"}) {
    project.record(std::string(command) + " -c k.c");
    EXPECT_EQ(project.loop().at("iterations"), 4096) << command;
  }
}

TEST(Database, AnEntryOfTheWrongShapeIsNamed) {
  const Project project;
  EXPECT_TRUE(refuses([&] { return chosen_for(project, {"gcc", 2}); }, {"entries[0].arguments[1]"}));
  EXPECT_TRUE(refuses([&] { return chosen_for(project, ""); }, {"k.c has no command"}));
}

}  // namespace
}  // namespace cyclecast
