#include "tests/layout/layout.hpp"

#include <gmock/gmock.h>

namespace cyclecast {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const Tree& engine() {
  static const Tree tree = read_tree(CYCLECAST_SOURCE_DIR "/engine");
  return tree;
}

std::string including(const std::string& header) { return "#include \"" + header + "\"\n"; }

TEST(Engine, HasTheFoldersOfItsStages) { EXPECT_THAT(folder_breaches(engine()), IsEmpty()); }
TEST(Engine, IncludesOnlyEarlierStages) { EXPECT_THAT(backward_includes(engine()), IsEmpty()); }
TEST(Engine, HasNoIncludeCycle) { EXPECT_THAT(include_cycles(engine()), IsEmpty()); }
TEST(Engine, KeepsLlvmBehindItsBorder) { EXPECT_THAT(stray_llvm(engine()), IsEmpty()); }
TEST(Engine, NamesEachKindOfDiagnosticOnce) { EXPECT_THAT(repeated_diagnostic_kinds(engine()), IsEmpty()); }

TEST(Engine, SpellsNoFlagOfTheCommandLine) {
  auto flags = long_flags_in(read_tree(CYCLECAST_SOURCE_DIR "/cli"));
  ASSERT_THAT(flags, testing::IsSupersetOf({"--cores", "--machine", "--trips", "--set"}));
  std::erase(flags, "--version");  // Compilers have these too.
  std::erase(flags, "--param");
  EXPECT_THAT(spelt_flags(engine(), flags), IsEmpty());
}

TEST(Checker, FindsStrayAndMissingFolders) {
  Tree tree = engine();
  std::erase_if(tree, [](const auto& file) { return file.first.starts_with("cache/"); });
  tree.insert({{"study/a.cpp", ""}, {"frontend/misc/b.cpp", ""}, {"c.cpp", ""}});
  EXPECT_THAT(folder_breaches(tree),
              testing::IsSupersetOf({"study/a.cpp lies in no stage", "frontend/misc/b.cpp lies in no stage",
                                     "c.cpp lies in no stage", "cache is missing"}));
}

TEST(Checker, FindsIncludesThatPointBack) {
  const Tree tree{{"core/a.cpp", including("engine/support/x.hpp") + including("engine/model/x.hpp")},
                  {"frontend/build.cpp", including("engine/frontend/workload/x.hpp")},
                  {"frontend/source/b.cpp", including("engine/frontend/matching/x.hpp")},
                  {"report/c.cpp", including("cli/x.hpp")}};
  EXPECT_THAT(backward_includes(tree),
              ElementsAre("core/a.cpp includes engine/model/x.hpp",
                          "frontend/source/b.cpp includes engine/frontend/matching/x.hpp",
                          "report/c.cpp includes cli/x.hpp"));
}

TEST(Checker, FindsACycleThroughSourceFiles) {
  const Tree tree{{"core/a.cpp", including("engine/core/a.hpp") + including("engine/core/b.hpp")},
                  {"core/b.hpp", including("engine/core/c.hpp")},
                  {"core/c.cpp", including("engine/core/a.hpp")},
                  {"core/d.cpp", including("engine/core/a.hpp")}};
  EXPECT_THAT(include_cycles(tree), ElementsAre("core/a > core/b > core/c > core/a"));
}

TEST(Checker, FindsLlvmOutsideItsBorder) {
  const std::string text = "#include <llvm/ADT/StringRef.h>\n";
  EXPECT_THAT(stray_llvm({{"core/a.cpp", text}, {"program/b.cpp", text}}), ElementsAre("program/b.cpp"));
}

TEST(Checker, FindsARepeatedKind) {
  const Tree tree{{"core/a.hpp", R"(a{"one", Role::note}; b{"two", Role::note};)"},
                  {"cache/b.hpp", "c{\"two\",\n  Role::unknown};"}};
  EXPECT_THAT(repeated_diagnostic_kinds(tree), ElementsAre("two"));
}

TEST(Checker, FindsFlagsButNotThoseOfCompilers) {
  const Tree tree{{"core/a.cpp", R"(f("give --trips 3=N", "add -p n=1", "flags go after --");)"},
                  {"core/b.cpp", R"(f("--sysroot", "-fopenmp", "<trips 3=N>", --trips, a -p);)"}};
  EXPECT_THAT(spelt_flags(tree, {"--trips"}),
              ElementsAre("core/a.cpp spells --trips", "core/a.cpp spells -p", "core/a.cpp spells --"));
}

}  // namespace
}  // namespace cyclecast
