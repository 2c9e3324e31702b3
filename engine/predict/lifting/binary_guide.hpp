// What only the data knows, for code without source.
#pragma once

#include "engine/predict/steering.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

// Refers to its arguments.
class BinaryGuide final : public control::Guide {
 public:
  // `on_data`: as an earlier count gave it, or empty.
  BinaryGuide(const BinaryFunction& function, const MachineCode& code, const BoundKernel& bound,
              const std::vector<bool>& on_data)
      : on_data_(on_data),
        function_(function),
        code_(code),
        bound_(bound),
        steering_(bound, function.emitted) {}

  [[nodiscard]] std::vector<double> shares(int frame, int block) override;
  [[nodiscard]] std::optional<double> tests_until_exit(int frame, int loop) override;

  [[nodiscard]] const std::vector<int>& guessed() const { return steering_.guessed(); }
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  const std::vector<bool>& on_data_;
  const BinaryFunction& function_;
  const MachineCode& code_;
  const BoundKernel& bound_;
  Steering steering_;
  std::map<int, std::vector<double>> known_;
  Diagnostics diagnostics_;
};

// The mean that the user gave. One for all loops is not for those round others, which run to their bounds.
[[nodiscard]] std::optional<double> given_trips(const DataOptions& data, const Position& place,
                                                bool is_innermost);

}  // namespace cyclecast
