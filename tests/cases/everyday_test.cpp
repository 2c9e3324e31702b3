// Everyday programs: sizes from the command line, OpenMP as written, and what a total must not miss.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast {
namespace {

// The words start with the input's name.
nlohmann::json prediction_of(const std::string& words) {
  std::vector<std::string> arguments = split("predict --json " + words, ' ');
  arguments[2] = CYCLECAST_SOURCE_DIR "/tests/cases/inputs/" + arguments[2];
  const Outcome outcome = Sandbox().cyclecast(arguments);
  EXPECT_LE(outcome.status, 1) << outcome.errors;
  return nlohmann::json::parse(outcome.output);
}

double seconds_for(const std::string& words) { return prediction_of(words).at("seconds"); }

double memory_bytes_for(const std::string& words) {
  const auto link = prediction_of(words)["loops"][0]["traffic"].back();
  return link["bytes_in"].get<double>() + link["bytes_out"].get<double>();
}

TEST(Everyday, SizesFromTheCommandLineTakeTheirVariablesName) {
  for (const std::string input : {"argv_default.c", "argv_global.c", "argv_option.c", "argv_vector.cpp"}) {
    for (const std::string compiler : {"", " --compiler gcc"}) {
      const auto loop = prediction_of(input + " -m xeon-6148 -p n=1e6" + compiler)["loops"].back();
      EXPECT_EQ(loop["status"], "ok") << input << compiler << loop;
      EXPECT_EQ(loop["iterations"], 1e6) << input << compiler;
    }
  }
}

TEST(Everyday, ADirectiveInAnArmIsParallel) {
  const std::string node = " -m epyc-9654 --cores 192 -- -fopenmp";
  for (const std::string arm : {"-p s=1 -p t=3", "-p s=2 -p t=1", "-p s=2 -p t=3"})
    EXPECT_NEAR(seconds_for("omp_for_in_if.c -p n=2e8 " + arm + node), 8.6e-3, 0.2e-3) << arm;
}

TEST(Everyday, ClausesAndDependencesSetTheTeam) {
  const auto most_speed_ups = [](const std::string& words) {
    std::vector<double> most;
    const auto report = prediction_of(words + " -- -fopenmp");
    for (const auto& loop : report["loops"]) {
      most.push_back(1);
      for (const auto& point : loop["scaling"])
        most.back() = std::max<double>(most.back(), point["speed_up"]);
    }
    return most;
  };
  using testing::DoubleNear, testing::Gt;
  EXPECT_THAT(most_speed_ups("collapse_short_outer.c -m epyc-9654 -p nz=800 -p nx=1600"),
              testing::ElementsAre(Gt(20)));
  EXPECT_THAT(most_speed_ups("serial_sweep.c -f sweep -m epyc-9654 -p n=1e6 --trips 27"),
              testing::Each(DoubleNear(1, 0.01)));
}

TEST(Everyday, GccsReductionOnArmRetriesNothing) {
  for (const std::string machine : {"grace", "graviton3", "a64fx -- -mcpu=generic"}) {
    const std::string flags = mentions(machine, "--") ? " -fopenmp" : " -- -fopenmp";
    EXPECT_GT(seconds_for("least.c --compiler gcc -p n=1e6 -m " + machine + flags), 0) << machine;
  }
}

TEST(Everyday, NothingDropsOutOfATotal) {
  EXPECT_TRUE(prediction_of("driver_total.c -m epyc-9654 -p *=1e8")["seconds"].is_null());
  EXPECT_EQ(prediction_of("name_with_stream.cpp -f step -m xeon-6148 -p n=1e6")["loops"].size(), 2);
}

TEST(Everyday, IndicesThatMoveOnAreStreams) {
  EXPECT_NEAR(memory_bytes_for("keep_positive.c -m xeon-e5-2695v3 -p n=1e8 --branch 0.25"), 6, 0.1);
  EXPECT_NEAR(memory_bytes_for("previous_index.c -m xeon-6148 -p n=1e8"), 24, 0.1);
}

TEST(Everyday, AChainThroughMemoryHasTheLengthOfItsLag) {
  for (const int lag : {1, 2}) {
    const auto report =
        prediction_of("carried_distance.c -m xeon-6148 -p n=1000 -p lag=" + std::to_string(lag));
    EXPECT_NEAR(report["loops"][0]["cycles_per_cl"].get<double>() / 8 * lag, 9, 1) << lag;
  }
}

}  // namespace
}  // namespace cyclecast
