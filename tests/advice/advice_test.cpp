#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class Advise : public ::testing::Test {
 protected:
  json report(const std::string& command, const std::string& input, Words options,
              const std::string& machine = "xeon-e5-2680") const {
    options.insert(options.begin(), {command, input, "-m", machine, "--json"});
    const Outcome outcome = sandbox.cyclecast(options);
    EXPECT_TRUE(ended(outcome, 0));
    return json::parse(outcome.output);
  }

  json on_source(const std::string& source, const Words& options) const {
    return report("advise", sandbox.write("kernel.c", source), options);
  }

  static json first(const json& list, const std::string& kind) {
    for (const json& entry : list) {
      if (entry["kind"] == kind) return entry;
    }
    return {};
  }

  // The advised gain must be the one that the model gives once the change has really been made.
  json expect_gain(const std::string& kind, const Words& sizes, Words after,
                   const std::string& machine = "xeon-e5-2680") const {
    const std::string source = CYCLECAST_SOURCE_DIR "/validation/advice/" + kind + ".c";
    Words before = sizes;
    before.insert(before.end(), {"-f", "before"});
    const json advice = report("advise", source, before, machine);
    json change = first(advice["changes"], kind);
    const double made = advice["seconds"]["one_core"].get<double>() /
                        report("predict", source, std::move(after), machine)["seconds"].get<double>();
    EXPECT_NEAR(change["gain"]["one_core"].get<double>() / made, 1, 0.1) << change;
    return change;
  }

  Sandbox sandbox;
};

const std::string jacobi =
    R"(void jacobi(int m, int n, const double (*restrict a)[n], double (*restrict b)[n]) {
  for (int j = 1; j < m - 1; ++j)
    for (int i = 1; i < n - 1; ++i) b[j][i] = a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i];
})";

TEST_F(Advise, BlocksRowsThatAreTooLongForTheCache) {
  const json change = first(on_source(jacobi, {"-p", "m=1000", "-p", "n=2000000"})["changes"], "blocking");
  EXPECT_EQ(change["line"], 3);
  EXPECT_NEAR(change["gain"]["team"].get<double>(), 40.0 / 24, 0.15);  // Bytes per iteration from memory.
  EXPECT_TRUE(first(on_source(jacobi, {"-p", "m=100000", "-p", "n=500"})["changes"], "blocking").is_null());
}

TEST_F(Advise, InterchangesAColumnWalk) {
  expect_gain("interchange", {"-p", "n=5000"}, {"-p", "n=5000", "-f", "after"});
}

TEST_F(Advise, PadsRowsOfAPowerOfTwo) {
  const json change =
      expect_gain("padding", {"-p", "n=128", "-p", "pitch=512"}, {"-p", "n=128", "-p", "pitch=520"});
  EXPECT_THAT(change["action"], HasSubstr("from 512 to 520"));
}

TEST_F(Advise, FusesLoopsOverTheSameArray) {
  expect_gain("fusion", {"-p", "n=1e8"}, {"-p", "n=1e8", "-f", "after"});
}

TEST_F(Advise, QuotesWhyTheCompilerDidNotVectorise) {
  const json change =
      expect_gain("vectorisation", {"-p", "n=1000"}, {"-p", "n=1000", "--", "-fno-math-errno"});
  EXPECT_THAT(change["reason"], HasSubstr("call cannot be vectorized"));
}

TEST_F(Advise, BreaksTheChainOfASum) {
  expect_gain("recurrence", {"-p", "n=1000"}, {"-p", "n=1000", "--", "-ffast-math"});
}

TEST_F(Advise, SparesDivides) {
  expect_gain("divides", {"-p", "n=500"}, {"-p", "n=500", "--", "-freciprocal-math"});
}

TEST_F(Advise, UsesAVectorMathLibrary) {
  expect_gain("vector-math", {"-p", "n=1000"}, {"-p", "n=1000", "--", "-fno-math-errno", "-fveclib=libmvec"});
}

TEST_F(Advise, StreamsStores) {
  expect_gain("non-temporal-stores", {"-p", "n=1e8"}, {"-p", "n=1e8", "-f", "after"});
}

TEST_F(Advise, HalvesThePrecision) {
  expect_gain("single-precision", {"-p", "n=6000"}, {"-p", "n=6000", "-f", "after"}, "epyc-7452");
}

TEST_F(Advise, TouchesPagesInParallelAndSparesCores) {
  const json advice = on_source(jacobi, {"-p", "*=6000", "--first-touch", "serial"});
  EXPECT_GT(first(advice["changes"], "first-touch")["gain"]["team"], 1.8);  // Two domains instead of one.
  EXPECT_THAT(first(advice["changes"], "fewer-cores")["action"], HasSubstr("of the 16 cores"));
  EXPECT_EQ(advice["upgrades"][0]["resource"], "memory bandwidth");
}

