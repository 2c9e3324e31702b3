// The calls of the program's first thread, as a tree with one node for each chain of call sites. Repeats add
// to a node's counts, so the tree grows with the program's structure and not with its run time.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "validation/probes/reader.hpp"
#include "validation/probes/variants.hpp"

namespace cyclecast::probes {

// A call site, whose children are functions, or a function, whose children are call sites.
struct Node {
  std::int32_t site = -1;
  Node* parent = nullptr;
  List<std::pair<std::int32_t, Node*>> children;  // Recursion leads back to a node above.
  std::int64_t calls = 0, began = 0;

  Variants variants;                             // Of a function.
  std::int64_t wrapped_calls = 0;                // Of a call site, as are these: ...
  std::int64_t nanoseconds = 0, sent_bytes = 0;  // ... time in code that was not wrapped, and MPI's data.

  // Reading the clock and the page faults would slow short calls severalfold, so those are sampled.
  std::int64_t last_metered = 0, next_metered = 0;
};

class CallTree {
 public:
  CallTree();

  [[nodiscard]] std::int32_t depth() const { return depth_; }
  [[nodiscard]] const Node& root() const { return root_; }
  [[nodiscard]] Tallies& tallies() { return tallies_; }
  [[nodiscard]] Totals& running_totals() { return frames_[top().function].totals; }
  [[nodiscard]] std::int32_t open_regions() const { return open_regions_; }

  void enter(std::int32_t site, const void* function, std::span<const Path> paths,
             const std::uint64_t* roots);
  void look(std::int32_t variable, const void* address, bool only_if_unset);
  void call(std::int32_t site, const void* target, CallKind kind);
  void send(std::int64_t bytes) { top().node->sent_bytes += bytes; }
  void release() { reader_.forget_pages(); }
  void unwind_to(std::int32_t depth);

 private:
  struct Frame {
    Node* node = nullptr;
    std::int32_t function = 0;  // The nearest frame of a function, which may be this one.
    std::int64_t began = 0;

    std::span<const Path> paths;
    const std::uint64_t* roots = nullptr;
    List<std::int64_t> values;
    Totals totals;

    const void* target = nullptr;  // Of a call that may leave the wrapped code.
    bool forks = false;

    bool metered = false;
    std::int64_t start = 0, faults_at_start = 0;
    std::int64_t callees_nanoseconds = 0, callees_faults = 0;
  };

  [[nodiscard]] Frame& top() { return frames_[depth_ - 1]; }
  [[nodiscard]] Node& child(std::int32_t site, bool may_recur);
  Frame& push(Node& node);
  void start_meter(Frame& frame);
  void stop_meter(Frame& frame);
  void pop();

  Node root_;
  List<Frame> frames_;  // Those past the depth are kept for their storage.
  std::int32_t depth_ = 0, open_regions_ = 0;
  std::int64_t calls_ = 0;
  std::int64_t clock_cost_ = 0;  // Nanoseconds between two readings.
  Tallies tallies_;
  Reader reader_;
};

}  // namespace cyclecast::probes
