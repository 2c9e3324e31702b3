#include "engine/core/core_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/core/calls.hpp"
#include "engine/core/dependencies.hpp"
#include "engine/core/diagnostics.hpp"
#include "engine/core/paths.hpp"
#include "engine/core/pipeline.hpp"
#include "engine/core/steady_state.hpp"
#include "engine/core/translation.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_instructions_per_loop = 50'000, deepest_priced_call = 8;  // Bound the time.
constexpr double longest_simulated_trip = 1e6;  // Cycles. Bounds the memory; such trips hardly overlap.
// A judgement: by this factor the pipeline must exceed the bound to count.
constexpr double window_limited = 1.1;
std::string_view units_of(const InstructionClass& type) {
  using enum InstructionKind;
  if (type.kind == load) return "the load ports";
  if (type.kind == store || type.kind == masked_store) return "the store ports";
  if (type.kind == gather || type.kind == scatter) return type.kind == gather ? "gathers" : "scatters";
  if (type.kind == atomic) return "atomic instructions";
  if (type.kind == divide || type.kind == sqrt) return "the divider";
  if (type.kind == shuffle || type.kind == permute) return "the shuffle units";
  if (type.precision == Precision::integer) return type.bits > 0 ? "the vector units" : "the integer units";
  return "the floating-point units";
}

std::string_view chain_of(const InstructionClass& type) {
  switch (type.kind) {
    case InstructionKind::add:
      return "additions";
    case InstructionKind::multiply:
      return "multiplications";
    case InstructionKind::fma:
      return "multiply-adds";
    case InstructionKind::divide:
      return "divisions";
    case InstructionKind::sqrt:
      return "square roots";
    case InstructionKind::minmax:
      return "minima or maxima";
    case InstructionKind::load:
      return "loads";
    default:
      return "instructions";
  }
}

// All that the pipeline needs, and cheap to keep for each loop.
PortModel without_tables(const PortModel& model) {
  return {.issue_width = model.issue_width,
          .fetch_width = model.fetch_width,
          .loop_buffer = model.loop_buffer,
          .window = model.window,
          .scheduler = model.scheduler,
          .scheduler_queue = model.scheduler_queue,
          .vector_registers = model.vector_registers,
          .taken_branch = model.taken_branch,
          .misprediction = model.misprediction,
          .store_forwarding = model.store_forwarding,
          .failed_store_forwarding = model.failed_store_forwarding};
}

// What the loops of one call to core_time share.
struct Analysis {
  const MachineCode& code;
  Core core;
  std::map<std::string, std::optional<PricedCall>> bodies;  // Nothing while one is being priced.
  std::size_t depth = 0;
};

class LoopTimer {
 public:
  LoopTimer(Analysis& analysis, int loop, const CoreOptions& options)
      : analysis_(analysis),
        model_(analysis.core.model()),
        loop_(analysis.code.loops.at(loop)),
        code_(analysis.code.decoded->loops.at(loop)),
        options_(options),
        overhead_only_(options.overhead_only || loop_.is_function || !loop_.inner_loops.empty()),
        translated_(std::make_shared<TranslatedLoop>(loop_, loop, without_tables(model_),
                                                     Branching(loop_, code_, options))),
        decided_after_(loop_.blocks.size()) {
    ops_of_block_.resize(loop_.blocks.size());
  }

