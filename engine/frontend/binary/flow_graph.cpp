#include "engine/frontend/binary/flow_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

constexpr int deepest_machine_nest = 64;

bool never_returns(std::string_view callee) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"abort", "exit", "_exit", "_Exit", "__stack_chk_fail", "__assert_fail", "__cxa_throw", "__cxa_rethrow",
       "__cxa_throw_bad_array_new_length", "_Unwind_Resume", "__clang_call_terminate", "_ZSt9terminatev"});
  static constexpr auto prefixes = std::to_array<std::string_view>(
      {"_gfortran_runtime_error", "_gfortran_os_error", "_gfortran_stop_", "_gfortran_error_stop_",
       "_FortranAStopStatement", "_FortranAReportFatalUserError", "_ZSt21__glibcxx_assert_fail"});
  return std::ranges::find(names, callee) != names.end() ||
         std::ranges::any_of(prefixes, [&](auto prefix) { return callee.starts_with(prefix); }) ||
         (callee.starts_with("_ZSt") && callee.find("__throw_") != callee.npos);
}

// Blocks in address order, after an empty first one.
class BlockSplitter {
 public:
  BlockSplitter(const Listing& listing, const NamedRange& function)
      : code_(listing.instructions), function_(function) {}

  std::vector<FlowBlock> split(bool repeats) {
    cut();
    for (int block = 1; block < int(blocks_.size()); ++block) connect(block, repeats);
    connect_jump_tables();
    cut_off_errno_paths();
    cut_off_nan_paths();
    return std::move(blocks_);
  }

 private:
  [[nodiscard]] bool holds(int instruction) const {
    return instruction >= function_.begin && instruction < function_.end;
  }
  [[nodiscard]] std::span<const Decoded> code_of(const FlowBlock& block) const {
    return std::span(code_).subspan(block.begin, block.end - block.begin);
  }
  static Flow flow(const Decoded& instruction) {
    if (instruction.flow != Flow::call) return instruction.flow;
    return never_returns(instruction.shown.callee) ? Flow::stop : Flow::next;
  }

  void cut() {
    std::vector<bool> leads(function_.end - function_.begin + 1);
    leads[0] = true;
    for (int each = function_.begin; each < function_.end; ++each) {
      if (flow(code_[each]) != Flow::next) leads[each + 1 - function_.begin] = true;
      if (holds(code_[each].target)) leads[code_[each].target - function_.begin] = true;
    }
    blocks_.push_back({function_.begin, function_.begin, {1}, {}, 1});
    for (int each = function_.begin; each < function_.end; ++each) {
      if (leads[each - function_.begin]) blocks_.push_back({each, each});
      ++blocks_.back().end;
      block_at_.push_back(int(blocks_.size()) - 1);
    }
  }

  void connect(int index, bool repeats) {
    auto& block = blocks_[index];
    const auto& last = code_[block.end - 1];
    const Flow kind = flow(last);
    const bool continues = kind == Flow::next || kind == Flow::branch;
    // The search visits the target first, which keeps reverse post-order close to address order.
    if (holds(last.target)) block.successors.push_back(block_at_[last.target - function_.begin]);
    if (continues && block.end < function_.end) block.falls_to = index + 1;
    const int next = block.end < function_.end ? block.falls_to : repeats && kind != Flow::leave ? 1 : -1;
    if (next >= 0 && std::ranges::find(block.successors, next) == block.successors.end())
      block.successors.push_back(next);
    block.returns = kind != Flow::stop && (block.successors.empty() || (continues && next < 0));
  }

