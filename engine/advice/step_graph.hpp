// Which statements of a sequence must stay in order, and which hand arrays to each other.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/advice/sites.hpp"

namespace cyclecast {

struct Handover {
  int from = 0, to = 0;  // Steps: one that wrote the array and was not overwritten, and one that reads it.
  int array = 0;
  Bytes bytes;
  bool next_pass = false;
};

class StepGraph {
 public:
  // By step and array. The sequence repeats without end.
  explicit StepGraph(const std::vector<std::vector<ArrayUse>>& uses);

  [[nodiscard]] const std::vector<Handover>& flows() const { return flows_; }
  // Whether `later` must follow `earlier` in a pass, directly or through others.
  [[nodiscard]] bool must_follow(int later, int earlier) const { return reaches_[earlier][later]; }

 private:
  std::vector<Handover> flows_;
  std::vector<std::vector<bool>> reaches_;
};

}  // namespace cyclecast
