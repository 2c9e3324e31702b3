// A user's project: a source, and the command that builds it.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {

inline constexpr auto add_in_c =
    "void add(int n, double *a, double *b) { for (int i = 0; i < n; ++i) a[i] += b[i]; }\n";
inline constexpr auto scale_in_fortran =
    "subroutine scale(n, a, b)\n  integer :: n\n  real :: a(n), b(n)\n  a = 2*b\nend\n";

struct Project : Sandbox {
  explicit Project(std::string name = "k.c", std::string_view text = add_in_c) : source(std::move(name)) {
    write(source, text);
  }

  // A string is written as "command", and a list as "arguments".
  void record(const nlohmann::json& command) const {
    const nlohmann::json entry{
        {"directory", path()}, {"file", source}, {command.is_array() ? "arguments" : "command", command}};
    write("compile_commands.json", nlohmann::json::array({entry}).dump());
  }

  [[nodiscard]] Outcome predict(const std::vector<std::string>& more = {},
                                std::vector<std::string> environment = {}) const {
    std::vector<std::string> arguments{"predict", source, "-m", "xeon-6148", "-p", "*=1e8", "--json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return cyclecast(arguments, std::move(environment));
  }

  [[nodiscard]] nlohmann::json loop(const std::vector<std::string>& more = {}) const {
    const Outcome outcome = predict(more);
    EXPECT_TRUE(ended(outcome, 0));
    return nlohmann::json::parse(outcome.output).at("loops").at(0);
  }

  std::string source;
};

}  // namespace cyclecast
