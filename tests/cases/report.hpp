// The program's report on one of the inputs.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/sandbox.hpp"

namespace cyclecast {

inline nlohmann::json report_on(const std::string& input, const std::string& machine,
                                const std::vector<std::string>& options = {}, int status = 0) {
  std::vector<std::string> arguments{"predict", CYCLECAST_SOURCE_DIR "/tests/cases/inputs/" + input, "-m",
                                     machine, "--json"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  const Outcome outcome = Sandbox().cyclecast(arguments);
  EXPECT_EQ(outcome.status, status) << input << ": " << outcome.errors;
  return nlohmann::json::parse(outcome.output);
}

inline nlohmann::json first_loop_of(const std::string& input, const std::string& machine,
                                    const std::vector<std::string>& options = {}) {
  return report_on(input, machine, options).at("loops").at(0);
}

}  // namespace cyclecast
