#include "engine/predict/executed.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/predict/assignments.hpp"
#include "engine/predict/steering.hpp"
#include "engine/program/library_functions.hpp"

namespace cyclecast {
namespace {

// Rows that data ends are of the two whole lengths next to their mean.
control::BlockCounts counts_of(const BoundKernel& bound, const control::Skeleton& skeleton,
                               EntrySetting setting, Steering& steering) {
  control::BlockCounts counts = count_blocks(skeleton, entry_of(bound, skeleton, setting), steering);
  double shorter = 0;
  for (const RowTable& table : bound.kernel.tables) {
    const double mean = table.row_loop < 0 ? 0 : bound.loops[table.row_loop].given_trips.value_or(0);
    shorter = std::max(shorter, std::ceil(mean) - mean);
  }
  if (shorter == 0) return counts;
  setting.long_rows = false;
  const control::BlockCounts others = count_blocks(skeleton, entry_of(bound, skeleton, setting), steering);
  for (const auto list : {&control::BlockCounts::blocks, &control::BlockCounts::edges,
                          &control::BlockCounts::unfollowed_calls, &control::BlockCounts::call_bytes}) {
    for (std::size_t index = 0; index < (counts.*list).size(); ++index)
      (counts.*list)[index] = std::lerp((counts.*list)[index], (others.*list)[index], shorter);
  }
  return counts;
}

// Nearby sizes then share a schedule. A rare way keeps its weight, as it may hold a costly call.
double rounded_share(double share, int significant_bits) {
  constexpr double negligible = 1e-4;
  if (share > 0.5) return 1 - rounded_share(1 - share, significant_bits);
  if (share < negligible) return 0;
  const double unit = std::ldexp(1, std::ilogb(share) + 1 - significant_bits);
  return std::round(share / unit) * unit;
}

class Accounting {
 public:
  Accounting(const BoundKernel& bound, const Emitted& emitted, const MachineCode& code,
             control::BlockCounts counts)
      : bound_(bound),
        emitted_(emitted),
        skeleton_(emitted.skeleton),
        code_(code),
        counts_(std::move(counts)),
        spoilt_(skeleton_.loops) {
    execution_.stretches.resize(skeleton_.loops);
    execution_.loops.resize(bound.loops.size());
    for (int index = 0; index < std::ssize(bound.loops); ++index) {
      const auto activity = [&](int loop) {
        return std::pair(!bound.loops[loop].unknown, bound.loops[loop].iterations);
      };
      if (index == 0 || activity(bound.loops[index].host) > activity(busiest_))
        busiest_ = bound.loops[index].host;
    }
  }

  Execution run(const std::vector<int>& guessed) {
    for (int frame = 0; frame < std::ssize(skeleton_.frames); ++frame) {
      if (counts_.blocks[skeleton_.frames[frame].first_block] == 0) continue;
      add_stretches(frame);
      for (int block = 0; block < std::ssize(skeleton_.function_of(frame).blocks); ++block)
        charge(frame, block);
      add_calls(frame);
    }
    for (const int block : guessed) {
      for (const Ownership& owner : emitted_.blocks[block].owners) {
        if (owner.loop >= 0 && counts_.blocks[block] > 0)
          execution_.loops[host_of(owner.loop)].guessed = true;
      }
    }
    add_library_assignments(execution_, bound_);
    return std::move(execution_);
  }

 private:
  // What lies outside all loops, or only skips one that never runs, goes to the busiest.
  [[nodiscard]] int host_of(int owner) const {
    if (owner < 0) return busiest_;
    for (; owner >= 0; owner = bound_.kernel.loops[owner].parent) {
      const BoundLoop& host = bound_.loops[bound_.loops[owner].host];
      if (host.unknown || host.iterations > 0) return bound_.loops[owner].host;
    }
    return busiest_;
  }

  void add_stretches(int number) {
    const control::Frame& frame = skeleton_.frames[number];
    const control::Function& function = skeleton_.functions[frame.function];
    const bool in_spoilt_caller = frame.caller >= 0 && spoilt_[site_stretch(frame)];
    for (int loop = 0; loop < std::ssize(function.loops); ++loop) {
      const control::Loop& own = function.loops[loop];
      const double trips = counts_.blocks[frame.first_block + own.head];
      execution_.stretches[frame.first_loop + loop] = {number, own.machine_loop, trips, trips};
      spoilt_[frame.first_loop + loop] =
          counts_.uncounted[frame.first_loop + loop] ||
          (loop == 0 ? in_spoilt_caller : spoilt_[frame.first_loop + own.parent]);
    }
    std::vector<std::vector<double>> ways(function.loops.size());
    for (int index = 0; index < std::ssize(function.blocks); ++index) {
      const control::Block& block = function.blocks[index];
      execution_.stretches[frame.first_loop + block.loop].instructions +=
          block.instructions * counts_.blocks[frame.first_block + index];
      for (std::size_t edge = 0; edge < block.edges.size(); ++edge) {
        const double count = counts_.edges[frame.first_edge + block.first_edge + edge];
        const control::Edge& way = block.edges[edge];
        if (count == 0) continue;
        ways[way.loop].resize(function.loops[way.loop].ways);
        ways[way.loop][way.way] += count;
        if (way.to == function.loops[way.loop].head)
          execution_.stretches[frame.first_loop + way.loop].entries -= count;
      }
    }
    for (std::size_t loop = 0; loop < ways.size(); ++loop) {
      Stretch& stretch = execution_.stretches[frame.first_loop + loop];
      ways[loop].resize(stretch.instructions > 0 ? function.loops[loop].ways : 0);
      stretch.ways.shares = std::move(ways[loop]);
    }
    for (int index = 0; index < std::ssize(function.blocks); ++index) {
      if (counts_.on_data[frame.first_block + index])
        execution_.stretches[frame.first_loop + function.blocks[index].loop].ways.on_data.push_back(
            function.blocks[index].number);
    }
    for (std::size_t loop = 0; loop < ways.size(); ++loop)
      normalise(execution_.stretches[frame.first_loop + loop]);
  }

