// Predictions from recordings that are written by hand.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/support/text.hpp"
#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

constexpr std::string_view solver_source = R"(double weight(double);
static void scale(long n, double* to, const double* from) {
  for (long i = 0; i < n; ++i) to[i] = 3 * from[i];
}
void weigh(long n, double* x) {
  for (long i = 0; i < n; ++i) x[i] = weight(x[i]);
}
void step(long n, double* a, double* b) { scale(n, a, b); }
void tangled(long n, double* x) {
  long i = 0;
  if (x[0] > 0) goto inside;
  for (; i < n; ++i) {
    x[i] += 1;
  inside:
    x[i] *= 2;
  }
}
)";

constexpr std::string_view units_of_solver = R"(
[sizes]
cells = 1000
[recorded]
cells = [500, 1000]
[[unit]]
source = "solver.c"
compiler = "clang-22"
flags = ["-O2"]
[[unit]]
source = "weight.c"
compiler = "clang-22"
flags = ["-O2"]
)";

constexpr std::string_view ten_steps = R"(
[[phase]]
repeats = 10
[[phase.call]]
function = "scale"
unit = 0
operations = "6 * cells"
sizes = { n = "cells" }
arrays = { to = "a", from = "b" }
)";

class RecordedRun : public ::testing::Test {
 protected:
  void SetUp() override {
    sandbox.write("solver.c", solver_source);
    sandbox.write("weight.c", "double weight(double x) { return 1 / x / (x + 1); }\n");
    record(ten_steps);
  }

  void record(std::string_view phases, std::string_view top = "") const {
    sandbox.write("run.toml", fmt::format("format = 2\n{}\n{}{}", top, units_of_solver, phases));
  }
  void record_steps_with(std::string_view more, std::string_view top = "") const {
    record(fmt::format("{}{}", ten_steps, more), top);
  }

  [[nodiscard]] Outcome type(const std::string& words) const { return sandbox.bash("\"$0\" " + words); }

  [[nodiscard]] json predicted(const std::string& options = "", int status = 0) const {
    const Outcome outcome = type("predict run.toml -m xeon-e5-2680 --json " + options);
    EXPECT_TRUE(ended(outcome, status));
    return json::parse(outcome.output);
  }

  Sandbox sandbox;
};

json row_named(const json& prediction, const std::string& name) {
  for (const json& row : prediction["profile"]) {
    if (row["name"] == name) return row;
  }
  return {};
}

double seconds_in(const json& part) { return part.at("seconds"); }

TEST_F(RecordedRun, TakesAsLongAsItsRepeatsOfOnePass) {
  sandbox.write("pass.c",
                "void scale(long n, double* to, const double* from) {\n"
                "  for (long i = 0; i < n; ++i) to[i] = 3 * from[i];\n}\n");
  for (const std::string size : {"1000", "1e8"}) {
    const json pass = json::parse(
        type("predict pass.c -m xeon-e5-2680 --json -p n=" + size + " -- -O2 -march=x86-64").output);
    const json run = predicted("-p cells=" + size);
    EXPECT_NEAR(seconds_in(run) / seconds_in(pass), 10, 0.01);
    EXPECT_EQ(run["instructions_executed"], 10 * pass["instructions_executed"].get<std::int64_t>());
    EXPECT_EQ(run["loops"][0]["traffic"], pass["loops"][0]["traffic"]);
    EXPECT_EQ(run["kernels"][0]["calls"], 10);
  }
}

TEST_F(RecordedRun, RunsItsSetUpColdAndRareCallsInPart) {
  record(
      "[[phase]]\n[[phase.call]]\nfunction = 'scale'\nunit = 0\noperations = 1\nsizes = { n = 1000 }\n"
      "[[phase]]\nrepeats = 100\n[[phase.call]]\nfunction = 'scale'\nunit = 0\noperations = 1\n"
      "count = 0.25\nsizes = { n = 1000 }\n");
  const json run = predicted();
  EXPECT_NEAR(run["loops"][0]["traffic"].back()["bytes_in"], 16, 0.2);
  EXPECT_EQ(run["loops"][1]["traffic"].back()["bytes_in"], 0);
  EXPECT_EQ(run["kernels"][0]["calls"], 26);
}

