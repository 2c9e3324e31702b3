// An ordered list of calls that bind arguments to named arrays.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/predict/conditions.hpp"
#include "engine/support/expression.hpp"

namespace cyclecast {

struct Call {
  std::string name;   // Calls of one name share a row of the report.
  std::string place;  // In the workload file.
  std::filesystem::path source;
  std::string function;
  std::vector<std::string> flags;
  Expression count = 1;
  bool serial = false;
  std::map<std::string, std::string> arrays;  // Argument to named array; others keep their names.
  std::map<std::string, Expression> sizes;
  std::map<std::string, double> values;
  DataOptions data;
};

struct Workload {
  std::string name;
  std::string compiler;
  std::vector<std::string> flags;
  std::filesystem::path setup;                            // For measuring; may be empty.
  std::vector<std::pair<std::string, Expression>> sizes;  // Each in those before it.
  std::map<std::string, double> values;
  std::optional<Expression> updates;  // Cell updates per pass.
  DataOptions data;
  std::vector<Call> calls;
};

[[nodiscard]] Workload read_workload(const std::filesystem::path& file);

// Integers and names joined by + - * / and parentheses. Throws InputError.
[[nodiscard]] Expression parse_size_expression(std::string_view text);

}  // namespace cyclecast
