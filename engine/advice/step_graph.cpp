#include "engine/advice/step_graph.hpp"

namespace cyclecast {
namespace {

bool conflict(const std::vector<ArrayUse>& earlier, const std::vector<ArrayUse>& later) {
  for (std::size_t array = 0; array < earlier.size(); ++array) {
    if (earlier[array].written.value > 0 && later[array].touched().value > 0) return true;
    if (earlier[array].read.value > 0 && later[array].written.value > 0) return true;
  }
  return false;
}

// Goes back from the reader until writers have covered most of what it reads; the others set borders.
void add_flows(const StepUses& uses, int reader, int array, std::vector<Handover>& flows) {
  const int steps = uses.size();
  const Bytes read = uses[reader][array].read;
  Bytes covered;
  for (int back = 1; back <= steps && covered < read / 2; ++back) {
    const int writer = (reader - back + steps) % steps;
    const Bytes written = uses[writer][array].written;
    if (written.value > 0) flows.push_back({writer, reader, array, std::min(written, read), back > reader});
    covered += written;
  }
}

}  // namespace

std::vector<Handover> handovers(const StepUses& uses) {
  std::vector<Handover> flows;
  for (int step = 0; step < std::ssize(uses); ++step) {
    for (int array = 0; array < std::ssize(uses[step]); ++array) add_flows(uses, step, array, flows);
  }
  return flows;
}

std::vector<std::vector<bool>> must_follow(const StepUses& uses) {
  std::vector follows(uses.size(), std::vector<bool>(uses.size()));
  for (std::size_t step = 0; step < uses.size(); ++step) {
    for (std::size_t earlier = 0; earlier < step; ++earlier) {
      if (!conflict(uses[earlier], uses[step])) continue;
      follows[step][earlier] = true;
      for (std::size_t first = 0; first < earlier; ++first) {
        if (follows[earlier][first]) follows[step][first] = true;
      }
    }
  }
  return follows;
}

}  // namespace cyclecast