  // From counts to shares.
  void normalise(Stretch& stretch) const {
    constexpr int of_data = 12, in_innermost_loop = 4, round_loops = 2;
    const MachineLoop& loop = code_.loops[stretch.machine_loop];
    auto way = stretch.ways.shares.begin();
    for (int block = 0; way != stretch.ways.shares.end(); ++block) {
      const auto end = way + std::ssize(loop.blocks[block].successors) + 1;
      const double all = std::accumulate(way, end, 0.0);
      const int bits = std::ranges::count(stretch.ways.on_data, block) > 0 ? of_data
                       : loop.inner_loops.empty()                          ? in_innermost_loop
                                                                           : round_loops;
      for (; way != end; ++way) *way = all > 0 ? rounded_share(*way / all, bits) : 0;
    }
  }

  [[nodiscard]] int site_stretch(const control::Frame& frame) const {
    const control::Function& caller = skeleton_.function_of(frame.caller);
    return skeleton_.frames[frame.caller].first_loop +
           (frame.site < 0 ? 0 : caller.blocks[caller.calls[frame.site].block].loop);
  }

  void charge(int frame, int index) {
    const control::Block& block = skeleton_.function_of(frame).blocks[index];
    const int number = skeleton_.frames[frame].first_block + index,
              stretch = skeleton_.frames[frame].first_loop + block.loop;
    const EmittedBlock& emitted = emitted_.blocks[number];
    const double count = counts_.blocks[number];
    for (const Trace& trace : emitted.traces) {
      if (count == 0 && trace.lanes > 1 && block.loop > 0)
        execution_.loops[trace.loop].vector_version_idle = true;
    }
    for (const auto& [owner, share] : emitted.owners) {
      if (count == 0 || block.instructions == 0 || owner == listed_elsewhere) continue;
      LoopExecution& loop = execution_.loops[host_of(owner)];
      if (owner == outside_loops && spoilt_[stretch]) {
        if (counts_.uncounted[stretch] && !block.origin.empty())
          execution_.uncounted.push_back(block.origin.back());
        continue;
      }
      loop.uncounted |= spoilt_[stretch];
      auto known = std::ranges::find(loop.charges, stretch, &Charge::stretch);
      Charge& charge = known == loop.charges.end() ? loop.charges.emplace_back(stretch) : *known;
      const double runs = share * count;
      charge.share += runs * block.instructions / execution_.stretches[stretch].instructions;
      const Output output{emitted.flops, emitted.streamed_bytes, emitted.stored_bytes};
      charge.all.add(output, runs);
      if (owner != host_of(owner)) continue;
      charge.own.add(output, runs);
      const MachineLoop& machine_loop = code_.loops[execution_.stretches[stretch].machine_loop];
      const bool is_innermost = !machine_loop.is_function && machine_loop.inner_loops.empty();
      charge.own_work += runs * (is_innermost ? block.instructions : emitted.work);
    }
  }

  [[nodiscard]] std::string_view priced_as(const control::CallSite& site) const {
    if (counts_.largest_block == 0 || counts_.largest_block > largest_small_block) return site.callee;
    if (site.service == control::Service::allocate) return small_malloc;
    return site.service == control::Service::release && library_function(site.callee)
               ? std::string_view(small_free)
               : site.callee;
  }

  void add_calls(int number) {
    const control::Frame& frame = skeleton_.frames[number];
    const control::Function& function = skeleton_.functions[frame.function];
    for (int index = 0; index < std::ssize(function.calls); ++index) {
      const control::CallSite& site = function.calls[index];
      const int owner = emitted_.call_owners[frame.first_call + index];
      const double calls = counts_.unfollowed_calls[frame.first_call + index],
                   bytes = counts_.call_bytes[frame.first_call + index];
      if (calls == 0) continue;
      execution_.calls.push_back(
          {&site, frame.first_loop + function.blocks[site.block].loop, owner, calls, priced_as(site)});
      if (bytes == 0 || owner == listed_elsewhere) continue;
      if (!std::isnan(bytes)) {
        execution_.loops[host_of(owner)].library.push_back({&site, calls, bytes});
      } else if (owner >= 0) {
        execution_.loops[host_of(owner)].uncounted = true;
      } else {
        execution_.uncounted.push_back(site.origin.empty() ? Position{} : site.origin.back());
      }
    }
  }

  const BoundKernel& bound_;
  const Emitted& emitted_;
  const control::Skeleton& skeleton_;
  const MachineCode& code_;
  control::BlockCounts counts_;
  std::vector<bool> spoilt_;  // By stretch: it is uncounted, or lies in one that is.
  int busiest_ = 0;
  Execution execution_;
};

}  // namespace

Execution execution_of(const BoundKernel& bound, const Emitted& emitted, const MachineCode& code,
                       const EntrySetting& setting) {
  Steering steering(bound, emitted);
  control::BlockCounts counts = counts_of(bound, emitted.skeleton, setting, steering);
  return execution_of(bound, emitted, code, std::move(counts), steering.guessed());
}

Execution execution_of(const BoundKernel& bound, const Emitted& emitted, const MachineCode& code,
                       control::BlockCounts counts, const std::vector<int>& guessed) {
  return Accounting(bound, emitted, code, std::move(counts)).run(guessed);
}

}  // namespace cyclecast
