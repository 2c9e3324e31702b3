// Changes to a loop's instructions. Where a compiler flag makes one, the source is compiled again with it and
// that code is timed; otherwise an ideal loop stands in.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/advice/dependence.hpp"
#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/proposals.hpp"
#include "engine/advice/remarks.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using Flags = std::vector<std::string>;

constexpr double interleaved_rows = 4;

bool waits_for_chain(const PlannedLoop& loop) {
  const CoreTime& time = *loop.steady->time;
  const auto& instructions = loop.steady->instructions();
  return time.recurrence >= 0.9 * time.overlapping &&
         std::ranges::any_of(time.critical_recurrence, [&](int each) {
           return instructions[each].operations.total() > 0 ||
                  time.recurrence / loop.steady->iterations > CyclesPerIteration{1};
         });
}

// Not so if data may end it or steer its stores, as in a search, a histogram or a filter.
bool has_independent_lanes(const SourceLoop& loop) {
  return loop.trips && !loop.exits_early &&
         std::ranges::none_of(loop.accesses, [](const SourceAccess& access) {
           return access.stores && (access.index || access.steered || !access.strides);
         });
}

class CoreAdviser {
 public:
  CoreAdviser(const AdviceSubject& subject, Findings& findings)
      : subject_(subject),
        findings_(findings),
        machine_(subject.baseline.machine),
        sites_(sites_in(subject.program().body)) {}

  void advise(const Spot& spot) {
    spot_ = spot;
    if (!loop().steady ||
        !trial([](PlannedLoop& each) { each.work.overlapping = each.work.non_overlapping = {}; }).worthwhile)
      return;
    if (calls_functions(loop())) return call_vector_library();
    if (waits_for_chain(loop())) return break_recurrence();
    if (!is_vectorised(loop())) vectorise_loop();
    if (mix_of(loop()).divides > 0) spare_divides();
  }

 private:
  [[nodiscard]] const PlannedLoop& loop() const { return subject_.plan.loops[spot_.front()]; }
  [[nodiscard]] const CompiledCall* source() const { return subject_.source_of(spot_.front()); }

  [[nodiscard]] ChangeTrial trial(const std::function<void(PlannedLoop&)>& change) const {
    Plan changed = subject_.plan;
    for (const int each : spot_) {
      if (changed.loops[each].steady) change(changed.loops[each]);
    }
    return subject_.trial(changed, spot_);
  }

  bool add(ChangeKind kind, const ChangeTrial& trial, std::string action, std::string reason) {
    if (!trial.worthwhile) return false;
    findings_.add(described(kind, std::move(action), std::move(reason)), trial);
    return true;
  }

  [[nodiscard]] Proposal described(ChangeKind kind, std::string action, std::string reason) const {
    Proposal proposal = subject_.proposal(kind, spot_.front());
    proposal.action = std::move(action);
    proposal.reason = std::move(reason);
    return proposal;
  }

  // Takes the first choice that gains.
  bool add_flags(ChangeKind kind, const std::vector<Flags>& choices, std::string_view purpose,
                 const std::string& reason) {
    return source() != nullptr && std::ranges::any_of(choices, [&](const Flags& flags) {
             const Plan* rebuilt = subject_.baseline.rebuilt(flags);
             if (rebuilt == nullptr) return false;
             Plan changed = subject_.plan;
             for (const int each : spot_) changed.loops[each] = rebuilt->loops[subject_.first_loop + each];
             return add(kind, subject_.trial(changed, spot_),
                        fmt::format("{}: compile with {}.", purpose, joined(flags, " ")), reason);
           });
  }

  // As a sentence to append, or empty.
  [[nodiscard]] std::string compiler_reason() {
    if (source() == nullptr || is_vectorised(loop())) return {};
    const auto [entry, is_new] = remarks_.try_emplace(source()->unit.get());
    if (is_new) entry->second = source()->unit->compiler->vectoriser_remarks();
    const std::string reason =
        reason_for_scalar(entry->second, source()->compiled->kernel.loops[loop().source_loop]);
    return reason.empty() ? "" : fmt::format(" The compiler did not vectorise it, and says: \"{}\".", reason);
  }

  // Those inside the loop that lies `outwards` levels from the innermost, and that loop's depth.
  [[nodiscard]] std::pair<std::vector<Site>, int> sites_inside(int outwards) const {
    const auto nest = nest_of(sites_, loop().account);
    const int depth = std::ssize(nest) - 1 - outwards;
    std::vector<Site> inside;
    std::ranges::copy_if(sites_, std::back_inserter(inside), [&](const Site& site) {
      return depth >= 0 && site.depth() > depth && site.loops[depth] == nest[depth];
    });
    return {inside, depth};
  }

  void call_vector_library() {
    if (is_vectorised(loop()) || source() == nullptr) return;
    std::vector<std::string> callees;
    for (const Instruction& instruction : loop().steady->instructions()) {
      if (!instruction.callee.empty()) add_once(callees, instruction.callee);
    }
    const Compiler& compiler = *source()->unit->compiler;
    std::vector<Flags> choices{{"-fno-math-errno", "-fveclib=libmvec"}, {"-ffast-math", "-fveclib=libmvec"}};
    if (compiler.language() == Language::fortran) choices.front() = {"-fveclib=libmvec"};
    if (compiler.is_gcc()) choices = {{"-ffast-math"}};
    add_flags(ChangeKind::vector_math, choices, "Use a vector math library",
              fmt::format("The loop calls {} for one element at a time.{}", joined(callees, ", "),
                          compiler_reason()));
  }

