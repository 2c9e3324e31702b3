// The program's answers about a device.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/sandbox.hpp"

namespace cyclecast {

class OnDevice : public ::testing::Test {
 protected:
  // `words` are split at spaces.
  [[nodiscard]] nlohmann::json json_of(const std::string& subcommand, const std::string& input,
                                       const std::string& words) const {
    std::vector<std::string> arguments{subcommand, input, "--json"};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) arguments.push_back(word);
    const Outcome outcome = sandbox.cyclecast(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors << outcome.output;
    return nlohmann::json::parse(outcome.output);
  }

  [[nodiscard]] nlohmann::json on_h100(const std::string& subcommand, const std::string& source,
                                       const std::string& words, const std::string& name = "code.c") const {
    return json_of(subcommand, sandbox.write(name, source), "-m xeon-6148 --set accelerator=h100 " + words);
  }

  [[nodiscard]] nlohmann::json offload(const std::string& source, const std::string& words,
                                       const std::string& name = "code.c") const {
    return on_h100("predict", source, words, name).at("offload");
  }

  Sandbox sandbox;
};

inline double copied_bytes(const nlohmann::json& offload, const std::string& to = "") {
  double bytes = 0;
  for (const auto& copy : offload.at("copies"))
    bytes += to.empty() || copy.at("to") == to
                 ? copy.at("bytes").get<double>() * copy.at("times").get<double>()
                 : 0;
  return bytes;
}

}  // namespace cyclecast
