// Without a recording, calls are followed through a compilation database.
#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

class BuildOfThreeFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    sandbox.write("step.c",
                  "void damp(long n, double* x);\n"
                  "void step(long n, double* a, double* b) { damp(n, a); damp(n / 2, b); }\n");
    sandbox.write("damp.c",
                  "double half(double);\nvoid damp(long n, double* x) {\n"
                  "  for (long i = 0; i < n; ++i) x[i] = half(x[i]);\n}\n");
    sandbox.write("half.c", "double half(double x) { return 0.5 * x; }\n");
  }

  [[nodiscard]] Outcome predicted_with(std::initializer_list<std::string> files) const {
    nlohmann::json database;
    for (const std::string& file : files)
      database.push_back(
          {{"directory", sandbox.path()}, {"file", file}, {"command", "clang-22 -O2 -c " + file}});
    sandbox.write("compile_commands.json", database.dump());
    return sandbox.cyclecast(
        {"predict", "step.c", "-f", "step", "-m", "xeon-e5-2680", "-p", "n=1000", "--json"});
  }

  Sandbox sandbox;
};

TEST_F(BuildOfThreeFiles, IsFollowedFromFileToFile) {
  const Outcome outcome = predicted_with({"step.c", "damp.c", "half.c"});
  ASSERT_TRUE(ended(outcome, 0));
  const auto loops = nlohmann::json::parse(outcome.output)["loops"];
  ASSERT_EQ(loops.size(), 2);
  EXPECT_EQ(loops[0]["file"], "damp.c");
  EXPECT_EQ(loops[0]["iterations"], 1000);
  EXPECT_EQ(loops[1]["iterations"], 500);
  EXPECT_EQ(loops[1]["flops_per_iteration"], 1);
}

TEST_F(BuildOfThreeFiles, LeavesACalleeOfTwoFilesUnknown) {
  sandbox.write("other.c", "double half(double x) { return x / 2; }\n");
  EXPECT_TRUE(ended(predicted_with({"step.c", "damp.c", "half.c", "other.c"}), 1, {"--call half="}));
}

}  // namespace
}  // namespace cyclecast