  CoreTime run() {
    translate();
    time_.block_shares = branching_.shares();
    const auto all = balance(time_.block_shares, [](const MicroOp&) { return true; });
    const CyclesPerTrip ports{all.bound()};
    time_.non_overlapping = access_time();
    time_.issue = issue_time(time_.block_shares, branching_.taken_branches());
    time_.calls = weighted(time_.block_shares, &MicroOp::call_cycles);
    follow_paths();

    const auto bound = std::max({ports, time_.issue + time_.calls, time_.recurrence});
    const auto steady = time_.steady = simulated(bound);
    time_.translated = translated_;
    time_.limiter = steady <= window_limited * bound ? limiter(bound, all)
                    : steady <= window_limited * fetch_time()
                        ? "the rate at which instructions are fetched"
                        : "long dependency chains that outrun the out-of-order window";
    time_.has_one_limit = has_one_limit(all);
    time_.occupancy = occupancy();
    time_.trips_in_flight = steady.value > 0 ? time_.latency.value / steady.value : 0;
    // With room to spare, more could overlap than do.
    if (steady <= window_limited * bound)
      time_.trips_in_flight = std::max(time_.trips_in_flight, stretches_in_flight(time_.occupancy, model_));
    count_mispredictions();
    // While the front end recovers from a misprediction, older operations keep the ports and chains busy.
    time_.total = steady + std::max(CyclesPerTrip{}, front_end() - bound);
    if (front_end() > steady && time_.mispredictions > time_.issue + time_.calls)
      time_.limiter = "mispredicted branches";
    time_.overlapping = time_.total > time_.non_overlapping ? time_.total : without_transfers();
    list_pressure(all);
    return std::move(time_);
  }

 private:
  [[nodiscard]] const Decoded& decoded(int instruction) const {
    return analysis_.code.decoded->listing.instructions[code_.instructions[instruction]];
  }
  [[nodiscard]] bool overlaps(const MicroOp& op) const {
    return !op.loads() && (!op.stores() || model_.stores_overlap);
  }

  void translate() {
    if (loop_.instructions.size() > most_instructions_per_loop)
      throw Unsupported(says::too_many_instructions({}, most_instructions_per_loop));
    const DecodedAccess* before = nullptr;
    for (int index = 0; index < int(loop_.instructions.size()); ++index) {
      const int block = loop_.instructions[index].block;
      const bool is_call = !loop_.instructions[index].callee.empty();
      if (is_call && branching_.shares()[block] <= 0) continue;
      auto parts =
          is_call ? std::vector{call(decoded(index))} : analysis_.core.translate(decoded(index), before);
      if (const auto& access = decoded(index).access) before = &*access;
      if (fuses_with_next(index)) parts.back().demands.clear();
      if (index > 0 && fuses_with_next(index - 1)) parts.back().slots = 0;
      for (auto& part : parts) {
        if (branching_.shares()[block] > 0) note_doubts(part, decoded(index).mnemonic);
        part.instruction = index;
        part.block = block;
        if (part.loads())
          translated_->load_latency = std::max(translated_->load_latency, Cycles{part.latency});
        ops_of_block_[block].push_back(int(ops_.size()));
        ops_.push_back(std::move(part));
      }
    }
    if (!unpriced_.empty()) throw Unsupported(unpriced_calls(unpriced_));
    link_loads_to_stores(ops_, loop_, model_, options_.distances);
    if (std::ranges::any_of(code_.blocks, &BlockLayout::guards_errno))
      add_once(time_.diagnostics, says::no_errno_path({}));
  }

  void note_doubts(const MicroOp& op, const Mnemonic& mnemonic) {
    const std::string name = Mnemonic{mnemonic.stem, {}, mnemonic.bits}.name();
    if (op.is_guess) add_once(time_.diagnostics, says::placeholder_cost({}, name));
    if (op.slowest > 0) add_once(time_.diagnostics, says::operands_decide({}, name, op.latency, op.slowest));
  }

  [[nodiscard]] bool fuses_with_next(int index) const {
    if (index + 1 >= int(loop_.instructions.size()) ||
        code_.instructions[index + 1] != code_.instructions[index] + 1)
      return false;
    const auto needed = decoded(index).fuses_from;
    const auto& next = decoded(index + 1);
    return needed != BranchFusion::none && needed <= model_.branch_fusion && next.flow == Flow::branch &&
           next.reads == std::vector{reg::flags};
  }

  MicroOp call(const Decoded& instruction) {
    const auto priced = price(instruction.shown.callee);
    if (priced.assumption) add_once(time_.diagnostics, *priced.assumption);
    MicroOp op{.latency = priced.price.latency.value,
               .call_cycles = priced.price.throughput.value,
               .outputs = instruction.writes};
    op.outputs.push_back(reg::carry);
    for (int argument = 0; argument < priced.arguments; ++argument)
      op.inputs.push_back({reg::first_vector + argument});
    return op;
  }

