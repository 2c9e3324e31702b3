// How often each block of a loop runs, and the paths that its trips take.
#pragma once

#include <vector>

#include "engine/core/options.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

struct LoopCode;

struct Path {
  std::vector<int> blocks;
  double share = 0;
};

class Branching {
 public:
  static constexpr int trip_end = -1;

  Branching(const MachineLoop& loop, const LoopCode& code, const CoreOptions& options);

  [[nodiscard]] const std::vector<double>& shares() const { return shares_; }
  [[nodiscard]] bool takes_branch(int block, int to) const;
  [[nodiscard]] double taken_branches() const;  // Per trip.
  [[nodiscard]] double taken_branches(const Path& path) const;
  [[nodiscard]] double rarer_share(int block) const;  // Of its executions that miss its likeliest way.
  [[nodiscard]] bool is_guessed(int block) const { return guessed_[block]; }

  // Every path, likeliest first, or a sample of them if there are many.
  [[nodiscard]] std::vector<Path> paths() const;

  // An endless run of trips in which each branch keeps as close to its probability as it can.
  class Trips {
   public:
    explicit Trips(const Branching& branching);
    [[nodiscard]] std::vector<int> next();

   private:
    const Branching& branching_;
    std::vector<std::vector<double>> owed_;
  };

 private:
  struct Way {
    int to = trip_end;
    double probability = 0;
  };

  void guess(int block, double falling_through);
  [[nodiscard]] std::vector<Path> sampled_paths() const;

  const LoopCode& code_;
  std::vector<std::vector<Way>> ways_;
  std::vector<double> shares_;
  std::vector<bool> guessed_;
};

}  // namespace cyclecast
