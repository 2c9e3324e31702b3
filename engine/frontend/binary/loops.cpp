// From a listing to MachineCode: each function's loops with their blocks, and the loops that markers select.
#include <algorithm>
#include <span>

#include "engine/frontend/binary/addresses.hpp"
#include "engine/frontend/binary/flow_graph.hpp"
#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {
namespace {

void mark_blocks_on_every_trip(std::vector<Block>& blocks) {
  // Every block lies on a path from the head to the end of a trip, so a trip can miss it only by an edge over
  // it.
  int furthest = 0;
  for (int index = 0; index < int(blocks.size()); ++index) {
    auto& block = blocks[index];
    block.on_every_trip = furthest <= index;
    for (const int successor : block.successors) furthest = std::max(furthest, successor);
    if (block.ends_trip) furthest = int(blocks.size());
  }
}

int known_element_bytes(const Decoded& instruction) {
  const bool arithmetic =
      instruction.type.kind >= InstructionKind::add && instruction.type.kind <= InstructionKind::compare;
  if (!arithmetic || instruction.type.precision == Precision::integer) return 0;
  return instruction.type.precision == Precision::f64 ? 8 : 4;
}

// A plain vector move does not tell its type, but the arithmetic that takes or makes its value does.
int element_bytes_from_neighbours(const Listing& listing, std::span<const int> order, int place) {
  constexpr int furthest_neighbour = 64;  // Keeps the search linear.
  const auto& access = listing.instructions[order[place]];
  const bool stores = access.access->operand.stores;
  const auto& moved = stores ? access.reads : access.writes;
  for (int distance = 1; distance <= furthest_neighbour; ++distance) {
    const int other = stores ? place - distance : place + distance;
    if (other < 0 || other >= int(order.size())) break;
    const auto& neighbour = listing.instructions[order[other]];
    const auto& registers = stores ? neighbour.writes : neighbour.reads;
    if (std::ranges::find_first_of(registers, moved) == registers.end()) continue;
    if (const int bytes = known_element_bytes(neighbour); bytes > 0) return bytes;
  }
  return access.access->operand.element_bytes;
}

// Appends the loops of one function.
class FunctionLoops {
 public:
  FunctionLoops(DecodedCode& decoded, std::vector<MachineLoop>& loops, const NamedRange& function,
                bool repeats)
      : listing_(decoded.listing),
        function_(function),
        graph_(flow_graph(listing_, function, repeats)),
        addresses_(follow_addresses(listing_, function, graph_)),
        first_(int(loops.size())),
        own_number_(graph_.blocks.size(), -1),
        number_in_parent_(graph_.loops.size(), -1) {
    loops.resize(first_ + graph_.loops.size());
    decoded.loops.resize(loops.size());
    loops_ = std::span(loops).subspan(first_);
    code_ = std::span(decoded.loops).subspan(first_);
  }

  void build() {
    const auto live = blocks_worth_keeping();
    for (int loop = 0; loop < int(graph_.loops.size()); ++loop) describe(loop);
    for (int block = 0; block < int(graph_.blocks.size()); ++block) {
      if (live[block]) place(block);
    }
    for (int block = 0; block < int(graph_.blocks.size()); ++block) {
      if (live[block]) connect(block, live);
    }
    for (int loop = 0; loop < int(graph_.loops.size()); ++loop) finish(loop);
  }

  // Precondition: it is built.
  [[nodiscard]] control::Function outline() const {
    control::Function function{.symbol = function_.name, .address = function_.address};
    for (int loop = 0; loop < int(graph_.loops.size()); ++loop)
      function.loops.push_back({.parent = graph_.loops[loop].parent, .machine_loop = first_ + loop});
    std::vector<int> number(graph_.blocks.size()), kept;
    for (int block = 0; block < int(graph_.blocks.size()); ++block) {
      number[block] = int(kept.size());
      if (own_number_[block] >= 0) kept.push_back(block);
    }
    std::vector<std::vector<int>> first_way(graph_.loops.size());  // By loop and its block.
    for (std::size_t loop = 0; loop < graph_.loops.size(); ++loop) {
      function.loops[loop].head = number[graph_.loops[loop].head];
      for (const Block& block : loops_[loop].blocks) {
        first_way[loop].push_back(function.loops[loop].ways);
        function.loops[loop].ways += int(block.successors.size()) + 1;
      }
    }
    for (const int index : kept) {
      const FlowBlock& block = graph_.blocks[index];
      control::Block own{.loop = block.loop,
                         .number = own_number_[index],
                         .first_edge = function.edges,
                         .returns = block.returns};
      for (const int next : block.successors) {
        if (own_number_[next] < 0) continue;
        int loop = block.loop;
        while (!graph_.is_within(graph_.blocks[next].loop, loop)) loop = graph_.loops[loop].parent;
        const int from = number_within(index, loop);
        const auto& successors = loops_[loop].blocks[from].successors;
        const auto way = std::ranges::find(successors, number_within(next, loop)) - successors.begin();
        own.edges.push_back({number[next], loop, first_way[loop][from] + int(way)});
      }
      function.edges += int(own.edges.size());
      function.blocks.push_back(std::move(own));
    }
    return function;
  }

