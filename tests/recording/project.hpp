#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {

// A user's folder, with `cyclecast` on the PATH.
class Project : public ::testing::Test {
 protected:
  [[nodiscard]] Outcome type(const std::string& line) const {
    const std::string folder = std::filesystem::path(CYCLECAST_PROGRAM).parent_path();
    return sandbox.bash(line, {"PATH=" + folder + ":" + std::getenv("PATH"),
                               "XDG_CACHE_HOME=" + sandbox.path("cache").string(), "OMP_NUM_THREADS=1",
                               "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"});
  }

  // With the label n, which `command` has as $n.
  [[nodiscard]] Outcome record_at(const std::string& sizes, const std::string& command,
                                  const std::string& before = "true") const {
    return type("set -e; add=; for n in " + sizes + "; do " + before +
                "; cyclecast record -o run.toml -p n=$n $add -- " + command + "; add=--add; done");
  }

  [[nodiscard]] nlohmann::json predicted(const std::string& options) const {
    const Outcome outcome = type("cyclecast predict run.toml -m xeon-e5-2680 --json " + options);
    EXPECT_TRUE(ended(outcome, 0));
    return nlohmann::json::parse(outcome.output);
  }

  [[nodiscard]] std::string recording() const { return read_text(sandbox.path("run.toml")); }

  static nlohmann::json last_with(const nlohmann::json& list, const std::string& key,
                                  const std::string& name) {
    nlohmann::json found;
    for (const nlohmann::json& entry : list) {
      if (entry[key] == name) found = entry;
    }
    EXPECT_FALSE(found.is_null()) << name;
    return found;
  }
  static nlohmann::json loop_of(const nlohmann::json& run, const std::string& function) {
    return last_with(run["loops"], "function", function);
  }
  static nlohmann::json row_of(const nlohmann::json& run, const std::string& name) {
    return last_with(run["profile"], "name", name);
  }

  Sandbox sandbox;
};

}  // namespace cyclecast
