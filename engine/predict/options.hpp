// What a user can say about an input, on the command line or in a workload file.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/frontend/toolchain/compiler.hpp"
#include "engine/model/work.hpp"

namespace cyclecast {

// Keys are "LINE" or "FILE:LINE", or an array's name; the empty key stands for all others.
using Choices = std::map<std::string, double>;

// What only the data knows.
struct DataOptions {
  Choices branch, mispredict, trips, locality;
  std::map<std::string, std::string> span;  // Elements, as an expression in sizes.
  std::map<std::string, Cycles> prices;
};

// What decides the compile phase.
struct Request {
  std::filesystem::path input;
  std::string function;  // Empty: every function with a loop.
  BuildOptions build;
  bool callable = false;  // Keep static functions out of line, so that they can be run.
};

enum class CacheModel { analytic, simulate };

// What decides the schedule and evaluate phases.
struct Scenario {
  std::map<std::string, double> sizes;  // "*" stands for all that nothing else gives.
  DataOptions data;
  Team team;
  bool cold = false;
  CacheModel cache_model = CacheModel::analytic;
  bool lenient = false;  // Sizes and choices that the input lacks are no error.
};

}  // namespace cyclecast
