// Single precision for every array of doubles.
#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

std::set<int> double_arrays(const AdviceSubject& subject) {
  std::set<int> arrays;
  for (const int loop : subject.running) {
    const NestedLoops* source = subject.source_of(loop);
    if (source == nullptr) continue;
    const auto& own = source->kernel.arrays;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i].element.kind != ValueType::Kind::real || own[i].element.bytes != sizeof(double)) continue;
      arrays.insert(subject.plan.calls[subject.site(loop).call].arrays[i]);
    }
  }
  return arrays;
}

void halve_elements(CoreWork& loop, const Machine& machine) {
  LoopWork& work = loop.work;
  const CoreTime& time = *loop.steady->time;
  const Lanes wide = lanes_of(loop);
  const Lanes narrow{sizeof(float), wide.count() > 1 ? wide.vector_bytes : 4};
  const double instructions = 1.0 * wide.count() / narrow.count();
  const CyclesPerIteration unchanged =
      std::max(time.recurrence * instructions, time.calls + time.mispredictions) / loop.steady->iterations;
  const CyclesPerIteration floor = std::min(work.overlapping, unchanged);
  const OperationMix mix = mix_of(loop);
  scale_core_time(work, ideal_time(mix, wide, machine), ideal_time(mix, narrow, machine));
  work.overlapping = std::max(work.overlapping, floor);
  for (double* count : {&work.loads, &work.stores, &work.split_loads, &work.split_stores})
    *count *= instructions;
  work.element_bytes = sizeof(float);
  work.vector_bytes = narrow.vector_bytes;
  work.per_cl *= 2;
  work.core_loads *= 0.5;
  work.core_stores *= 0.5;
}

void propose_single_precision(const AdviceSubject& subject, Findings& findings) {
  const std::set<int> arrays = double_arrays(subject);
  if (arrays.empty()) return;
  Plan changed = subject.plan;
  change_accesses(nests_in(changed).body, [&](Access& access) {
    if (!arrays.contains(access.array)) return;
    access.offset /= 2;
    access.bytes = std::max(1, access.bytes / 2);
    for (std::int64_t& stride : access.strides) stride /= 2;
    if (access.scatter) access.scatter->span *= 0.5;
  });
  for (const int index : subject.running) {
    CoreWork& loop = *changed.loops[index].core;
    if (loop.steady && loop.work.element_bytes == sizeof(double))
      halve_elements(loop, subject.baseline.machine);
  }
  Proposal proposal{.action = fmt::format("Keep {} in single precision, if seven digits are enough.",
                                          subject.array_names(arrays)),
                    .reason = "That halves the bytes to move, and doubles the elements in a vector."};
  if (!subject.baseline.is_workload())
    proposal = subject.proposal(subject.slowest_of(subject.running), proposal.action, proposal.reason);
  findings.add(proposal, subject.trial(changed, subject.running));
}

}  // namespace

const AdviceKind kinds::single_precision{"single-precision", propose_single_precision,
                                         Drawback::changes_results};

}  // namespace cyclecast