  PricedCall price(const std::string& symbol) {
    const auto& decoded = *analysis_.code.decoded;
    if (auto listed = listed_price(symbol, options_.call_prices, model_, decoded.listing.target.vector_bits))
      return *listed;
    if (const auto known = options_.overheads.find(symbol); known != options_.overheads.end())
      return {{known->second, known->second}, 0};
    if (overhead_only_ && is_priced_elsewhere(symbol)) return {{bare_call(model_), bare_call(model_)}, 0};
    if (const auto body = decoded.function_bodies.find(symbol); body != decoded.function_bodies.end()) {
      if (auto priced = price_from_code(symbol, body->second)) return *priced;
    }
    add_once(unpriced_, symbol);
    return {};
  }

  std::optional<PricedCall> price_from_code(const std::string& symbol, int body) {
    const auto [entry, is_new] = analysis_.bodies.try_emplace(symbol);
    if (!is_new || analysis_.depth >= deepest_priced_call || !analysis_.code.loops[body].inner_loops.empty())
      return entry->second;
    ++analysis_.depth;
    const CoreOptions options{.call_prices = options_.call_prices};
    LoopTimer timer(analysis_, body, options);
    timer.overhead_only_ = false;
    const auto time = timer.run();
    --analysis_.depth;
    add_once(time_.diagnostics, time.diagnostics);
    const Cycles each = time.total * Trips{1} + model_.taken_branch;
    return entry->second = {{each, std::max(each, time.latency)},
                            1,
                            says::call_price({}, callee_source_name(symbol), each.value, "from its code")};
  }

  template <class Filter>
  [[nodiscard]] PortBalance balance(const std::vector<double>& shares, Filter counts) const {
    PortBalance ports;
    for (const auto& op : ops_) {
      if (counts(op)) ports.add(op.demands, shares[op.block]);
    }
    ports.settle();
    return ports;
  }

  [[nodiscard]] CyclesPerTrip weighted(const std::vector<double>& shares, double MicroOp::* field) const {
    CyclesPerTrip sum;
    for (const auto& op : ops_) sum.value += shares[op.block] * op.*field;
    return sum;
  }

  [[nodiscard]] CyclesPerTrip issue_time(const std::vector<double>& shares, double taken_branches) const {
    return std::max(weighted(shares, &MicroOp::slots) / model_.issue_width,
                    taken_branches * model_.taken_branch / Trips{1});
  }

  // At most: each taken branch ends a cycle's fetch.
  [[nodiscard]] CyclesPerTrip fetch_time() const {
    const CyclesPerTrip slots = weighted(time_.block_shares, &MicroOp::slots);
    if (model_.fetch_width == 0 || slots.value <= model_.loop_buffer) return {};
    return slots / model_.fetch_width +
           CyclesPerTrip{branching_.taken_branches() * (1 - 1.0 / model_.fetch_width)};
  }

  [[nodiscard]] std::vector<int> ops_along(const std::vector<int>& blocks) const {
    std::vector<int> path;
    for (const int block : blocks)
      path.insert(path.end(), ops_of_block_[block].begin(), ops_of_block_[block].end());
    return path;
  }

  void follow_paths() {
    const auto paths = branching_.paths();
    double weightiest = 0;
    for (const auto& path : paths) {
      const auto along = ops_along(path.blocks);
      const auto chains = find_chains(ops_, along, !loop_.is_function);
      time_.recurrence += CyclesPerTrip{path.share * chains.recurrence};
      time_.latency += Cycles{path.share * chains.longest};
      waiting_ += path.share * chains.waiting;

      for (std::size_t place = 0; place < along.size(); ++place) {
        const auto& op = ops_[along[place]];
        if (loop_.instructions[op.instruction].branches && path.share > 0)
          decided_after_[op.block] = std::max(decided_after_[op.block], Cycles{chains.starts[place]});
      }
      if (path.share * chains.recurrence > weightiest) {
        weightiest = path.share * chains.recurrence;
        critical_ = chains.critical;
      }
      if (paths.size() > 1)
        time_.arms.push_back(
            {path.blocks, path.share, std::max(throughput_time(path), CyclesPerTrip{chains.recurrence})});
    }
    for (const int op : critical_) {
      if (time_.critical_recurrence.empty() || time_.critical_recurrence.back() != ops_[op].instruction)
        time_.critical_recurrence.push_back(ops_[op].instruction);
    }
  }

