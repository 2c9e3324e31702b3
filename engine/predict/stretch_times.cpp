#include "engine/predict/stretch_times.hpp"

#include <algorithm>

#include "engine/core/calls.hpp"
#include "engine/predict/carried_streams.hpp"

namespace cyclecast {
namespace {

std::optional<double> misprediction_rate(const BoundKernel& bound, int loop) {
  const auto& given = bound.data.mispredict;
  // A loop without branches may have been unrolled into one that has some.
  std::vector<int> branches;
  for (int level = loop; !given.empty() && branches.empty() && level >= 0;
       level = bound.kernel.loops[level].parent)
    branches = bound.branches_in(level);
  if (branches.empty()) return choice_at(given, {});
  double sum = 0;
  for (const int branch : branches) {
    const double probability = bound.probability_of(branch);
    sum += choice_at(given, bound.kernel.branches[branch].position)
               .value_or(bound.data.unpredictable_share() * std::min(probability, 1 - probability));
  }
  return sum / static_cast<double>(branches.size());
}

}  // namespace

StretchTimes::StretchTimes(const BoundKernel& bound, const Emitted& emitted, const Execution& execution,
                           const MachineCode& code, Timetable& timetable)
    : bound_(bound),
      skeleton_(emitted.skeleton),
      execution_(execution),
      code_(code),
      timetable_(timetable),
      in_a_price_(skeleton_.frames.size()) {
  const auto runs = [&](int frame) {
    return execution.stretches[skeleton_.frames[frame].first_loop].trips > 0;
  };
  const auto is_listed = [&](const std::string& callee) {
    return listed_price(callee, bound.data.prices, timetable.model(), 0).has_value();
  };
  for (auto frame = int(skeleton_.frames.size()); --frame > 0;) {
    in_a_price_[frame] =
        !runs(frame) ||
        (skeleton_.frames[frame].site >= 0 && skeleton_.function_of(frame).loops.size() == 1 &&
         std::ranges::all_of(skeleton_.frames[frame].callees,
                             [&](int callee) { return bool(in_a_price_[callee]); }));
  }
  for (int frame = 1; frame < std::ssize(skeleton_.frames); ++frame) {
    if (runs(frame) &&
        (in_a_price_[skeleton_.frames[frame].caller] || is_listed(skeleton_.function_of(frame).symbol)))
      in_a_price_[frame] = true;
  }
  for (const OuterCall& call : execution.calls) {
    if (!is_listed(call.site->callee)) add_unlisted(call);
  }
}

void StretchTimes::add_unlisted(const OuterCall& call) {
  const control::CallSite& site = *call.site;
  const bool is_own = call.owner != listed_elsewhere, is_opaque = site.service == control::Service::opaque;
  const auto known = library_function(call.priced_as);
  // A statement may hold both a loop and a call that follows it.
  const bool repeats_with_loop =
      is_innermost(call.owner) && (call.stretch > 0 || !bound_.kernel.loops[call.owner].calls.empty());
  if (known && !(known->handles_text() && repeats_with_loop)) {
    const PricedCall priced = library_price(site.callee, *known);
    overheads_[call.stretch].try_emplace(site.callee, priced.price.throughput);
    if (is_own) add_once(diagnostics_, *priced.assumption);
    return;
  }
  if (is_opaque && repeats_with_loop) return;
  overheads_[call.stretch].try_emplace(site.callee, bare_call(timetable_.model()));
  if (!is_opaque || !is_own) return;
  Diagnostic unknown = unpriced_calls({site.callee});
  if (!site.origin.empty()) unknown.place = site.origin.back();
  add_once(diagnostics_, std::move(unknown));
}

int StretchTimes::stretch_round(int stretch) const {
  const control::Frame& frame = skeleton_.frames[execution_.stretches[stretch].frame];
  if (execution_.stretches[stretch].trips == 0) return -1;
  const int parent = skeleton_.functions[frame.function].loops[stretch - frame.first_loop].parent;
  return parent < 0 ? -1 : frame.first_loop + parent;
}

bool StretchTimes::is_innermost(int owner) const {
  return owner >= 0 && bound_.kernel.loops[owner].inner_loops.empty();
}

const Schedule& StretchTimes::of(int number, int loop) const {
  const Stretch& stretch = execution_.stretches[number];
  CoreOptions options = plain_core_options(bound_.data);
  options.misprediction_rate = misprediction_rate(bound_, loop);
  options.ways = stretch.ways;
  options.distances = carried_streams(bound_, loop, code_.loops[stretch.machine_loop]);
  if (overheads_.contains(number)) options.overheads = overheads_.at(number);
  const control::Frame& frame = skeleton_.frames[stretch.frame];
  const control::Function& function = skeleton_.functions[frame.function];
  for (const int callee : frame.callees) {
    const control::Frame& called = skeleton_.frames[callee];
    const Stretch& body = execution_.stretches[called.first_loop];
    if (body.trips == 0 ||
        (called.site >= 0 &&
         frame.first_loop + function.blocks[function.calls[called.site].block].loop != number))
      continue;
    const std::string& symbol = called.site < 0 ? "*" : function.calls[called.site].callee;
    if (listed_price(symbol, bound_.data.prices, timetable_.model(), 0)) continue;
    options.overheads[symbol] =
        timetable_.model().taken_branch +
        (in_a_price_[callee] ? of(called.first_loop, loop).time->total * Trips{1} : Cycles{});
  }
  return timetable_.of(code_, stretch.machine_loop, options);
}

CoreOptions plain_core_options(const DataOptions& data) {
  CoreOptions options{.misprediction_rate = choice_at(data.mispredict, {}),
                      .unpredictable_share = data.unpredictable_share(),
                      .slow_operands = data.outlook == Outlook::worst,
                      .call_prices = data.prices};
  options.branch_probability = choice_at(data.branch, {}).value_or(data.assumed_odds);
  return options;
}

}  // namespace cyclecast
