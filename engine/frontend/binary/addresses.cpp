#include "engine/frontend/binary/addresses.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/frontend/binary/values.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Words of memory that are followed like registers, and their product with the blocks, which bounds the
// memory.
constexpr std::size_t most_slots = 2048, most_slot_states = 4'000'000;

// By instruction and part of a pair: the word in memory that it loads or stores, numbered after the
// registers.
using SlotMap = std::map<std::pair<int, int>, int>;

// One pass over the blocks. A first run finds the words at fixed addresses that hold integers (spilled
// pointers, counters kept in memory); a second one follows them too.
class SymbolicRun {
 public:
  SymbolicRun(const Listing& listing, const NamedRange& function, const FlowGraph& graph, SlotMap slots)
      : listing_(listing),
        function_(function),
        graph_(graph),
        values_(graph),
        exits_(graph.blocks.size()),
        written_(graph.loops.size()),
        recurrences_(graph.loops.size()),
        addresses_(function.end - function.begin),
        conditions_(graph.blocks.size()),
        slots_(std::move(slots)) {
    for (const auto& [access, slot] : slots_) places_ = std::max(places_, slot + 1);
    list_written_places();
    for (int block = 0; block < int(graph.blocks.size()); ++block) run_block(block);
  }

  [[nodiscard]] SlotMap find_slots() const {
    const std::size_t most = std::min(most_slots, most_slot_states / graph_.blocks.size());
    std::map<LinearForm, int> numbers;
    for (const auto& [instruction, part, address] : fixed_words_) {
      const auto& access = *listing_.instructions[instruction].access;
      if (access.general && access.operand.stores && numbers.size() < most)
        numbers.try_emplace(address, reg::count + int(numbers.size()));
    }
    SlotMap slots;
    for (const auto& [instruction, part, address] : fixed_words_) {
      if (const auto number = numbers.find(address); number != numbers.end())
        slots[{instruction, part}] = number->second;
    }
    return slots;
  }

  FunctionAddresses finish() {
    for (int loop = int(graph_.loops.size()) - 1; loop > 0; --loop) solve(loop);
    FunctionAddresses result{decltype(FunctionAddresses::operands)(addresses_.size()),
                             decltype(FunctionAddresses::counter_steps)(graph_.loops.size())};
    std::vector<std::map<LinearForm, int>> streams(graph_.loops.size());
    for (int index = 0; index < int(graph_.blocks.size()); ++index) {
      const auto& block = graph_.blocks[index];
      for (int each = block.begin; each < block.end; ++each) {
        if (listing_.instructions[each].access)
          result.operands[each - function_.begin] = operand(each, block.loop, streams[block.loop]);
      }
      add_counter_steps(index, result.counter_steps[block.loop]);
      result.tests_data.push_back(tests_data(index));
    }
    return result;
  }

 private:
  using State = std::vector<int>;  // By register or slot: an index into forms_.

  struct Carried {
    int place = 0, carried = 0, initial = 0;
  };

  int keep(LinearForm form) {
    forms_.push_back(std::move(form));
    return int(forms_.size()) - 1;
  }

  void list_written_places() {
    for (const auto& block : graph_.blocks) {
      auto& places = written_[block.loop];
      for (int each = block.begin; each < block.end && block.loop > 0; ++each) {
        const auto& instruction = listing_.instructions[each];
        places.insert(instruction.writes.begin(), instruction.writes.end());
        for (const auto& assignment : instruction.assignments) places.insert(assignment.target);
        for (int part = 0; part < 2 && instruction.access && instruction.access->operand.stores; ++part) {
          if (const auto slot = slots_.find({each, part}); slot != slots_.end()) places.insert(slot->second);
        }
      }
    }
    for (int loop = int(graph_.loops.size()) - 1; loop > 0; --loop) {
      // Pushes and pops balance within a trip.
      written_[loop].erase(reg::stack_pointer);
      written_[graph_.loops[loop].parent].insert(written_[loop].begin(), written_[loop].end());
    }
  }

  State entry_state() {
    State state(places_);
    for (int place = 0; place < places_; ++place) {
      state[place] =
          keep(values_.unknown(0, place == reg::stack_pointer ? Values::Area::stack : Values::Area::other));
    }
    return state;
  }

  int merged(const std::vector<int>& sources, int place, int loop) {
    const int first = exits_[sources.front()][place];
    if (std::ranges::all_of(sources, [&](int source) { return exits_[source][place] == first; }))
      return first;
    std::vector<LinearForm> alternatives;
    alternatives.reserve(sources.size());
    for (const int source : sources) alternatives.push_back(forms_[exits_[source][place]]);
    return keep(values_.choice(std::move(alternatives), loop));
  }