TEST_F(RecordedRun, KnowsCallsThatGoRoundManyArrays) {
  const auto bytes_from_memory = [&](int arrays) {
    record_steps_with(fmt::format("count = 100000\nturns = {{ from = {} }}\n", arrays));
    return predicted()["loops"][0]["traffic"].back()["bytes_in"].get<double>();
  };
  EXPECT_EQ(bytes_from_memory(2), 0);
  EXPECT_NEAR(bytes_from_memory(100'000), 8, 0.2);
}

TEST_F(RecordedRun, AdviceTakesTheDataFlowOfTheLongestPhase) {
  record_steps_with(
      "[[phase]]\n[[phase.call]]\nfunction = 'step'\nunit = 0\noperations = 9\nsizes = { n = 10 }\n");
  const Outcome outcome = type("advise run.toml -m xeon-e5-2680 -p cells=1e8 --json");
  ASSERT_TRUE(ended(outcome, 0));
  const std::string flow = json::parse(outcome.output)["data_flow"].dump();
  EXPECT_THAT(flow, ::testing::AllOf(HasSubstr("scale"), ::testing::Not(HasSubstr("step"))));
}

TEST_F(RecordedRun, NoAdviceJoinsLoopsAcrossAnEstimatedCall) {
  const std::string scale_back =
      "[[phase.call]]\nfunction = 'scale'\nunit = 0\noperations = '6 * cells'\nsizes = { n = 'cells' "
      "}\narrays = { to = 'b', from = 'a' }\n";
  const auto advice_with = [&](const std::string& between) {
    record_steps_with(between + scale_back);
    const Outcome outcome = type("advise run.toml -m xeon-e5-2680 -p cells=1e8 --json");
    EXPECT_TRUE(ended(outcome, 0));
    return json::parse(outcome.output)["changes"].dump();
  };
  EXPECT_THAT(advice_with(""), HasSubstr("fusion"));
  EXPECT_THAT(
      advice_with("[[phase.call]]\nfunction = 'scale'\nunit = 0\noperations = 9\nsizes = { n = 1e6 }\n"
                  "trips = { 'solver.c:3' = 1 }\narrays = { to = 'b', from = 'b' }\n"),
      ::testing::Not(HasSubstr("fusion")));
  EXPECT_EQ(predicted()["loops"][1]["status"], "estimated");
}

TEST_F(RecordedRun, AnEstimatedLoopIsSharedAsItsDirectiveSays) {
  sandbox.write("team.c",
                "void search(long n, long* at) {\n#pragma omp parallel for\n  for (long i = 0; i < n; ++i)\n "
                "   while (at[at[i]] > 0) ++at[i];\n}\n");
  record(
      "[[unit]]\nsource = 'team.c'\ncompiler = 'clang-22'\nflags = ['-O2', '-fopenmp']\n[[phase]]\n"
      "[[phase.call]]\nfunction = 'search'\nunit = 2\noperations = 1e9\nsizes = { n = 1e6 }\n");
  const auto seconds_on = [&](const char* cores) {
    return predicted(cores, 1)["modelled_seconds"].get<double>();
  };
  EXPECT_GT(seconds_on("--cores 1"), 6 * seconds_on("--cores 8"));
}

TEST_F(RecordedRun, TemporariesFaultAgainOnceTheHeapIsTrimmed) {
  const auto faults_with = [&](int held) {
    record_steps_with(fmt::format("allocations = 4\nallocated_bytes = 4194304\ntemporaries = {}\n", held));
    const json run = predicted();
    return run["profile"][0]["name"] == "page faults" ? run["profile"][0]["calls"].get<double>() : 0;
  };
  EXPECT_EQ(faults_with(1), 0);
  EXPECT_EQ(faults_with(4), 10 * (1024 - 32));  // The heap keeps 128 KiB.
}

TEST_F(RecordedRun, HasRowsForPagesLibrariesAndMessages) {
  record_steps_with(
      "allocations = 3\n"
      "[[phase.library]]\nname = 'fwrite'\ncalls = 2\nnanoseconds = '2 * cells'\n"
      "[[phase.mpi]]\nname = 'MPI_Barrier'\ncalls = 1\nnanoseconds = 1e9\n"
      "[[phase]]\ntouched_bytes = 4096000\n",
      "ranks = 4\nclock = 5.4e9");
  const json run = predicted(
      "--set system.page_fault=2us --set system.page_release=1us "
      "--set system.allocation=1us --set system.message=1us");
  EXPECT_EQ(run["cores"], 4);
  EXPECT_EQ(run["profile"][0]["name"], "page faults");
  EXPECT_NEAR(seconds_in(run["profile"][0]), 10 * 100 * 3e-6, 1e-12);
  EXPECT_NEAR(seconds_in(row_named(run, "allocation")), 10 * 3e-6, 1e-12);
  EXPECT_NEAR(seconds_in(row_named(run, "MPI_Barrier")), 10 * 2e-6, 1e-12);
  EXPECT_NEAR(seconds_in(row_named(run, "fwrite")), 10 * 2e-6 * 5.4e9 / run["clock_hz"].get<double>(), 1e-12);
  double sum = 0;
  for (const json& row : run["profile"]) sum += seconds_in(row);
  EXPECT_NEAR(seconds_in(run), sum, 1e-12);
}

TEST_F(RecordedRun, TimesAScalarFunctionOfAnotherFile) {
  record(
      "[[phase]]\n[[phase.call]]\nfunction = 'weigh'\nunit = 0\noperations = 1\nsizes = { n = 'cells' }\n"
      "[[phase.call]]\nfunction = 'weight'\nunit = 1\noperations = 4\ncount = 'cells'\n");
  const json run = predicted();
  EXPECT_EQ(run["profile"][0]["name"], "weight");
  EXPECT_EQ(run["profile"][0]["estimated_seconds"], 0);
  // Sandy Bridge starts a division every 14 to 22 cycles.
  EXPECT_NEAR(seconds_in(run["profile"][0]) * run["clock_hz"].get<double>() / 1000, 2 * 18, 10);
}

TEST_F(RecordedRun, EstimatesARefusedLoopOnlyIfItIsSmall) {
  const std::string tangled = "[[phase.call]]\nfunction = 'tangled'\nunit = 0\noperations = ";
  record_steps_with(tangled + "20\n");
  const json small = predicted();
  EXPECT_EQ(small["loops"][1]["status"], "estimated");
  EXPECT_NEAR(row_named(small, "tangled")["estimated_seconds"], 10 * 10 / small["clock_hz"].get<double>(),
              1e-12);
  record_steps_with(tangled + "20000\n");
  const json large = predicted("", 1);
  EXPECT_TRUE(large["seconds"].is_null());
  EXPECT_THAT(large["diagnostics"].dump(), HasSubstr("much-is-estimated"));
}

TEST_F(RecordedRun, RanksShareMemoryButNotTheirOwnCaches) {
  const std::string same_clock = "--set all_core_clock=2.7GHz --set clock=2.7GHz ";
  const auto slowdown = [&](const std::string& size) {
    return seconds_in(predicted(same_clock + size + " --ranks 8")) / seconds_in(predicted(same_clock + size));
  };
  EXPECT_NEAR(slowdown(""), 1, 1e-6);
  EXPECT_GT(slowdown("-p cells=1e8"), 2);
  EXPECT_GT(slowdown("-p cells=4e5"), 2);  // 6 MB fit the last cache once, and not eight times.
  EXPECT_EQ(predicted("--cores all")["seconds"], predicted()["seconds"]);  // It was built without threads.
}

TEST_F(RecordedRun, ServesEverySubcommand) {
  const Outcome text = type("predict run.toml -m xeon-e5-2680 --html run.html");
  EXPECT_TRUE(ended(text, 0, {"for the whole run on 1 core", "scale", "--details"}));
  EXPECT_LE(split(text.output, '\n').size(), 24);
  EXPECT_THAT(read_text(sandbox.path("run.html")), HasSubstr("for (long i = 0; i &lt; n; ++i) to[i]"));
  EXPECT_TRUE(ended(type("predict run.toml -m xeon-e5-2680 --details"), 0, {"scale, line 3", "Traffic"}));
  EXPECT_TRUE(ended(type("sweep run.toml -m xeon-e5-2680 -p cells=1000:1e8:3:log"), 0, {"total", "memory"}));
  EXPECT_TRUE(ended(type("advise run.toml -m xeon-e5-2680 -p cells=1e8"), 0, {"non-temporal"}));
  const std::string two = "compare run.toml -m xeon-6148 -m xeon-e5-2680 --json ";
  const json plain = json::parse(type(two).output),
             tuned = json::parse(type(two + "--flags-for 'xeon-6148=-O3 -march=native'").output);
  EXPECT_LT(seconds_in(tuned["results"][0]["one_core"]), seconds_in(plain["results"][0]["one_core"]));
  EXPECT_EQ(seconds_in(tuned["results"][1]["one_core"]), seconds_in(plain["results"][1]["one_core"]));
}

TEST_F(RecordedRun, SaysWhatIsWrong) {
  const std::string predict = "predict run.toml -m xeon-e5-2680 ";
  EXPECT_TRUE(refused(type(predict + "-p cels=5"), {"no label", "cells"}));
  EXPECT_TRUE(refused(type(predict + "--cores 6 --ranks 4"), {"cannot share"}));
  EXPECT_TRUE(refused(type("measure run.toml -m xeon-e5-2680"), {"does not name the wrapped program"}));
  record_steps_with("count = '2 * rows'\n");
  EXPECT_TRUE(refused(type(predict), {"run.toml:", "'rows' is not a label"}));
  record_steps_with("count = '2 * (cells'\n");
  EXPECT_TRUE(refused(type(predict), {"run.toml:", "closing parenthesis"}));
  record("hash = '0'\n" + std::string(ten_steps));
  EXPECT_TRUE(refused(type(predict), {"weight.c changed"}));
  record_steps_with("[[unknown]]\nfunction = 'worker'\ncause = 'it ran on its own thread'\n");
  EXPECT_TRUE(ended(type(predict), 1, {"no total", "worker was not observed"}));
}

}  // namespace
}  // namespace cyclecast