TEST_F(Advise, SaysWhatParallelFirstTouchIsWorth) {
  EXPECT_THAT(on_source(jacobi, {"-p", "*=6000"})["assumptions"].back(),
              ::testing::EndsWith("times as long (--first-touch serial)"));
}

TEST_F(Advise, KeepsAChangeOfTheResultsOutOfTheVerdict) {
  const json advice =
      on_source("void scale(long n, double *a) { for (long i = 0; i < n; ++i) a[i] *= 3; }", {"-p", "n=1e9"});
  EXPECT_EQ(advice["changes"][0]["kind"], "single-precision");
  EXPECT_THAT(advice["verdict"], HasSubstr("Nothing tried would gain 5%, short of single precision."));
}

TEST_F(Advise, DoesNotReorderAgainstADependence) {
  const json advice = on_source(R"(void skew(int n, double (*a)[n]) {
  for (int i = 1; i < n; ++i)
    for (int j = 0; j < n - 1; ++j) a[j][i] = 0.5 * a[j + 1][i - 1];
})",
                                {"-p", "n=5000"});
  for (const auto* kind : {"interchange", "blocking"}) {
    EXPECT_TRUE(first(advice["changes"], kind).is_null());
    EXPECT_THAT(first(advice["obstacles"], kind)["reason"], HasSubstr("a is written and read"));
  }
}

TEST_F(Advise, DoesNotFuseLoopsThatRunAgainstEachOther) {
  const json advice =
      on_source(R"(void mirror(long n, double *restrict a, double *restrict b, double *restrict c) {
  for (long i = 0; i < n; ++i) b[i] = 2 * a[i];
  for (long i = 0; i < n; ++i) c[i] = a[i] + b[n - 1 - i];
})",
                {"-p", "n=1e8"});
  EXPECT_TRUE(first(advice["changes"], "fusion").is_null());
  EXPECT_THAT(first(advice["obstacles"], "fusion")["reason"], HasSubstr("must be done with b"));
}

TEST_F(Advise, DoesNotVectoriseAFilter) {
  const json advice = on_source(R"(void filter(int n, const double *restrict a, double *restrict kept) {
  for (int i = 0, k = 0; i < n; ++i)
    if (a[i] > 1) kept[k++] = a[i];
})",
                                {"-p", "n=1000"});
  EXPECT_TRUE(first(advice["changes"], "vectorisation").is_null());
}

TEST_F(Advise, SaysWhenNothingWouldGain) {
  const json advice =
      on_source("void scale(long n, float *a) { for (long i = 0; i < n; ++i) a[i] *= 3; }", {"-p", "n=1e9"});
  EXPECT_THAT(advice["verdict"], HasSubstr("Nothing tried would gain 5%"));
  EXPECT_NEAR(advice["headroom"][0]["distance"]["team"].get<double>(), 1, 0.05);
  EXPECT_TRUE(advice["balance"]["restoring_cache"].is_null());
}

TEST_F(Advise, FindsTheTrafficBetweenTheKernelsOfASolver) {
  const json advice = report("advise", CYCLECAST_SOURCE_DIR "/kernels/lagrange_remap/workload.toml", {});
  const json& flow = advice["data_flow"];
  EXPECT_GT(flow["between_kernels"]["one_core"], 0.05);
  EXPECT_GT(flow["between_kernels"]["team"], flow["between_kernels"]["one_core"]);
  const double at_most = 1 / (1 - flow["between_kernels"]["team"].get<double>());
  EXPECT_THAT(first(advice["changes"], "fusion")["gain"]["team"].get<double>(),
              ::testing::AllOf(::testing::Gt(1.1), ::testing::Le(at_most)));
  EXPECT_TRUE(std::ranges::any_of(flow["edges"], [&](const json& edge) {
    return edge["array"] == "ph" &&
           flow["nodes"][edge["from"].get<int>()]["name"] == "K1 pressure prediction" &&
           flow["nodes"][edge["to"].get<int>()]["name"] == "K2 update velocity";
  }));
}

TEST_F(Advise, GivesNoAdviceOnWhatItCannotModel) {
  sandbox.write(
      "opaque.c",
      "double g(double);\nvoid f(int n, double *a) { for (int i = 0; i < n; ++i) a[i] = g(a[i]); }");
  EXPECT_TRUE(ended(sandbox.cyclecast({"advise", "opaque.c", "-m", "xeon-e5-2680", "-p", "n=1000"}), 1,
                    {"no advice", "line 2 of f"}));
}

}  // namespace
}  // namespace cyclecast