  [[nodiscard]] CyclesPerTrip throughput_time(const Path& path) const {
    std::vector<double> shares(loop_.blocks.size());
    for (const int block : path.blocks) shares[block] = 1;
    return std::max(
        CyclesPerTrip{balance(shares, [](const MicroOp&) { return true; }).bound()},
        issue_time(shares, branching_.taken_branches(path)) + weighted(shares, &MicroOp::call_cycles));
  }

  [[nodiscard]] Occupancy occupancy() const {
    Occupancy sum;
    for (const auto& op : ops_) {
      sum += Occupancy{op.slots, op.is_vector ? 1.0 : 0}.times(time_.block_shares[op.block]);
      sum += occupancy_of_call(op, model_).times(time_.block_shares[op.block]);
    }
    return sum;
  }

  // By Little's law, at the bound's pace. With room to spare, the pipeline would only confirm the bound.
  [[nodiscard]] bool may_outrun_window(CyclesPerTrip bound) const {
    const double in_flight =
        weighted(time_.block_shares, &MicroOp::slots).value * time_.latency.value / bound.value;
    const bool spans_trips = weighted(time_.block_shares, &MicroOp::slots).value > model_.scheduler;
    return spans_trips || time_.calls.value > 0 || waiting_ / bound.value > model_.scheduler / 2.0 ||
           in_flight > std::min(model_.window, model_.vector_registers) / 2.0;
  }

  [[nodiscard]] CyclesPerTrip simulated(CyclesPerTrip bound) const {
    const bool too_long = std::max(bound.value, time_.latency.value) > longest_simulated_trip;

    const bool fetch_limits = fetch_time() > bound;
    if (overhead_only_ || too_long || bound.value <= 0 || !(fetch_limits || may_outrun_window(bound)))
      return bound;
    constexpr double uncertainty = 1.015;  // Of so short a run.
    const CyclesPerTrip steady = steady_state({translated_.get()});
    return steady > bound * uncertainty ? steady : bound;
  }

  void count_mispredictions() {
    for (int block = 0; block < int(loop_.blocks.size()); ++block) {
      if (branching_.is_guessed(block) && !overhead_only_)
        add_once(time_.diagnostics, says::guessed_machine_branch({}, 100 * options_.branch_probability));
      // Round an inner loop, a branch that was not counted only skips it or picks its version.
      const bool on_data = options_.ways.shares.empty()
                               ? loop_.blocks[block].tests_data && !overhead_only_
                               : std::ranges::count(options_.ways.on_data, block) > 0;
      if (!on_data || branching_.rarer_share(block) == 0) continue;
      const double rate =
          options_.misprediction_rate.value_or(options_.unpredictable_share * branching_.rarer_share(block));
      // The pipeline refills, and then the next such branch must wait for its operands afresh.
      const Cycles each = *model_.misprediction + decided_after_[block];
      time_.mispredictions += time_.block_shares[block] * rate * each / Trips{1};
    }
    if (time_.mispredictions.value > 0 && !options_.misprediction_rate)
      add_once(time_.diagnostics, says::rarer_way_mispredicted({}, model_.misprediction->value,
                                                               100 * options_.unpredictable_share));
  }

  [[nodiscard]] CyclesPerTrip access_time() const {
    PortBalance ports;
    for (const auto& op : ops_)
      ports.add(overlaps(op) ? op.stalled_loads : op.demands, time_.block_shares[op.block]);
    ports.settle();
    return {ports.bound()};
  }

  [[nodiscard]] CyclesPerTrip without_transfers() const {
    const CyclesPerTrip ports{
        balance(time_.block_shares, [&](const MicroOp& op) { return overlaps(op); }).bound()};
    return std::max({ports, front_end(), time_.recurrence});
  }

