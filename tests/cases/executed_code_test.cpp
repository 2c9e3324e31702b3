// Loops of which a compiler makes several versions: the one that runs is the one that is timed.
#include "tests/cases/report.hpp"

namespace cyclecast {
namespace {

struct ExecutedCode {
  std::string input, machine;
  std::vector<std::string> options;
  double iterations_per_trip = 0, instructions_per_trip = 0;
};

nlohmann::json executed_report(const ExecutedCode& known) {
  return report_on(known.input, known.machine, known.options);
}

// The figures are read off the code of clang 22.
TEST(ExecutedCodeCases, TheLoopThatRunsIsTimed) {
  const std::vector<ExecutedCode> cases{
      {"atomic_counter.c", "epyc-7543", {"-p", "n=1e6"}, 8, 18},
      {"bit_array.c", "xeon-6148", {"-p", "n=1e5"}, 16, 32},
      {"check_then_exit.c", "epyc-9654", {"-p", "n=1e6"}, 1, 5},
      {"no_address_lcg.c", "xeon-6148", {"-p", "n=1e6"}, 8, 34},
      {"no_address_sum.c", "xeon-6148", {"-p", "n=1e6"}, 32, 22},
      {"remainder_complex.c", "grace", {"-p", "n=1000"}, 4, 24},
      {"remainder_pairs.c", "xeon-6148", {"-p", "n=1024"}, 16, 11},
      {"stride_read.c", "xeon-6148", {"-p", "n=500", "-p", "step=3"}, 8, 26},
      {"stride_read.c", "xeon-6148", {"-p", "n=5120", "-p", "step=1"}, 16, 11},
      {"triangle_swap.c", "xeon-6148", {"-p", "n=600"}, 4, 24},
      // Two rows at once, with two calls of pow.
      {"unrolled_two_deep.c", "epyc-7543", {"-p", "n=1000"}, 32, 71},
      // The vector version takes four rows at once, with gathers and scatters.
      {"unrolled_vector_version.c", "xeon-6148", {"-p", "m=48"}, 128, 294}};
  for (const ExecutedCode& known : cases) {
    const auto report = executed_report(known);
    const auto& loop = report.at("loops").at(0);
    SCOPED_TRACE(known.input);
    EXPECT_EQ(loop.at("iterations_per_trip"), known.iterations_per_trip);
    EXPECT_EQ(loop.at("instructions"), known.instructions_per_trip);
    EXPECT_THAT(loop.at("notes").dump(), testing::Not(testing::ContainsRegex("split|jammed")));
    const double in_loop =
        loop.at("iterations").get<double>() / known.iterations_per_trip * known.instructions_per_trip;
    EXPECT_GE(report.at("instructions_executed").get<double>(), 0.99 * in_loop);
    if (known.input != "unrolled_two_deep.c") {
      EXPECT_LE(report.at("instructions_executed").get<double>(), 1.1 * in_loop);
    }
  }
}

TEST(ExecutedCodeCases, ACheckThatExitsIsAScanWithOpenMpToo) {
  const auto report = executed_report({"check_then_exit.c", "epyc-9654", {"-p", "n=1e6", "--", "-fopenmp"}});
  EXPECT_EQ(report.at("loops").at(0).at("iterations_per_trip"), 1);
}

// The source is read as clang sees it, and here gcc sees another.
TEST(ExecutedCodeCases, CodeThatTheSourceDoesNotExplainIsUnknown) {
  const Sandbox folder;
  const auto file = folder.write("two_faces.c", R"(
void fill(long n, double *a) {
#ifdef __clang__
  for (long i = 0; i < n; ++i) a[i] = i;
#else
  for (long i = 0; i < n / 16; ++i) a[i] = i;
#endif
}
)");
  const auto outcome =
      folder.cyclecast({"predict", file, "-m", "xeon-6148", "-p", "n=1e6", "--compiler", "gcc", "--json"});
  EXPECT_EQ(outcome.status, 1);
  const auto report = nlohmann::json::parse(outcome.output);
  EXPECT_TRUE(report.at("instructions_executed").is_null());
  EXPECT_THAT(report.at("loops").at(0).at("reason").get<std::string>(), testing::HasSubstr("bytes stored"));
}

}  // namespace
}  // namespace cyclecast