  State state_before(int index) {
    const auto& block = graph_.blocks[index];
    const bool is_head = graph_.loops[block.loop].head == index;
    auto sources = block.predecessors;
    std::erase_if(sources, [&](int source) {
      const bool side_entry = !is_head && !graph_.is_within(graph_.blocks[source].loop, block.loop);
      return source >= index || side_entry;
    });
    if (sources.empty()) return entry_state();
    State state = exits_[sources.front()];
    for (int place = 0; place < places_ && sources.size() > 1; ++place) {
      state[place] = merged(sources, place, is_head ? graph_.loops[block.loop].parent : block.loop);
    }
    if (!is_head) return state;
    values_.enter(block.loop);
    for (const int place : written_[block.loop]) {
      recurrences_[block.loop].push_back({place, keep(values_.carried(block.loop)), state[place]});
      state[place] = recurrences_[block.loop].back().carried;
    }
    return state;
  }

  void run_block(int index) {
    const auto& block = graph_.blocks[index];
    State state = state_before(index);
    for (int each = block.begin; each < block.end; ++each) execute(each, block.loop, state);
    if (block.end > block.begin && listing_.instructions[block.end - 1].flow == Flow::branch) {
      for (const Register tested : listing_.instructions[block.end - 1].reads) {
        const auto& value = forms_[state[tested]];
        conditions_[index] = tested == reg::flags ? values_.arguments(value) : std::vector{value};
      }
    }
    exits_[index] = std::move(state);
  }

  LinearForm evaluate(const Sum& sum, const State& state) {
    LinearForm value{sum.constant};
    if (sum.first != reg::none) value.add(forms_[state[sum.first]], sum.first_scale);
    if (sum.second != reg::none) value.add(forms_[state[sum.second]], sum.second_scale);
    if (sum.symbol >= 0) {
      auto [entry, is_new] = symbols_.try_emplace(sum.symbol);
      if (is_new)
        entry->second = values_.unknown(
            0, listing_.symbols[sum.symbol].literal ? Values::Area::literal : Values::Area::other);
      value.add(entry->second);
    }
    return value;
  }

  LinearForm evaluate(const Assignment& assignment, int loop, const State& state) {
    auto value = evaluate(assignment.a, state);
    const auto b = evaluate(assignment.b, state);
    switch (assignment.kind) {
      case Assignment::Kind::copy:
        break;
      case Assignment::Kind::product:
        value = values_.product(value, b, loop);
        break;
      case Assignment::Kind::choice:
        value = values_.choice({value, b}, loop);
        break;
      case Assignment::Kind::shift_right:
        value = values_.shifted_right(value, b.constant, loop);
        break;
      case Assignment::Kind::mask:
        value = values_.masked(value, b.constant, loop);
        break;
    }
    value.add(evaluate(assignment.addend, state));
    return values_.bounded(std::move(value), loop);
  }

  void access_memory(int index, const LinearForm& address, int loop, State& state) {
    const auto& access = *listing_.instructions[index].access;
    const int bytes = access.operand.bytes / access.parts;
    for (int part = 0; part < std::min(2, access.parts); ++part) {
      auto word = address;
      word.add({bytes}, part);
      const auto slot = slots_.find({index, part});
      if (access.operand.loads)
        state[reg::loaded + part] =
            slot != slots_.end() ? state[slot->second] : keep(values_.load(word, loop));
      if (access.operand.stores && slot != slots_.end()) state[slot->second] = keep(values_.unknown(loop));
      if ((bytes <= 8 || access.operand.stores) && values_.is_outside_loops(word))
        fixed_words_.emplace_back(index, part, std::move(word));
    }
  }

  int opaque_result(const Decoded& instruction, int loop, const State& state) {
    if (instruction.flow == Flow::call) return keep(values_.unknown(loop));
    std::vector<LinearForm> arguments;
    arguments.reserve(instruction.reads.size() + 1);
    for (const Register read : instruction.reads) arguments.push_back(forms_[state[read]]);
    if (instruction.access && instruction.access->operand.loads)
      arguments.push_back(forms_[state[reg::loaded]]);
    return keep(values_.function(std::move(arguments), loop));
  }