  [[nodiscard]] CyclesPerTrip front_end() const { return time_.issue + time_.calls + time_.mispredictions; }

  [[nodiscard]] bool has_one_limit(const PortBalance& ports) const {
    constexpr double clear_lead = 1.5;  // A judgement; it sets the range and moves no time.
    const bool divides = ports.bound() > 0 && busiest_units(ports) == units_of({InstructionKind::divide});
    const CyclesPerTrip others =
        std::max(time_.issue + time_.calls, divides ? time_.non_overlapping : CyclesPerTrip{ports.bound()});
    return std::max(time_.recurrence, CyclesPerTrip{divides ? ports.bound() : 0}) > clear_lead * others;
  }

  [[nodiscard]] std::string limiter(CyclesPerTrip bound, const PortBalance& ports) const {
    if (bound.value > 0 && bound.value == ports.bound()) return std::string(busiest_units(ports));
    if (bound != time_.recurrence || critical_.empty())
      return time_.calls > time_.issue ? "function calls" : "the issue width";
    const auto& slowest = ops_[std::ranges::max(critical_, {}, [&](int op) { return ops_[op].latency; })];
    if (slowest.call_cycles > 0) return "a chain of dependent calls";
    if (slowest.forwarded_from.store >= 0) return "a dependency chain through memory";
    return fmt::format("a chain of dependent {}", chain_of(slowest.type));
  }

  [[nodiscard]] std::string_view busiest_units(const PortBalance& ports) const {
    const PortSet busiest = ports.busiest();
    if (std::has_single_bit(busiest) &&
        analysis_.core.port_names().at(std::countr_zero(busiest)) == "microcode")
      return "microcode";
    std::map<std::string_view, double> cycles;
    for (const auto& op : ops_) {
      for (const auto& demand : op.demands)
        cycles[units_of(op.type)] +=
            (demand.on & ~busiest) == 0 ? time_.block_shares[op.block] * demand.cycles : 0;
    }
    return std::ranges::max_element(cycles, {}, [](const auto& each) { return each.second; })->first;
  }

  void list_pressure(const PortBalance& ports) {
    const auto& names = analysis_.core.port_names();
    for (int port = 0; port < int(names.size()); ++port) {
      if (ports.busy(port) < balance_tolerance) continue;
      PortPressure pressure{names[port], {ports.busy(port)}, std::vector<double>(loop_.instructions.size())};
      for (const auto& op : ops_) {
        for (const auto& demand : op.demands) {
          if ((demand.on >> port & 1) != 0)
            pressure.by_instruction[op.instruction] +=
                time_.block_shares[op.block] * demand.cycles * ports.share(demand.on, port);
        }
      }
      time_.ports.push_back(std::move(pressure));
    }
  }

  Analysis& analysis_;
  const PortModel& model_;
  const MachineLoop& loop_;
  const LoopCode& code_;
  const CoreOptions& options_;
  bool overhead_only_;
  std::shared_ptr<TranslatedLoop> translated_;
  const Branching& branching_ = translated_->branching;
  std::vector<MicroOp>& ops_ = translated_->ops;
  std::vector<std::vector<int>>& ops_of_block_ = translated_->ops_of_block;
  std::vector<Cycles> decided_after_;  // By block: from the start of a trip until its branch can be decided.
  std::vector<std::string> unpriced_;
  std::vector<int> critical_;
  double waiting_ = 0;

  CoreTime time_;
};

}  // namespace

CoreTime core_time(const MachineCode& code, int loop, const PortModel& model, const CoreOptions& options) {
  const auto& target = code.decoded->listing.target;
  Analysis analysis{code, Core(target, model, options.slow_operands)};
  auto time = LoopTimer(analysis, loop, options).run();
  if (const auto lender = analysis.core.borrowed_from(); !lender.empty()) {
    time.diagnostics.push_back(says::borrowed_schedule({}, target.cpu, lender));
  }
  return time;
}

}  // namespace cyclecast
