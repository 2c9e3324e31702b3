// The odds of a machine branch that no known value decides, from the source's statements behind each of its
// arms.
#pragma once

#include <map>

#include "engine/counting/block_counts.hpp"
#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

// Refers to its arguments.
class Steering final : public control::Guide {
 public:
  Steering(const BoundKernel& bound, const Emitted& emitted) : bound_(bound), emitted_(emitted) {}

  [[nodiscard]] std::vector<double> shares(int frame, int block) override;
  [[nodiscard]] std::optional<double> tests_until_exit(int frame, int loop) override;

  // The blocks, by the skeleton's numbers, whose branch the source does not explain.
  [[nodiscard]] const std::vector<int>& guessed() const { return guessed_; }

 private:
  struct Arm;
  [[nodiscard]] std::vector<Arm> arms_of(int frame, int block) const;
  void add_block(Arm& arm, int frame, int block) const;
  [[nodiscard]] double activity(const Trace& trace) const;
  [[nodiscard]] std::optional<double> by_condition(const std::vector<Arm>& arms, const InlineChain& place,
                                                   bool only_on_its_line) const;
  [[nodiscard]] std::optional<double> by_last_alternative(const std::vector<Arm>& arms,
                                                          const InlineChain& place) const;
  [[nodiscard]] std::optional<std::vector<double>> by_activity(const std::vector<Arm>& arms) const;

  const BoundKernel& bound_;
  const Emitted& emitted_;
  std::map<int, std::vector<double>> known_;
  std::vector<int> guessed_;
};

}  // namespace cyclecast
