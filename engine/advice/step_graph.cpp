#include "engine/advice/step_graph.hpp"

namespace cyclecast {
namespace {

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

}  // namespace cyclecast
