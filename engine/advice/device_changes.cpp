#include "engine/advice/device_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

class DeviceAdviser {
 public:
  explicit DeviceAdviser(const Explanation& explanation)
      : prediction_(explanation.prediction),
        offload_(*explanation.offload),
        device_(*explanation.machine.accelerator),
        work_(offload_.placed.work) {}

  std::vector<Change> run() && {
    keep_data_resident();
    join_kernels();
    for (std::size_t loop = 0; loop < work_.loops.size(); ++loop) change_layout(loop);
    launch_otherwise(Launch::waited, Launch::queued,
                     "Let the host go on after each launch: add async, or nowait with depend.");
    launch_otherwise(Launch::queued, Launch::graph,
                     "Record the launches of a step in a graph, and launch that.");
    return std::move(changes_);
  }

 private:
  [[nodiscard]] const LoopPrediction& predicted(std::size_t loop) const {
    return prediction_.loops[offload_.placed.loops[loop]];
  }
  [[nodiscard]] const std::optional<DeviceShare>& share_of(std::size_t loop) const {
    return predicted(loop).result->core.device;
  }
  [[nodiscard]] const std::string& kernel_of(std::size_t loop) const {
    return prediction_.program->calls[predicted(loop).site.call].name;
  }

  void propose(Proposal proposal, const DeviceWork& changed) {
    const double gain = offload_.time.resident / device_time(device_, changed).resident;
    if (gain >= worthwhile_gain)
      changes_.push_back({std::move(proposal), {gain, gain}, {gain, gain}, Drawback::none, {}, {}, true});
  }

  // Each array then goes to the device and back once, beside what the host's own loops need.
  void keep_data_resident() {
    DeviceWork changed = work_;
    std::set<std::pair<std::string, bool>> moved;
    std::map<Position, Bytes> saved;
    std::vector<std::string> arrays;
    for (Transfer& transfer : changed.transfers) {
      if (transfer.cause != Transfer::Cause::region || is_used_on_host(transfer.array)) continue;
      const double needed =
          moved.insert({transfer.array, transfer.to_device}).second ? std::min(1.0, transfer.times) : 0;
      saved[transfer.place] += (transfer.times - needed) * transfer.bytes;
      if (transfer.times > needed) add_once(arrays, transfer.array);
      transfer.times = needed;
    }
    if (arrays.empty()) return;
    Bytes all;
    for (const auto& [place, bytes] : saved) all += bytes;
    const Position place =
        std::ranges::max_element(saved, {}, [](const auto& each) { return each.second; })->first;
    const auto after = std::ranges::find_if(
        offload_.placed.loops, [&](int loop) { return prediction_.loops[loop].site.position >= place; });
    propose(
        {"resident-data",
         kernel_of(after == offload_.placed.loops.end() ? 0 : after - offload_.placed.loops.begin()), place,
         fmt::format("Move the data region of line {} out of the time loop, so that {} stay{} resident on "
                     "the device.",
                     place.line, joined(arrays, ", "), arrays.size() == 1 ? "s" : ""),
         fmt::format("That saves copies of {}.", readable(all))},
        changed);
  }

  // By a loop that runs again and again, and so between the kernels.
  [[nodiscard]] bool is_used_on_host(const std::string& array) const {
    return offload_.placed.used_between_kernels.contains(array);
  }

