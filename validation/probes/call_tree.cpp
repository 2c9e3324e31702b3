#include "validation/probes/call_tree.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <chrono>

namespace cyclecast::probes {
namespace {

// After its first calls, a node whose call was short has one call in so many metered. A prime, as buffers are
// flushed at powers of two.
constexpr std::int64_t always_metered = 64, sampling_period = 127, short_nanoseconds = 5000;

std::int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::int64_t page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

}  // namespace

CallTree::CallTree() : clock_cost_(short_nanoseconds) {
  for (int attempt = 0; attempt < always_metered; ++attempt) {
    const std::int64_t start = now();
    clock_cost_ = std::min(clock_cost_, now() - start);
  }
  push(root_);  // Stands for what runs before main.
}

Node& CallTree::child(std::int32_t site, bool may_recur) {
  Node& parent = *top().node;
  for (const auto& [known_site, known] : parent.children) {
    if (known_site == site) return *known;
  }
  Node* node = may_recur ? parent.parent : nullptr;
  while (node != nullptr && node->site != site) node = node->parent;
  if (node == nullptr) {
    node = lasting<Node>();
    node->site = site;
    node->parent = &parent;
    node->began = calls_;
  }
  parent.children.emplace_back(site, node);
  return *node;
}

CallTree::Frame& CallTree::push(Node& node) {
  const std::int32_t function = depth_ == 0 ? 0 : top().function;
  if (depth_++ == std::ssize(frames_)) frames_.emplace_back();
  Frame& frame = top();
  frame.node = &node;
  frame.function = function;
  frame.began = calls_++;
  frame.target = nullptr;
  frame.forks = frame.metered = false;
  frame.callees_nanoseconds = frame.callees_faults = 0;
  ++node.calls;
  return frame;
}

void CallTree::start_meter(Frame& frame) {
  frame.metered = true;
  frame.faults_at_start = page_faults();
  frame.start = now();
}

void CallTree::enter(std::int32_t site, const void* function, std::span<const Path> paths,
                     const std::uint64_t* roots) {
  Frame& caller = top();
  if (caller.target == function) {
    ++caller.node->wrapped_calls;
    caller.target = nullptr;
    caller.metered = false;
  }
  // A library calls back, as qsort does, and the time until this function ends is not the library's.
  const bool interrupts_library = caller.metered && caller.target != nullptr;
  const std::int64_t entered = interrupts_library ? now() : 0;
  tallies_.move_to(running_totals());

  Frame& frame = push(child(site, false));
  frame.function = depth_ - 1;
  frame.paths = paths;
  frame.totals.clear();
  frame.values.clear();
  frame.roots = roots;
  for (const Path& path : paths)
    frame.values.push_back(path.root < 0 ? 0 : reader_.read(path, roots[path.root]));
  if (frame.node->calls >= frame.node->next_metered) start_meter(frame);
  if (interrupts_library) frames_[depth_ - 2].callees_nanoseconds -= entered - clock_cost_;
}

void CallTree::look(std::int32_t variable, const void* address, bool only_if_unset) {
  Frame& frame = frames_[top().function];
  for (std::size_t i = 0; i < frame.paths.size(); ++i) {
    std::int64_t& value = frame.values[i];
    const Path& path = frame.paths[i];
    if (path.variable != variable || (value != 0 && only_if_unset)) continue;
    const auto root = path.root < 0 ? std::bit_cast<std::uint64_t>(address) : frame.roots[path.root];
    // A variable is zero until it is set, and may be again once a loop has counted it down.
    if (const std::int64_t found = reader_.read(path, root); found != 0) value = found;
  }
}

void CallTree::call(std::int32_t site, const void* target, CallKind kind) {
  Frame& frame = push(child(site, true));
  frame.forks = kind == CallKind::fork;
  open_regions_ += static_cast<int>(frame.forks);
  if (kind != CallKind::unknown) return;
  frame.target = target;
  const Node& node = *frame.node;
  const bool always_wrapped = node.calls > 1 && node.wrapped_calls == node.calls - 1;
  if (!always_wrapped && node.calls >= node.next_metered) start_meter(frame);
}

void CallTree::stop_meter(Frame& frame) {
  const std::int64_t elapsed = now() - frame.start - clock_cost_;
  const std::int64_t faults = page_faults() - frame.faults_at_start;
  Node& node = *frame.node;
  if (frame.target != nullptr) {
    const std::int64_t stands_for =
        std::clamp<std::int64_t>(node.calls - node.last_metered, 1, sampling_period);
    node.nanoseconds += std::max<std::int64_t>(0, elapsed - frame.callees_nanoseconds) * stands_for;
  } else {
    frame.totals.page_faults += faults - frame.callees_faults;
  }
  frame.callees_faults = faults;
  node.last_metered = node.calls;
  const bool sampled = node.calls >= always_metered && elapsed < short_nanoseconds;
  node.next_metered = node.calls + (sampled ? sampling_period : 1);
}

void CallTree::pop() {
  Frame& frame = top();
  const bool is_function = frame.function == depth_ - 1;
  if (frame.metered) stop_meter(frame);
  if (is_function) {
    tallies_.move_to(frame.totals);
    frame.node->variants.add(frame.paths, frame.values, frame.began, frame.totals);
  }
  open_regions_ -= static_cast<int>(frame.forks);
  if (--depth_ == 0) return;
  Frame& caller = top();
  caller.callees_faults += frame.callees_faults;  // Those of a call that was not metered fall to its caller.
  if (is_function && caller.metered && caller.target != nullptr) caller.callees_nanoseconds += now();
}

void CallTree::unwind_to(std::int32_t depth) {
  while (depth_ > depth) pop();
}

}  // namespace cyclecast::probes