  // The cases of a jump table are the blocks that nothing else leads to.
  void connect_jump_tables() {
    const auto jumps = [&](const FlowBlock& block) {
      return block.end > block.begin && code_[block.end - 1].flow == Flow::computed_jump;
    };
    auto table = std::ranges::find_if(blocks_, jumps);
    if (table == blocks_.end()) return;
    std::vector<int> entries(blocks_.size());
    for (const auto& block : blocks_) {
      for (const int successor : block.successors) ++entries[successor];
    }
    for (int index = 1; index < int(blocks_.size()); ++index) {
      const auto& block = blocks_[index];
      const bool padding = std::ranges::all_of(
          code_of(block), [](const Decoded& each) { return each.type.kind == InstructionKind::nop; });
      if (entries[index] == 0 && padding && block.falls_to >= 0) --entries[block.falls_to];
      if (entries[index] == 0 && !padding) {
        table->successors.push_back(index);
        table->returns = false;
      }
      if (jumps(block)) table = blocks_.begin() + index;
    }
  }

  // Beside its own instruction, a compiler calls sqrt() only to set errno for a negative argument.
  void cut_off_errno_paths() {
    const auto calls_sqrt = [&](int block) {
      return std::ranges::any_of(code_of(blocks_[block]), [](const Decoded& each) {
        return each.shown.callee == "sqrt" || each.shown.callee == "sqrtf";
      });
    };
    const auto whole = std::span(code_).subspan(function_.begin, function_.end - function_.begin);
    if (std::ranges::none_of(whole,
                             [](const Decoded& each) { return each.type.kind == InstructionKind::sqrt; }))
      return;
    for (auto& block : blocks_) {
      if (block.successors.size() != 2 || std::ranges::count_if(block.successors, calls_sqrt) != 1) continue;
      std::erase_if(block.successors, calls_sqrt);
      if (block.falls_to != block.successors.front()) block.falls_to = -1;
      block.guards_errno = true;
    }
  }

  // Such as the library call with which a complex product recovers infinities.
  void cut_off_nan_paths() {
    for (auto& block : blocks_) {
      if (block.successors.size() != 2 || block.falls_to < 0 || block.end == block.begin) continue;
      const OnNan way = code_[block.end - 1].on_nan;
      if (way == OnNan::branches) block.successors = {block.falls_to};
      if (way == OnNan::falls_through) std::erase(block.successors, std::exchange(block.falls_to, -1));
    }
  }

  const std::vector<Decoded>& code_;
  const NamedRange& function_;
  std::vector<FlowBlock> blocks_;
  std::vector<int> block_at_;
};

struct DepthFirstOrder {
  std::vector<int> post_order;
  std::vector<int> finished_before;  // By block: how many had finished when the search reached it.
};

struct OrderRecorder : boost::default_dfs_visitor {
  DepthFirstOrder* order;

  void discover_vertex(std::size_t block, const auto& /*graph*/) const {
    order->finished_before[block] = int(order->post_order.size());
  }
  void finish_vertex(std::size_t block, const auto& /*graph*/) const {
    order->post_order.push_back(int(block));
  }
};

DepthFirstOrder search_depth_first(const std::vector<FlowBlock>& blocks) {
  boost::adjacency_list<> graph(blocks.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (const int successor : blocks[block].successors) boost::add_edge(block, successor, graph);
  }
  DepthFirstOrder order{{}, std::vector<int>(blocks.size())};
  std::vector<boost::default_color_type> colours(blocks.size(), boost::white_color);
  boost::depth_first_visit(graph, 0, OrderRecorder{{}, &order}, colours.data());
  return order;
}

std::vector<FlowBlock> in_reverse_post_order(std::vector<FlowBlock> blocks, std::vector<int> post_order) {
  std::vector<int> number(blocks.size(), -1);
  std::vector<FlowBlock> ordered;
  std::ranges::reverse(post_order);
  for (const auto each : post_order) {
    number[each] = int(ordered.size());
    ordered.push_back(std::move(blocks[each]));
  }
  for (int index = 0; index < int(ordered.size()); ++index) {
    if (ordered[index].falls_to >= 0) ordered[index].falls_to = number[ordered[index].falls_to];
    for (int& successor : ordered[index].successors) {
      successor = number[successor];
      ordered[successor].predecessors.push_back(index);
    }
  }
  return ordered;
}

