// Changes to how arrays are stored: padding, non-temporal stores and single precision.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/proposals.hpp"
#include "engine/advice/sites.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string names_of(const AdviceSubject& subject, const std::set<int>& arrays) {
  constexpr std::size_t most = 4;
  std::vector<std::string> names;
  for (const int array : arrays) names.push_back(subject.array_name(array));
  if (names.size() <= most) return joined(names, ", ");
  names.resize(most - 1);
  return fmt::format("{} and {} more arrays", joined(names, ", "), arrays.size() - names.size());
}

int slowest_of(const AdviceSubject& subject, const std::vector<int>& loops) {
  return std::ranges::max(loops, {}, [&](int loop) { return subject.predicted(loop).seconds; });
}

// By the bytes between their rows, where that is a multiple of a few lines: such rows share sets.
std::map<std::int64_t, std::set<int>> arrays_by_round_pitch(std::span<const Site> sites, std::int64_t line) {
  std::map<int, std::int64_t> pitches;
  for (const Site& site : sites) {
    for (const std::int64_t stride : site.access->strides) {
      if (stride == 0 || stride % (4 * line) != 0) continue;
      std::int64_t& pitch = pitches.try_emplace(site.access->array, INT64_MAX).first->second;
      pitch = std::min(pitch, std::abs(stride));
    }
  }
  std::map<std::int64_t, std::set<int>> arrays;
  for (const auto& [array, pitch] : pitches) arrays[pitch].insert(array);
  return arrays;
}

std::set<int> double_arrays(const AdviceSubject& subject) {
  std::set<int> arrays;
  for (const int loop : subject.running) {
    const CompiledCall* source = subject.source_of(loop);
    if (source == nullptr) continue;
    const auto& own = source->compiled->kernel.arrays;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i].element.kind != ValueType::Kind::real || own[i].element.bytes != sizeof(double)) continue;
      arrays.insert(subject.plan.calls[subject.plan.loops[loop].call].arrays[i]);
    }
  }
  return arrays;
}

void halve_elements(PlannedLoop& loop, const Machine& machine) {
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

}  // namespace

void propose_padding(const AdviceSubject& subject, Findings& findings) {
  const auto line = static_cast<std::int64_t>(subject.baseline.machine.line.value);
  const auto sites = sites_in(subject.program().body);
  for (const auto& group : arrays_by_round_pitch(sites, line)) {
    const std::int64_t pitch = group.first;
    const std::set<int>& arrays = group.second;
    std::vector<int> loops;
    int element = 0;
    Plan changed = subject.plan;
    change_accesses(program_in(changed).body, [&](Access& access) {
      if (!arrays.contains(access.array)) return;
      const auto pad = [&](std::int64_t& bytes) { bytes += line * std::llround(1.0 * bytes / pitch); };
      pad(access.offset);
      std::ranges::for_each(access.strides, pad);
      loops.push_back(subject.loop_of(access.account));
      element = access.bytes;
    });
    const ChangeTrial trial = subject.trial(changed, loops);
    if (!trial.worthwhile) continue;
    Proposal proposal = subject.proposal(ChangeKind::padding, slowest_of(subject, loops));
    proposal.action = fmt::format("Pad the rows of {} from {} to {} elements.", names_of(subject, arrays),
                                  pitch / element, (pitch + line) / element);
    proposal.reason =
        fmt::format("Rows {} bytes apart fall into the same few cache sets and evict each other.", pitch);
    findings.add(proposal, trial);
  }
}

void propose_non_temporal_stores(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  // Elsewhere they are hints, and the cores spot streams of stores by themselves.
  if (subject.baseline.machine.target.isa != Isa::x86_64) return;
  const auto sites = sites_in(subject.program().body);
  Plan changed = subject.plan;
  std::set<int> arrays;
  for (const int loop : spot) {
    const int account = subject.plan.loops[loop].account;
    const int innermost = std::ssize(nest_of(sites, account)) - 1;
    if (innermost < 0 || !is_vectorised(subject.plan.loops[loop])) continue;
    change_accesses(program_in(changed).body, [&](Access& access) {
      if (access.account != account || !access.stores || access.non_temporal || access.scatter) return;
      const bool is_read = std::ranges::any_of(sites, [&](const Site& other) {
        return other.access->account == account && other.access->array == access.array &&
               !other.access->stores;
      });
      if (is_read || access.share < 1 || std::abs(access.strides[innermost]) != access.bytes) return;
      access.non_temporal = true;
      arrays.insert(access.array);
    });
  }
  if (arrays.empty()) return;
  const ChangeTrial trial = subject.trial(changed, spot);
  if (!trial.worthwhile) return;
  Proposal proposal = subject.proposal(ChangeKind::non_temporal_stores, spot.front());
  proposal.action =
      fmt::format("Write {} with non-temporal stores, from aligned addresses.", names_of(subject, arrays));
  proposal.reason =
      "An ordinary store first fetches the line that it overwrites; these go straight to memory.";
  findings.add(proposal, trial);
}

void propose_single_precision(const AdviceSubject& subject, Findings& findings) {
  const std::set<int> arrays = double_arrays(subject);
  if (arrays.empty()) return;
  Plan changed = subject.plan;
  change_accesses(program_in(changed).body, [&](Access& access) {
    if (!arrays.contains(access.array)) return;
    access.offset /= 2;
    access.bytes = std::max(1, access.bytes / 2);
    for (std::int64_t& stride : access.strides) stride /= 2;
    if (access.scatter) access.scatter->span *= 0.5;
  });
  for (const int index : subject.running) {
    PlannedLoop& loop = changed.loops[index];
    if (loop.steady && loop.work.element_bytes == sizeof(double))
      halve_elements(loop, subject.baseline.machine);
  }
  const ChangeTrial trial = subject.trial(changed, subject.running);
  if (!trial.worthwhile) return;
  Proposal proposal =
      subject.baseline.study.is_workload()
          ? Proposal{ChangeKind::single_precision}
          : subject.proposal(ChangeKind::single_precision, slowest_of(subject, subject.running));
  proposal.action =
      fmt::format("Keep {} in single precision, if seven digits are enough.", names_of(subject, arrays));
  proposal.reason = "That halves the bytes to move, and doubles the elements in a vector.";
  findings.add(proposal, trial);
}

}  // namespace cyclecast
