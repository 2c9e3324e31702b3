// A prediction against a saved one: which kernels got slower, and why.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "engine/predict/explanation.hpp"

namespace cyclecast {

struct KernelChange {
  enum class Kind { within_limit, slower, unmodelled, added, removed };

  std::string name;
  Kind kind = Kind::within_limit;
  std::optional<double> before, after;  // Seconds or, without sizes, cycles per cache line.
  std::vector<std::string> causes;

  [[nodiscard]] bool fails() const { return kind == Kind::slower || kind == Kind::unmodelled; }
};

struct GateResult {
  std::string baseline;
  double most_percent = 0;
  bool in_seconds = true;
  std::vector<KernelChange> kernels;

  [[nodiscard]] bool fails() const;
};

// What `predict --json` printed.
class SavedPrediction {
 public:
  // Throws InputError.
  explicit SavedPrediction(const std::filesystem::path& file);

  // Kernels are matched by name. Throws InputError if the machine, the team or a size differs.
  [[nodiscard]] GateResult judge(const Explanation& explanation, double most_percent) const;

 private:
  struct Saved;
  std::shared_ptr<const Saved> saved_;
};

void write_gate_text(std::ostream& out, const GateResult& gate);
// The prediction's JSON, with the member "baseline".
void write_gate_json(std::ostream& out, const Explanation& explanation, const GateResult& gate,
                     const Vocabulary& words);

}  // namespace cyclecast
