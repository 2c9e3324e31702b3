// The files and processes of a run.
#include <unistd.h>

#include "tests/machine/refusal.hpp"
#include "tests/toolchain/project.hpp"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void write_as_an_ordinary_user(const fs::path& file) {
  constexpr uid_t nobody = 65534;
  if (geteuid() == 0 && setuid(nobody) != 0) _exit(2);
  const bool refused_twice = refuses([&] { check_writable(file); }, {"read-only"}) &&
                             refuses([&] { write_atomically(file, "new"); }, {"read-only"});
  _exit(refused_twice ? 0 : 1);
}

TEST(Outputs, AReadOnlyFileIsNotReplaced) {
  const Sandbox box;
  fs::permissions(box.path(), fs::perms::all);
  fs::permissions(box.write("page.html", "old"), fs::perms::owner_read | fs::perms::others_read);
  EXPECT_EXIT(write_as_an_ordinary_user(box.path("page.html")), testing::ExitedWithCode(0), "");
  EXPECT_EQ(read_text(box.path("page.html")), "old");
}

TEST(Outputs, TwoDoNotShareAFile) {
  const Project project;
  fs::create_symlink("x.svg", project.path("link.html"));
  for (const char* page : {"x.svg", "./x.svg", "link.html", "x.svg.gp"})
    EXPECT_TRUE(
        refused(project.predict({"--plot", "x.svg", "--keep-plot-files", "--html", page}), {"two outputs"}));
  EXPECT_TRUE(
      refused(project.cyclecast({"validate", "--save", "x.html", "--html", "x.html"}), {"two outputs"}));
}

TEST(Outputs, AnSvgEscapesWhatXmlForbids) {
  const Project project;
  project.write("w.toml", "format = 1\nname = 'x[col[j]]>0'\nsource = 'k.c'\n[[call]]\nfunction = 'add'\n");
  EXPECT_TRUE(ended(
      project.cyclecast({"predict", "w.toml", "-m", "xeon-6148", "-p", "n=1e6", "--plot", "x.svg"}), 0));
  const std::string svg = read_text(project.path("x.svg"));
  EXPECT_THAT(svg, testing::HasSubstr("x[col[j]]&gt;0"));
  EXPECT_THAT(svg, testing::Not(testing::HasSubstr("]]>")));
}

TEST(Inputs, PathsStartBesideTheTargetOfALink) {
  const Project project("real/k.c");
  project.write("real/w.toml", "format = 1\nsource = 'k.c'\n[[call]]\nfunction = 'add'\n");
  project.write("real/base.toml", "format = 1\nextends = 'xeon-6148'\n");
  project.write("real/node.toml", "format = 1\nextends = 'base'\n");
  fs::create_symlink("real/w.toml", project.path("w.toml"));
  fs::create_symlink("real/node.toml", project.path("node.toml"));
  EXPECT_TRUE(ended(project.cyclecast({"predict", "w.toml", "-m", "node.toml", "-p", "n=1000"}), 0));
}

TEST(Inputs, TheTemporaryFolderMayHaveAPercentSign) {
  const Project project;
  fs::create_directory(project.path("100%"));
  EXPECT_TRUE(ended(project.predict({}, {"TMPDIR=" + project.path("100%").string()}), 0));
  EXPECT_THAT(project.list("100%"), testing::IsEmpty());
}

TEST(Processes, EndThoughAChildKeepsTheirOutputOpen) {
  const Outcome outcome =
      run({.arguments = {"sh", "-c", "sleep 1000 & echo done"}, .time_limit = Seconds{30}});
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(outcome.output, "done\n");
}

}  // namespace
}  // namespace cyclecast