  void break_recurrence() {
    const std::string reason = fmt::format("Each iteration waits for the one before, in {}.{}",
                                           loop().steady->time->limiter, compiler_reason());
    if (add_flags(ChangeKind::recurrence,
                  {{"-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"}, {"-ffast-math"}},
                  "Break the chain, which changes the rounding", reason)) {
      return;
    }
    const ChangeTrial interleaved = trial([](PlannedLoop& each) {
      const CoreTime& time = *each.steady->time;
      CyclesPerTrip rest = std::max(time.issue, time.recurrence / interleaved_rows);
      for (const PortPressure& port : time.ports) rest = std::max(rest, port.busy);
      each.work.overlapping =
          std::min(each.work.overlapping, (rest + time.mispredictions) / each.steady->iterations);
    });
    const auto [sites, depth] = sites_inside(1);
    const bool has_rows = std::ranges::any_of(
        sites, [depth = depth](const Site& site) { return site.access->strides[depth] != 0; });
    if (!has_rows) {
      if (interleaved.worthwhile)
        findings_.obstacles.push_back(described(ChangeKind::recurrence, "Run several chains side by side.",
                                                reason + " No loop round it has other work to interleave."));
      return;
    }
    const auto carried = array_carried_by(sites, depth);
    add(ChangeKind::recurrence, interleaved,
        fmt::format("Work on {} iterations of the loop on line {} at once{}.", interleaved_rows,
                    subject_.proposal({}, spot_.front(), depth).position.line,
                    carried ? fmt::format(", each a step behind the one whose {} it needs",
                                          subject_.array_name(*carried))
                            : ""),
        reason);
  }

  void vectorise_loop() {
    const std::string reason = "It works on one element at a time." + compiler_reason();
    if (mix_of(loop()).roots > 0 &&
        add_flags(ChangeKind::vectorisation, {{"-fno-math-errno"}}, "Vectorise the loop", reason))
      return;
    const auto [sites, depth] = sites_inside(0);
    const int lanes = vector_lanes(machine_, loop().work.element_bytes).count();
    if (depth < 0 || loop().work.row.value < 2 * lanes || loop().work.chases_pointers) return;
    double apart = 0;  // Accesses that still go lane by lane.
    for (const Site& site : sites) {
      const Access& access = *site.access;
      if (access.scatter || std::abs(access.strides[depth]) > access.bytes) ++apart;
    }
    const ChangeTrial vector = trial([&](PlannedLoop& each) {
      OperationMix mix = mix_of(each, true);
      mix.loads += apart * (lanes - 1);
      mix.others += apart * (lanes - 1);
      vectorise(each.work, mix, machine_);
    });
    if (const auto carried = array_carried_by(sites, depth)) {
      if (!vector.worthwhile) return;
      return findings_.obstacles.push_back(
          described(ChangeKind::vectorisation, "Vectorise the loop.",
                    fmt::format("An iteration may read what an earlier one wrote to {}.{}",
                                subject_.array_name(*carried), compiler_reason())));
    }
    if (source() == nullptr || !has_independent_lanes(source()->compiled->kernel.loops[loop().source_loop]))
      return;
    add(ChangeKind::vectorisation, vector,
        "Vectorise the loop: mark it `omp simd`, with a clause for each reduction, and compile with "
        "-fopenmp-simd.",
        reason);
  }

  // From 1 / (a b), 1 / a and 1 / b each cost a multiplication; so each divide that goes costs three or four.
  void spare_divides() {
    const std::string reason =
        fmt::format("It makes {:.3g} divide{} per iteration, and the divider takes one at a time.",
                    mix_of(loop()).divides, mix_of(loop()).divides == 1 ? "" : "s");
    if (add_flags(ChangeKind::divides, {{"-freciprocal-math"}},
                  "Multiply by reciprocals, which changes the rounding", reason))
      return;
    if (mix_of(loop()).divides < 2) return;
    const ChangeTrial merged = trial([&](PlannedLoop& each) {
      const OperationMix before = mix_of(each);
      OperationMix after = before;
      after.divides = std::min(before.divides, 1.0);
      after.multiplies += (3 * (before.divides - after.divides)) + before.divides;
      scale_core_time(each.work, ideal_time(before, lanes_of(each), machine_),
                      ideal_time(after, lanes_of(each), machine_));
    });
    add(ChangeKind::divides, merged,
        "Divide once, by the product of the divisors, if that cannot overflow; multiply for the rest.",
        reason);
  }

  const AdviceSubject& subject_;
  Findings& findings_;
  const Machine& machine_;
  std::vector<Site> sites_;
  Spot spot_;
  std::map<const Unit*, std::string> remarks_;
};

}  // namespace

void propose_core_changes(const AdviceSubject& subject, Findings& findings) {
  CoreAdviser adviser(subject, findings);
  for (const Spot& spot : subject.spots) adviser.advise(spot);
}

}  // namespace cyclecast
