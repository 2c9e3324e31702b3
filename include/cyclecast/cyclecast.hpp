// Cyclecast's public interface. Later releases add members at the ends of these structures and change none.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace cyclecast::api {

// Bad input. The message names the place and the cure.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What to predict, and for which machine. The comments name the options of `cyclecast predict`.
struct Input {
  std::filesystem::path file;          // C, C++, Fortran, assembly or a workload.
  std::string machine;                 // --machine
  std::string function;                // --function; empty: every function with a loop.
  std::string compiler;                // --compiler; empty: clang or flang 22.
  std::vector<std::string> flags;      // What follows "--".
  std::vector<std::string> overrides;  // --set, each KEY=VALUE.
};

struct Conditions {
  std::map<std::string, double> sizes;  // --param
  int cores = 1;                        // --cores
  bool cold = false;                    // --cold
  int smt = 1;                          // --smt
};

// What a prediction has to tell besides its figures. Its words name the members above, or a workload's keys.
struct Diagnostic {
  std::string kind;  // A fixed name to test for, as in the JSON.
  std::string role;  // "unknown" withholds the total; "assumption" or "note".
  std::string file;  // Empty, and the line 0, if it has no place.
  int line = 0;
  std::string message, cure;  // The cure may be empty.
};

// An innermost loop. Times are wall times for the whole team of cores.
struct Loop {
  std::string function;
  int line = 0;
  std::string unsupported;              // Why it is not modelled; empty if it is.
  std::optional<double> cycles_per_cl;  // None if it is not modelled or never runs.
  std::optional<double> seconds;        // None if it is not modelled or has no size.
  std::string bottleneck;               // "core", "L1", or a link such as "L3-MEM".
  std::vector<std::string> assumptions;
  std::vector<Diagnostic> diagnostics;
  std::optional<std::pair<double, double>> seconds_range;  // Low and high, where there are seconds.
};

struct Result {
  std::optional<double> seconds;  // None if a loop has none.
  std::vector<Loop> loops;
  std::vector<std::string> assumptions;    // Those that are not one loop's.
  std::string json;                        // The whole prediction, as `cyclecast predict --json` prints it.
  std::optional<double> modelled_seconds;  // Of the loops that are modelled; none without sizes.
  std::vector<Diagnostic> diagnostics;     // The loops' too, each once.
  std::optional<std::pair<double, double>> seconds_range;
};

// Compiles its input once, for any number of predictions. Copies share that work, and may be used from
// several threads at once. The constructor and predict() throw Error.
class Predictor {
 public:
  explicit Predictor(const Input& input);

  [[nodiscard]] Result predict(const Conditions& conditions = {}) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

// The names of the catalogue, sorted.
[[nodiscard]] std::vector<std::string> machine_names();

}  // namespace cyclecast::api