  // Each element that both touch, and one of them writes, belongs to the same thread in both.
  static bool meet_in_one_thread(const DeviceShare& first, const DeviceShare& second) {
    for (const ArrayRequest& a : first.requests) {
      for (const ArrayRequest& b : second.requests) {
        const bool is_same = !a.is_indexed && !b.is_indexed && a.strides == b.strides && a.first == a.last &&
                             b.first == b.last && a.first == b.first;
        if (a.array == b.array && (a.stores || b.stores) && !is_same) return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool can_follow(std::size_t first, std::size_t loop) const {
    constexpr double widest_border = 0.05;  // Of the threads.
    const DeviceLoop &own = work_.loops[loop], &before = work_.loops[loop - 1];
    const bool is_next = offload_.placed.loops[loop] == offload_.placed.loops[loop - 1] + 1 &&
                         offload_.placed.passes[loop] == offload_.placed.passes[loop - 1];
    if (!is_next || !share_of(loop) || !share_of(first) || own.launches == 0 ||
        own.launches != before.launches || before.results > 0)
      return false;
    for (std::size_t member = first; member < loop; ++member) {
      if (!meet_in_one_thread(*share_of(member), *share_of(loop))) return false;
    }
    return std::abs(own.threads - before.threads) <= widest_border * own.threads;
  }

  // What an earlier member touched is then in a register or the cache.
  void join(DeviceWork& changed, std::size_t first, std::size_t loop) const {
    Bytes all, known;
    for (const ArrayRequest& request : share_of(loop)->requests) {
      const auto touches = [&](std::size_t member) {
        return std::ranges::count(share_of(member)->requests, request.array, &ArrayRequest::array) > 0;
      };
      all += request.sectors;
      if (!request.stores && std::ranges::any_of(std::views::iota(first, loop), touches))
        known += request.sectors;
    }
    const double left = all.value > 0 ? 1 - known / all : 1;
    changed.loops[loop].bytes *= left;
    changed.loops[loop].cache_bytes *= left;
    changed.loops[loop].waits *= left;
    changed.loops[loop - 1].launches = 0;
  }

  void join_kernels() {
    DeviceWork changed = work_;
    std::vector<std::string> groups;
    std::optional<std::size_t> named;
    for (std::size_t first = 0, end = 1; first < work_.loops.size(); first = end++) {
      std::vector<std::string> lines;
      for (; end < work_.loops.size() && can_follow(first, end); ++end) join(changed, first, end);
      if (end == first + 1) continue;
      for (std::size_t member = first; member < end; ++member)
        lines.push_back(fmt::format("{} (line {})", kernel_of(member), share_of(member)->place.line));
      add_once(groups, joined(lines, " with "));
      named = named.value_or(first);
    }
    if (!named) return;
    propose({"join-kernels", kernel_of(*named), share_of(*named)->place,
             "On the device, join " + joined(groups, "; ") + ".",
             "That saves launches, and what they share is loaded once."},
            changed);
  }

  void change_layout(std::size_t loop) {
    if (!share_of(loop)) return;
    Bytes all, used;
    std::vector<std::string> arrays;
    for (const ArrayRequest& request : share_of(loop)->requests) {
      all += request.sectors;
      used += request.is_indexed ? request.sectors : request.used;
      if (!request.is_indexed && request.used < request.sectors) add_once(arrays, request.name);
    }
    if (arrays.empty()) return;
    DeviceWork changed = work_;
    DeviceLoop& own = changed.loops[loop];
    own.cache_bytes *= used / all;
    own.bytes = std::min(own.bytes, own.cache_bytes);
    propose({"device-layout", kernel_of(loop), predicted(loop).site.position,
             fmt::format("On the device, lay out {} so that neighbouring threads use neighbouring elements: "
                         "swap the indices, or keep each member in an array of its own.",
                         joined(arrays, ", ")),
             fmt::format("The threads use only {:.0f}% of the sectors that they move.", 100 * (used / all))},
            changed);
  }

  void launch_otherwise(Launch from, Launch to, const std::string& action) {
    DeviceWork changed = work_;
    for (DeviceLoop& loop : changed.loops) loop.launch = loop.launch == from ? to : loop.launch;
    propose({"device-launches",
             "",
             {},
             action,
             fmt::format("A launch then takes {} instead of {}.", readable(launch_cost(device_, to)),
                         readable(launch_cost(device_, from)))},
            changed);
  }

  const Prediction& prediction_;
  const OffloadPrediction& offload_;
  const Accelerator& device_;
  const DeviceWork& work_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> device_changes(const Explanation& explanation) {
  return explanation.offload && !explanation.offload->placed.loops.empty() ? DeviceAdviser(explanation).run()
                                                                           : std::vector<Change>();
}

}  // namespace cyclecast