// The body is what reaches a back edge among the head's descendants, which are the blocks before `end`.
void add_loop(FlowGraph& graph, int head, int end) {
  const int loop = int(graph.loops.size()), parent = graph.blocks[head].loop;
  graph.loops.push_back({head, parent, graph.loops[parent].depth + 1});
  graph.blocks[head].loop = loop;
  std::vector<int> pending{head};
  while (!pending.empty()) {
    const int block = pending.back();
    pending.pop_back();
    for (const int source : graph.blocks[block].predecessors) {
      if (source < head || source >= end || graph.blocks[source].loop == loop) continue;
      graph.blocks[source].loop = loop;
      pending.push_back(source);
    }
  }
}

FlowGraph with_loops(std::vector<FlowBlock> blocks, const NamedRange& function) {
  const auto order = search_depth_first(blocks);
  FlowGraph graph{in_reverse_post_order(std::move(blocks), order.post_order), {FlowLoop{}}};
  const int count = int(graph.blocks.size());
  for (int block = 1; block < count; ++block) {
    if (graph.blocks[block].predecessors.back() < block) continue;
    add_loop(graph, block, count - order.finished_before[order.post_order[count - 1 - block]]);
    if (graph.loops.back().depth > deepest_machine_nest) {
      throw InputError(fmt::format("{}: loops nest deeper than the limit of {}; split the function",
                                   function.name, deepest_machine_nest));
    }
  }
  return graph;
}

// The first instruction of each block that enters a loop beside its head.
std::set<int> side_entrances(const FlowGraph& graph) {
  std::set<int> entrances;
  for (int index = 0; index < int(graph.blocks.size()); ++index) {
    const auto& block = graph.blocks[index];
    for (const int source : block.predecessors) {
      const int entered = graph.loops[block.loop].head == index ? graph.loops[block.loop].parent : block.loop;
      if (!graph.is_within(graph.blocks[source].loop, entered)) entrances.insert(graph.blocks[source].begin);
    }
  }
  return entrances;
}

// To save a jump, gcc ends one arm of a loop with a copy of its head. The cycle through that copy looks like
// an inner loop with two entries, so edges to the copy go back to the original.
void undo_copied_heads(std::vector<FlowBlock>& blocks, const std::vector<Decoded>& code,
                       const std::set<int>& entrances) {
  using Shape = std::pair<std::set<int>, std::vector<std::string_view>>;
  const auto shape_of = [&](const FlowBlock& block) {
    Shape shape;
    for (const int successor : block.successors) {
      const auto& next = blocks[successor];
      const bool only_jumps = code[next.begin].flow == Flow::jump && next.successors.size() == 1;
      shape.first.insert(only_jumps ? next.successors.front() : successor);
    }
    for (int each = block.begin; each + 1 < block.end; ++each)
      shape.second.emplace_back(code[each].shown.text);
    std::ranges::sort(shape.second);
    return shape;
  };
  std::map<Shape, int> originals;
  for (int index = 1; index < int(blocks.size()); ++index) {
    if (entrances.contains(blocks[index].begin)) originals.try_emplace(shape_of(blocks[index]), index);
  }
  std::vector<int> original_of(blocks.size());
  for (int index = 1; index < int(blocks.size()); ++index) {
    const auto found = originals.find(shape_of(blocks[index]));
    original_of[index] = found != originals.end() && found->first.first.size() == 2 ? found->second : index;
  }
  for (auto& block : blocks) {
    for (int& successor : block.successors) successor = original_of[successor];
    if (block.falls_to >= 0) block.falls_to = original_of[block.falls_to];
  }
}

}  // namespace

bool FlowGraph::is_within(int inner, int outer) const {
  while (inner > outer) inner = loops[inner].parent;
  return inner == outer;
}

FlowGraph flow_graph(const Listing& listing, const NamedRange& function, bool repeats) {
  auto blocks = BlockSplitter(listing, function).split(repeats);
  auto graph = with_loops(blocks, function);
  const auto entrances = side_entrances(graph);
  if (entrances.empty()) return graph;
  undo_copied_heads(blocks, listing.instructions, entrances);
  return with_loops(std::move(blocks), function);
}

}  // namespace cyclecast