 private:
  // Those from which the function can return or enter a loop.
  [[nodiscard]] std::vector<bool> blocks_worth_keeping() const {
    std::vector<bool> live(graph_.blocks.size());
    for (int index = int(live.size()) - 1; index >= 0; --index) {
      const auto& block = graph_.blocks[index];
      live[index] = index == 0 || block.returns || block.loop > 0 ||
                    std::ranges::any_of(block.successors, [&](int next) { return live[next]; });
    }
    return live;
  }

  void describe(int index) {
    const auto& head = listing_.instructions[graph_.blocks[graph_.loops[index].head].begin];
    auto& loop = loops_[index];
    loop = {.symbol = function_.name, .label = head.label, .line = head.line, .is_function = index == 0};
    loop.counter_steps = addresses_.counter_steps[index];
    if (index == 0) return;
    loop.parent = first_ + graph_.loops[index].parent;
    loops_[graph_.loops[index].parent].inner_loops.push_back(first_ + index);
  }

  int add_block(int loop, Block block) {
    loops_[loop].blocks.push_back(std::move(block));
    code_[loop].blocks.emplace_back();
    return int(loops_[loop].blocks.size()) - 1;
  }

  void place(int index) {
    const auto& block = graph_.blocks[index];
    if (block.loop > 0 && graph_.loops[block.loop].head == index) {
      number_in_parent_[block.loop] =
          add_block(graph_.loops[block.loop].parent, {.inner_loop = first_ + block.loop});
    }
    own_number_[index] = add_block(block.loop, {.tests_data = addresses_.tests_data[index]});
    code_[block.loop].blocks.back().guards_errno = block.guards_errno;
    for (int each = block.begin; each < block.end; ++each) {
      auto& instruction = loops_[block.loop].instructions.emplace_back(listing_.instructions[each].shown);
      instruction.block = own_number_[index];
      instruction.memory = addresses_.operands[each - function_.begin];
      code_[block.loop].instructions.push_back(each);
    }
  }

  // The block of `loop` that is or stands for `block`.
  [[nodiscard]] int number_within(int block, int loop) const {
    int inner = graph_.blocks[block].loop;
    if (inner == loop) return own_number_[block];
    while (graph_.loops[inner].parent != loop) inner = graph_.loops[inner].parent;
    return number_in_parent_[inner];
  }

  // Marks the exit in each loop that lacks `successor`, and returns the innermost that holds it.
  int leave_loops(int block, int successor) {
    int loop = graph_.blocks[block].loop;
    while (loop > 0 && (successor < 0 || !graph_.is_within(graph_.blocks[successor].loop, loop))) {
      loops_[loop].blocks[number_within(block, loop)].exits = true;
      loop = graph_.loops[loop].parent;
    }
    return loop;
  }

  void connect(int index, const std::vector<bool>& live) {
    const auto& block = graph_.blocks[index];
    if (block.returns) loops_[0].blocks[number_within(index, leave_loops(index, -1))].ends_trip = true;
    for (const int successor : block.successors) {
      if (!live[successor]) continue;
      const int loop = leave_loops(index, successor);
      const int from = number_within(index, loop), to = number_within(successor, loop);
      auto& source = loops_[loop].blocks[from];
      if (to <= from) source.ends_trip = true;
      if (to > from && std::ranges::count(source.successors, to) == 0) source.successors.push_back(to);
      if (successor == block.falls_to) code_[loop].blocks[from].falls_to = to;
    }
  }

  void finish(int index) {
    auto& loop = loops_[index];
    for (auto& block : loop.blocks) std::ranges::sort(block.successors);
    mark_blocks_on_every_trip(loop.blocks);
    const auto& order = code_[index].instructions;
    for (int each = 0; each < int(order.size()); ++each) {
      const auto& access = listing_.instructions[order[each]].access;
      if (access && access->element_is_guess)
        loop.instructions[each].memory->element_bytes = element_bytes_from_neighbours(listing_, order, each);
    }
  }

