// Files as people save them, and values that make no sense.
#include <gmock/gmock.h>

#include <map>

#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

// In these, '@' stands for the text of a comment.
const std::map<std::string, std::string> clean_files{
    {"scale.c", "// @\nvoid scale(long n, double* a) {\n  for (long i = 0; i < n; ++i) a[i] *= 3;\n}\n"},
    {"scale.f90",
     "! @\nsubroutine scale(n, a)\n  integer :: n, i\n  real(8) :: a(n)\n  do i = 1, n\n    a(i) = 3 * a(i)\n"
     "  end do\nend subroutine\n"},
    {"scale.s",
     "# @\n.L1:\n  vmulpd (%rdi,%rax), %ymm1, %ymm0\n  vmovupd %ymm0, (%rdi,%rax)\n  addq $32, %rax\n"
     "  cmpq %rcx, %rax\n  jb .L1\n"},
    {"step.toml", "# @\nformat = 1\n[[call]]\n  source = 'scale.c'\n  function = 'scale'\n  count = 3\n"},
    {"node.toml", "# @\nformat = 1\nextends = 'xeon-6148'\n  clock = '2.5 GHz'\n"}};

std::string as_saved_on_windows(std::string_view text) {
  const std::map<char, std::string> changes{{'\n', "\r\n"}, {'@', "Größe, 大小"}};
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : text) {
    if (letter == ' ' && saved.ends_with('\n')) saved += '\t';
    saved += changes.contains(letter) ? changes.at(letter) : std::string(1, letter);
  }
  return saved;
}

// localedef's own sources are not on every system; this is all of German that could change a number.
void make_decimal_comma_locale(const Sandbox& box) {
  box.write("comma.def",
            "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3;3\nEND LC_NUMERIC\n");
  const Outcome outcome = box.run({"localedef", "--force", "-i", "comma.def", box.path("comma")});
  ASSERT_TRUE(std::filesystem::exists(box.path("comma/LC_NUMERIC"))) << outcome.errors;
}

TEST(Inputs, GiveTheSameResultHoweverTheyAreSavedAndInAnyLocale) {
  const Sandbox box;
  make_decimal_comma_locale(box);
  for (const auto& [name, text] : clean_files) {
    box.write("clean/" + name, text);
    box.write("Meine Größen/" + name, as_saved_on_windows(text));
  }
  const std::string script = R"(cd "$FOLDER"; "$0" predict $INPUT -m node.toml --json)";
  for (const std::string input :
       {"scale.c -p n=1e7", "scale.f90 -p n=1e7", "scale.s", "step.toml -p n=1e7"}) {
    const Outcome clean = box.bash(script, {"FOLDER=clean", "INPUT=" + input, "LC_ALL=C"});
    const Outcome saved = box.bash(script, {"FOLDER=Meine Größen", "INPUT=" + input,
                                            "LC_ALL=", "LC_NUMERIC=comma", "LOCPATH=" + box.path().string()});
    EXPECT_TRUE(ended(clean, 0, {"cycles_per_cl"})) << input;
    EXPECT_EQ(saved.output, clean.output) << input << saved.errors;
  }
}

class Values : public testing::Test {
 protected:
  [[nodiscard]] Outcome predict(std::vector<std::string> options) const {
    box.write("square.c", "void f(long n, double* a) { for (long i = 0; i < n * n; ++i) a[i] *= 3; }\n");
    options.insert(options.begin(), {"predict", "square.c", "-m", "xeon-6148"});
    return box.cyclecast(options);
  }

  Sandbox box;
};

TEST_F(Values, SizesThatMakeNoSenseAreRefused) {
  for (const std::string size : {"n=nan", "n=inf", "n=1e300", "n=1e10", "n=2.5", "n=0", "n=", "n=ten"}) {
    EXPECT_TRUE(refused(predict({"-p", size}), {})) << size;
  }
}

TEST_F(Values, MachinesThatMakeNoSenseAreRefused) {
  for (const std::string key :
       {"clock=0GHz", "clock=nan", "memory.bandwidth.load=0GB/s", "caches.L1.size=-1KiB"}) {
    EXPECT_TRUE(refused(predict({"-p", "n=9", "--set", key}), {key}));
  }
  EXPECT_TRUE(refused(predict({"-p", "n=9", "--cores", "0"}), {"cores"}));
  EXPECT_TRUE(refused(predict({"-p", "n=9", "--cores", "41"}), {"physical cores"}));
}

TEST_F(Values, ALoopThatNeverRunsPrintsOnlyFiniteNumbers) {
  box.write("two.c",
            "void f(long m, long n, double* a) {\n for (long i = 0; i < m; ++i) a[i] += 3;\n"
            " for (long i = 0; i < n; ++i) a[i] *= 3;\n}\n");
  const Outcome outcome = box.cyclecast({"predict", "two.c", "-m", "xeon-6148", "-p", "m=99", "-p", "n=0"});
  EXPECT_TRUE(ended(outcome, 0));
  EXPECT_THAT(outcome.output, testing::Not(testing::ContainsRegex("[^a-z](nan|inf)[^a-z]")));
}

}  // namespace
}  // namespace cyclecast