  void execute(int index, int loop, State& state) {
    const auto& instruction = listing_.instructions[index];
    auto& address = addresses_[index - function_.begin];
    if (instruction.access) {
      address = evaluate(instruction.access->address, state);
      access_memory(index, address, loop, state);
    }

    std::vector<std::pair<Register, int>> results;
    for (const Register written : instruction.writes) {
      const bool assigned = std::ranges::count(instruction.assignments, written, &Assignment::target) > 0;
      if (!assigned) results.emplace_back(written, opaque_result(instruction, loop, state));
    }
    for (const auto& assignment : instruction.assignments)
      results.emplace_back(assignment.target, keep(evaluate(assignment, loop, state)));
    for (const auto& [target, value] : results) {
      const auto slot = target < reg::stored ? slots_.end() : slots_.find({index, target - reg::stored});
      state[slot == slots_.end() ? target : slot->second] = value;
    }
  }

  void solve(int loop) {
    const int head = graph_.loops[loop].head;
    auto latches = graph_.blocks[head].predecessors;
    std::erase_if(latches, [&](int source) { return source < head; });
    std::vector<Values::Recurrence> recurrences;
    for (const auto& [place, carried, initial] : recurrences_[loop]) {
      const int next = merged(latches, place, loop);
      recurrences.push_back({forms_[carried], forms_[initial], forms_[next]});
    }
    values_.solve(loop, recurrences);
  }

  MemoryOperand operand(int index, int loop, std::map<LinearForm, int>& streams) {
    auto result = listing_.instructions[index].access->operand;
    auto address = values_.expanded(addresses_[index - function_.begin]);
    const auto moves = loop == 0 ? Movement{} : values_.movement(address, loop);
    if (!moves.regular || (moves.wobbles && moves.step.is_zero())) {
      result.motion = Motion::irregular;
    } else if (!moves.step.is_zero()) {
      result.motion = moves.step.is_constant() ? Motion::constant_step : Motion::runtime_step;
      result.step = moves.step.is_constant() ? moves.step.constant : 0;
    }
    result.local = values_.is_outside_loops(address) && values_.area(address) != Values::Area::other;
    const auto locate = [&](LinearForm place) {
      const auto offset = std::exchange(place.constant, 0);
      return std::pair(streams.try_emplace(std::move(place), int(streams.size())).first->second, offset);
    };
    std::tie(result.stream, result.offset) = locate(address);
    if (result.motion == Motion::runtime_step && result.loads) {
      address.add(values_.expanded(moves.step));
      std::tie(result.earlier_stream, result.earlier_offset) = locate(address);
    }
    return result;
  }

  bool tests_data(int index) {
    const auto& block = graph_.blocks[index];
    if (block.successors.size() < 2) return false;
    const auto follows_data = [&](const LinearForm& compared) {
      const auto moves = values_.movement(compared, block.loop);
      return !moves.regular || moves.wobbles;
    };
    return conditions_[index].empty() || std::ranges::any_of(conditions_[index], follows_data);
  }

  void add_counter_steps(int index, std::vector<std::int64_t>& steps) {
    const auto& block = graph_.blocks[index];
    const auto stays = [&](int successor) {
      return graph_.is_within(graph_.blocks[successor].loop, block.loop);
    };
    if (block.loop == 0 || (!block.returns && std::ranges::all_of(block.successors, stays))) return;
    for (const auto& compared : conditions_[index]) {
      const auto moves = values_.movement(compared, block.loop);
      const bool counts = moves.regular && moves.step.is_constant() && !moves.step.is_zero();
      if (counts) add_once(steps, moves.step.constant);
    }
  }

  const Listing& listing_;
  const NamedRange& function_;
  const FlowGraph& graph_;
  Values values_;
  std::deque<LinearForm> forms_;
  std::map<int, LinearForm> symbols_;
  int places_ = reg::count;
  std::vector<State> exits_;                         // By block.
  std::vector<std::set<int>> written_;               // By loop.
  std::vector<std::vector<Carried>> recurrences_;    // By loop.
  std::vector<LinearForm> addresses_;                // By instruction.
  std::vector<std::vector<LinearForm>> conditions_;  // By block: what its branch compares.
  SlotMap slots_;
  std::vector<std::tuple<int, int, LinearForm>> fixed_words_;  // Instruction, part and address.
};

}  // namespace

FunctionAddresses follow_addresses(const Listing& listing, const NamedRange& function,
                                   const FlowGraph& graph) {
  SymbolicRun first(listing, function, graph, {});
  auto slots = first.find_slots();
  return slots.empty() ? first.finish() : SymbolicRun(listing, function, graph, std::move(slots)).finish();
}

}  // namespace cyclecast
