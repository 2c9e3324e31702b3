// Cyclecast's public interface. Later releases add members at the ends of these structures and change none.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace cyclecast::api {

// What a prediction has to tell besides its figures. Its words name the members below.
struct Diagnostic {
  std::string kind;  // A fixed name to test for, as in the JSON.
  std::string role;  // "unknown" withholds the total; "assumption" or "note".
  std::string file;  // Empty, and the line 0, if it has no place.
  int line = 0;
  std::string message, cure;  // The cure may be empty.
};

// Bad input. The message names the place and the cure.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;

  std::vector<Diagnostic> diagnostics;  // The same in parts. The role of bad input is "error".
};

// Such as {"param", "n", "1000"}: an option of the program, by its long name. Key and value may be empty.
struct Option {
  std::string name, key, value;
};

// What to predict, and for which machine. The comments name the options of `cyclecast predict`.
struct Input {
  std::filesystem::path file;          // Source, a listing, a binary, a workload or a recording.
  std::string machine;                 // --machine
  std::string function;                // --function; empty: every function with a loop.
  std::string compiler;                // --compiler; empty: clang or flang 22.
  std::vector<std::string> flags;      // What follows "--".
  std::vector<std::string> overrides;  // --set, each KEY=VALUE.
  std::string compile_commands = {};   // --compile-commands
  // How messages name an option, for a tool that has its own. Empty: as the members here.
  std::function<std::string(const Option&)> words = {};
};

constexpr int all_cores = -1;

struct Conditions {
  std::map<std::string, double> sizes;  // --param
  int cores = 1;                        // --cores; or all_cores.
  bool cold = false;                    // --cold
  int smt = 1;                          // --smt
  int ranks = 1;                        // --ranks
  // More of Input::overrides, for one prediction. They cannot change what was compiled for.
  std::vector<std::string> overrides = {};
  // The options of these names. A key is a line, an array or a function; the empty key stands for all others.
  std::map<std::string, double> branch = {}, mispredict = {}, trips = {}, locality = {};
  std::map<std::string, std::string> span = {}, prices = {};  // --span, --call
  bool spread = false;                                        // --placement spread
  bool serial_first_touch = false;                            // --first-touch serial
  bool simulate = false;                                      // --cache-model simulate
  std::string launch = {};                                    // --launch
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

// A result in all the forms that the program has. Copies share it. Each form is made when it is asked for.
class Report {
 public:
  struct Forms;
  explicit Report(std::shared_ptr<const Forms> forms) : forms_(std::move(forms)) {}

  [[nodiscard]] bool complete() const;     // Nothing in it is unknown.
  [[nodiscard]] std::string json() const;  // Exactly as the program prints it.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> plot_kinds() const;
  // Runs gnuplot. The first kind is the default. Throws Error.
  [[nodiscard]] std::string svg(const std::string& kind = "") const;

 private:
  std::shared_ptr<const Forms> forms_;
};

// Compiles its input once, for any number of predictions. Copies share that work, and may be used from
// several threads at once. All but copying throws Error.
class Predictor {
 public:
  explicit Predictor(const Input& input);

  [[nodiscard]] Result predict(const Conditions& conditions = {}) const;
  // The same times in a small part of the time, for searches: without ranges, words or JSON.
  [[nodiscard]] Result evaluate(const Conditions& conditions = {}) const;
  [[nodiscard]] Report report(const Conditions& conditions = {}) const;  // cyclecast predict
  [[nodiscard]] Report advise(const Conditions& conditions = {}) const;  // cyclecast advise

 private:
  class State;
  std::shared_ptr<State> state_;
};

// What a sweep varies.
struct Axis {
  enum class Kind { size, cores, machine_key };
  Kind kind = Kind::size;
  std::string name = {};                 // Of the size or the key.
  std::string range = {};                // FROM:TO:COUNT[:log], or else ...
  std::vector<std::string> values = {};  // ... each value, with its unit.
};

// These throw Error.
[[nodiscard]] Report sweep(const Input& input, const std::vector<Axis>& axes,
                           const Conditions& conditions = {});
// Every input on every machine, on one core and on the conditions' cores. Input::machine is not used, and the
// first input's overrides hold for all machines.
[[nodiscard]] Report compare(const std::vector<Input>& inputs, const std::vector<std::string>& machines,
                             const Conditions& conditions = {{}, all_cores});
// As `cyclecast machines show --json` prints it.
[[nodiscard]] std::string machine_json(const std::string& machine,
                                       const std::vector<std::string>& overrides = {});
// 1 unless the file is the recording of a run with several.
[[nodiscard]] int recorded_ranks(const std::filesystem::path& file);

// The names of the catalogue, sorted.
[[nodiscard]] std::vector<std::string> machine_names();

}  // namespace cyclecast::api