  const Listing& listing_;
  const NamedRange& function_;
  FlowGraph graph_;
  FunctionAddresses addresses_;
  int first_;
  std::span<MachineLoop> loops_;
  std::span<LoopCode> code_;
  std::vector<int> own_number_, number_in_parent_;  // By block and by loop of the graph.
};

class MarkedLoops {
 public:
  MarkedLoops(DecodedCode& decoded, MachineCode& code)
      : decoded_(decoded), code_(code), owner_(decoded.listing.instructions.size(), {-1, 0}) {
    for (int loop = 0; loop < int(code.loops.size()); ++loop) {
      const auto& order = decoded.loops[loop].instructions;
      for (int place = 0; place < int(order.size()); ++place) owner_[order[place]] = {loop, place};
    }
  }

  void select(const NamedRange& region) {
    auto selected = innermost_closed_in(region);
    const int round_it = owner_[region.begin].first;
    if (selected.empty() && round_it >= 0 && !code_.loops[round_it].is_function)
      selected = {part_of(round_it, region)};
    if (selected.empty()) selected = repeated(region);
    for (const int loop : selected) {
      if (!region.name.empty()) code_.loops[loop].label = region.name;
      if (std::ranges::count(code_.marked, loop) == 0) code_.marked.push_back(loop);
    }
  }

 private:
  // The loops whose trips end within the region, but for those round another such loop.
  [[nodiscard]] std::vector<int> innermost_closed_in(const NamedRange& region) const {
    std::vector<int> found;
    for (int each = region.begin; each < region.end; ++each) {
      const auto [index, place] = owner_[each];
      if (index < 0 || code_.loops[index].is_function || !decoded_.listing.instructions[each].shown.branches)
        continue;
      const auto& block = code_.loops[index].blocks[code_.loops[index].instructions[place].block];
      if (block.ends_trip || block.exits) found.push_back(index);
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    std::vector<int> outer;
    for (const int loop : found) {
      for (int parent = code_.loops[loop].parent; parent >= 0; parent = code_.loops[parent].parent)
        outer.push_back(parent);
    }
    std::ranges::sort(outer);
    std::erase_if(found, [&](int loop) { return std::ranges::binary_search(outer, loop); });
    return found;
  }

  // Part of a loop's body keeps the motion that the whole loop gives its operands.
  int part_of(int whole, const NamedRange& region) {
    MachineLoop part = code_.loops[whole];
    LoopCode code{{}, decoded_.loops[whole].blocks};
    part.instructions.clear();
    part.inner_loops.clear();
    for (auto& block : part.blocks) block.inner_loop = -1;
    const auto& order = decoded_.loops[whole].instructions;
    for (std::size_t place = 0; place < order.size(); ++place) {
      if (order[place] < region.begin || order[place] >= region.end) continue;
      part.instructions.push_back(code_.loops[whole].instructions[place]);
      code.instructions.push_back(order[place]);
    }
    part.line = decoded_.listing.instructions[region.begin].line;
    code_.loops.push_back(std::move(part));
    decoded_.loops.push_back(std::move(code));
    return int(code_.loops.size()) - 1;
  }

  // Code that is no loop is taken as the body of one.
  std::vector<int> repeated(const NamedRange& region) {
    const int owner = owner_[region.begin].first, first = int(code_.loops.size());
    NamedRange body{owner >= 0 ? code_.loops[owner].symbol : region.name, region.begin, region.end};
    if (body.end - body.begin > 1 && decoded_.listing.instructions[body.end - 1].flow == Flow::leave)
      --body.end;
    FunctionLoops(decoded_, code_.loops, body, true).build();
    std::vector<int> innermost;
    for (int loop = first; loop < int(code_.loops.size()); ++loop) {
      if (code_.loops[loop].inner_loops.empty()) innermost.push_back(loop);
    }
    return innermost;
  }

  DecodedCode& decoded_;
  MachineCode& code_;
  std::vector<std::pair<int, int>> owner_;  // By instruction: its loop, and its place there.
};

}  // namespace

MachineCode find_loops(Listing listing) {
  auto decoded = std::make_shared<DecodedCode>(DecodedCode{std::move(listing)});
  MachineCode code;
  for (const auto& function : decoded->listing.functions) {
    if (function.begin == function.end) continue;
    decoded->function_bodies.try_emplace(function.name, int(code.loops.size()));
    FunctionLoops loops(*decoded, code.loops, function, false);
    loops.build();
    decoded->outlines.try_emplace(function.name, loops.outline());
  }
  if (!decoded->listing.regions.empty()) {
    MarkedLoops marked(*decoded, code);
    for (const auto& region : decoded->listing.regions) marked.select(region);
  }
  code.decoded = std::move(decoded);
  return code;
}

}  // namespace cyclecast
