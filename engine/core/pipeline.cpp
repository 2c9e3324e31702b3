#include "engine/core/pipeline.hpp"

#include <llvm/MCA/HardwareUnits/LSUnit.h>
#include <llvm/MCA/HardwareUnits/Scheduler.h>
#include <llvm/MCA/Pipeline.h>
#include <llvm/MCA/Stages/ExecuteStage.h>
#include <llvm/MCA/Support.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <deque>
#include <map>

#include "engine/core/diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

namespace mca = llvm::mca;

// The ports and groups that a loop uses, as a scheduling model.
class LoopResources {
 public:
  explicit LoopResources(const std::vector<MicroOp>& ops) {
    for (const auto& op : ops) {
      for (const auto& demand : op.demands) {
        for (PortSet rest = demand.on; rest != 0; rest &= rest - 1) add(rest & (0 - rest));
      }
    }
    for (const auto& op : ops) {
      for (const auto& demand : op.demands) add(demand.on);
    }
    model_.ProcResourceTable = resources_.data();
    model_.NumProcResourceKinds = unsigned(resources_.size());
    model_.SchedClassTable = &no_class_;
    masks_.resize(resources_.size());
    if (fits()) mca::computeProcResourceMasks(model_, masks_);
  }

  [[nodiscard]] bool fits() const { return resources_.size() <= 64; }  // MCA gives each a bit of a mask.
  [[nodiscard]] const llvm::MCSchedModel& model() const { return model_; }

  void use(PortSet on, unsigned cycles, mca::InstrDesc& description) const {
    const std::uint64_t mask = masks_[numbers_.at(on)];
    description.Resources.emplace_back(mask, mca::ResourceUsage(mca::CycleSegment(0, cycles)));
    (std::has_single_bit(on) ? description.UsedProcResUnits : description.UsedProcResGroups) |=
        std::bit_floor(mask);
  }

 private:
  void add(PortSet on) {
    if (!numbers_.try_emplace(on, unsigned(resources_.size())).second) return;
    auto& members = members_.emplace_back();
    for (PortSet rest = on; rest != 0; rest &= rest - 1) members.push_back(numbers_.at(rest & (0 - rest)));
    resources_.push_back(
        {"", unsigned(members.size()), 0, -1, members.size() > 1 ? members.data() : nullptr});
  }

  std::vector<llvm::MCProcResourceDesc> resources_{{"", 0, 0, 0, nullptr}};
  std::deque<std::vector<unsigned>> members_;
  std::map<PortSet, unsigned> numbers_;
  std::vector<std::uint64_t> masks_;
  llvm::MCSchedClassDesc no_class_{};
  llvm::MCSchedModel model_ = llvm::MCSchedModel::Default;
};

struct OldestFirst : mca::SchedulerStrategy {
  [[nodiscard]] bool compare(const mca::InstRef& a, const mca::InstRef& b) const override {
    return a.getSourceIndex() < b.getSourceIndex();
  }
};

// The mean time of a trip once the window has filled, taken until it stops changing.
class SteadyState {
 public:
  SteadyState(int window, int period) : window_(window), period_(period) {}

  void retire(double slots) { slots_ += slots; }
  void end_trip(std::int64_t cycle) {
    ++trips_;
    if (slots_ < window_ || trips_ % period_ != 0 || settled_) return;
    slots_ = 0;
    if (++stretches_ <= warm_up) {
      first_cycle_ = cycle;
      first_trip_ = trips_;
      return;
    }
    const double before = std::exchange(mean_, double(cycle - first_cycle_) / (trips_ - first_trip_));
    settled_ = std::abs(mean_ - before) < tolerance * mean_ || stretches_ == warm_up + most_stretches;
  }

  [[nodiscard]] bool is_settled() const { return settled_; }
  [[nodiscard]] double mean() const { return mean_; }

 private:
  static constexpr int warm_up = 2, most_stretches = 8;  // A stretch is whole trips that fill the window.
  static constexpr double tolerance = 0.005;             // Well below the error of the model.

  int window_, period_;
  double slots_ = 0, mean_ = 0;
  int trips_ = 0, first_trip_ = 0, stretches_ = 0;
  std::int64_t first_cycle_ = 0;
  bool settled_ = false;
};

// MCA counts whole cycles, so fractions are carried over to the next instance.
unsigned whole_cycles(double cycles, int instance) {
  return unsigned(std::floor(cycles * (instance + 1) + 0.5) - std::floor(cycles * instance + 0.5));
}

// Issues micro-operations in order, renames their registers, and retires them in order.
class OrderedStage : public mca::Stage, public mca::HWEventListener {
 public:
  OrderedStage(const std::vector<MicroOp>& ops, const PortModel& model, const LoopResources& resources,
               const std::function<std::vector<int>()>& next_trip, SteadyState& steady)
      : ops_(ops),
        model_(model),
        resources_(resources),
        next_trip_(next_trip),
        steady_(steady),
        instances_(ops.size()) {
    writers_.fill(-1);
  }

  [[nodiscard]] bool hasWorkToComplete() const override { return !steady_.is_settled(); }
  [[nodiscard]] bool isAvailable(const mca::InstRef& /*unused*/) const override { return false; }
  llvm::Error execute(mca::InstRef& /*unused*/) override { return llvm::Error::success(); }

  llvm::Error cycleEnd() override {
    ++cycle_;
    retire();
    credit_ = std::min(credit_, 0.0) + model_.issue_width;
    while (!queue_.empty() && fits(waiting_, queue_.front()->entries, model_.scheduler)) {
      queued_ -= queue_.front()->entries;
      schedule(*queue_.front());
      queue_.pop_front();
    }
    while (issue_next()) {
    }
    return llvm::Error::success();
  }

  using HWEventListener::onEvent;
  void onEvent(const mca::HWInstructionEvent& event) override {
    if (event.Type == mca::HWInstructionEvent::Issued)
      waiting_ -= in_flight(event.IR.getSourceIndex())->entries;
  }

 private:
  struct InFlight {
    const MicroOp* op = nullptr;
    int number = 0;
    double slots = 0;
    int entries = 0, registers = 0;
    bool ends_trip = false;
    mca::InstrDesc description{};
    std::optional<mca::Instruction> instruction;  // None if renaming does all the work.
  };

  // Even an operation without a slot takes these, so that a trip fills the window and a cycle ends.
  static constexpr double least_room = 0.1, least_credit = 1e-3;

  static bool fits(double used, double more, int capacity) {
    return used < 1e-9 || more == 0 || used + more <= capacity;
  }

  InFlight* in_flight(int number) { return number < retired_ ? nullptr : &window_[number - retired_]; }

  void retire() {
    for (; !window_.empty() && (!window_.front().instruction || window_.front().instruction->isExecuted());
         window_.pop_front()) {
      const auto& oldest = window_.front();
      ++retired_;
      slots_ -= oldest.slots;
      registers_ -= oldest.registers;
      steady_.retire(std::max(oldest.slots, least_room));
      if (oldest.ends_trip) steady_.end_trip(cycle_);
    }
  }

  bool issue_next() {
    if (place_ == trip_.size()) {
      trip_ = next_trip_();
      place_ = 0;
      ++trips_;
    }
    const auto& op = ops_[trip_[place_]];
    const bool renamed_away = op.demands.empty() && op.latency == 0 && op.inputs.size() <= 1;
    const Occupancy in_call = occupancy_of_call(op, model_);
    const double slots = op.slots + in_call.window;
    const int entries = renamed_away ? 0 : int(op.is_vector) + int(in_call.scheduler);
    // A memory operand of arithmetic takes no register of its own: on Zen 4 as many such instructions are in
    // flight as ones with registers alone.
    const bool is_operand = std::ranges::count(op.outputs, reg::loaded) > 0;
    const bool makes_vector = op.loads() ? op.type.precision != Precision::integer && !is_operand
                                         : std::ranges::any_of(op.outputs, reg::is_vector);
    const int registers = int(makes_vector && !renamed_away);
    const bool direct = entries == 0 || (queue_.empty() && fits(waiting_, entries, model_.scheduler));
    const bool has_room =
        fits(slots_, std::max(slots, least_room), model_.window) &&
        fits(registers_, registers, model_.vector_registers) &&
        (direct || (model_.scheduler_queue > 0 && fits(queued_, entries, model_.scheduler_queue)));
    if (credit_ <= 0 || !has_room) return false;

    auto& entry = window_.emplace_back();
    entry.op = &op;
    entry.number = retired_ + int(window_.size()) - 1;
    entry.slots = slots;
    entry.entries = entries;
    entry.registers = registers;
    entry.ends_trip = place_ + 1 == trip_.size();
    credit_ -= std::max(op.slots, least_credit) + op.call_cycles * model_.issue_width;
    slots_ += slots;
    registers_ += registers;

    const int index = trip_[place_++];
    if (!renamed_away) build(entry, int(instances_[index].size()));
    const int result = !renamed_away       ? entry.number
                       : op.inputs.empty() ? -1
                                           : writers_[op.inputs.front().from];
    for (const Register output : op.outputs) writers_[output] = result;
    instances_[index].emplace_back(trips_, result);
    if (!renamed_away) direct ? schedule(entry) : enqueue(entry);
    return true;
  }

  void enqueue(InFlight& entry) {
    queued_ += entry.entries;
    queue_.push_back(&entry);
  }

  void build(InFlight& entry, int instance) {
    auto& description = entry.description;
    description.MaxLatency = std::max(1U, whole_cycles(entry.op->latency, instance));
    description.Writes.push_back({.Latency = description.MaxLatency});
    description.Reads.push_back({});
    // MCA cannot give one instruction two ports from overlapping groups. Those are the bounds' concern.
    PortSet taken = 0;
    for (const auto& demand : entry.op->demands) {
      const unsigned cycles = whole_cycles(demand.cycles, instance);
      if (cycles > 0 && (demand.on & taken) == 0) resources_.use(demand.on, cycles, description);
      taken |= demand.on;
    }
    auto& instruction = entry.instruction.emplace(description, 0);
    instruction.setMayLoad(false);
    instruction.setMayStore(false);
    instruction.getDefs().emplace_back(description.Writes.front(), 0);
    instruction.getUses().reserve(entry.op->inputs.size() + 1);
    for (const auto& input : entry.op->inputs) depend(entry, writers_[input.from], input);

    const auto [store, trips] = entry.op->forwarded_from;
    if (store < 0) return;
    const auto& stores = instances_[store];
    const auto source =
        std::ranges::lower_bound(stores, trips_ - trips, {}, [](const auto& each) { return each.first; });
    if (source != stores.end() && source->first == trips_ - trips) depend(entry, source->second, {});
  }

  void depend(InFlight& entry, int number, const MicroOpInput& input) {
    auto* producer = in_flight(number);
    if (producer == nullptr || producer->instruction->isExecuted()) return;
    const double early =
        producer->op->latency < 1 ? 1 : producer->op->latency - producer->op->delay_to(input);
    auto& read = entry.instruction->getUses().emplace_back(entry.description.Reads.front(), 0);
    // A queued operation does not count cycles, so it learns of its producers only when it is scheduled.
    producers_.emplace(entry.number, Producer{number, int(std::lround(early)), &read});
  }

  void schedule(InFlight& entry) {
    const auto [first, last] = producers_.equal_range(entry.number);
    for (auto each = first; each != last; ++each) {
      const auto& [number, early, read] = each->second;
      auto* producer = in_flight(number);
      if (producer == nullptr || producer->instruction->isExecuted()) continue;
      read->setDependentWrites(1);
      producer->instruction->getDefs().front().addUser(number, read, early);
    }
    producers_.erase(first, last);
    waiting_ += entry.entries;
    entry.instruction->dispatch(0);
    mca::InstRef reference(entry.number, &*entry.instruction);
    llvm::cantFail(moveToTheNextStage(reference));
  }

  struct Producer {
    int number = 0, early = 0;
    mca::ReadState* read = nullptr;
  };

  const std::vector<MicroOp>& ops_;
  const PortModel& model_;
  const LoopResources& resources_;
  const std::function<std::vector<int>()>& next_trip_;
  SteadyState& steady_;

  std::vector<int> trip_;
  std::size_t place_ = 0;
  std::deque<InFlight> window_;
  std::deque<InFlight*> queue_;
  std::multimap<int, Producer> producers_;
  std::array<int, reg::count> writers_{};
  std::vector<std::vector<std::pair<int, int>>> instances_;  // By micro-operation: trip and number.
  std::int64_t cycle_ = 0;
  double credit_ = 0, slots_ = 0;
  int trips_ = 0, retired_ = 0, waiting_ = 0, queued_ = 0, registers_ = 0;
};

// The execute stage needs a successor. Retiring is the ordered stage's job.
struct FinalStage : mca::Stage {
  [[nodiscard]] bool hasWorkToComplete() const override { return false; }
  llvm::Error execute(mca::InstRef& /*unused*/) override { return llvm::Error::success(); }
};

}  // namespace

// A library function runs about two instructions in a cycle, and one of them is a vector operation. But as
// many calls fit as their measured latency and throughput show to overlap, with the next one coming in.
Occupancy occupancy_of_call(const MicroOp& op, const PortModel& model) {
  if (op.call_cycles <= 0) return {};
  const double overlapping = std::max(1.0, op.latency / op.call_cycles);
  return {std::min(2 * op.call_cycles, model.window / (overlapping + 1)),
          std::min(op.call_cycles, model.scheduler / overlapping)};
}

std::optional<CyclesPerTrip> steady_state(const std::vector<MicroOp>& ops, const PortModel& model,
                                          const std::function<std::vector<int>()>& next_trip, int period) {
  const LoopResources resources(ops);
  if (!resources.fits()) return std::nullopt;
  mca::LSUnit unused_queues(resources.model());
  mca::Scheduler scheduler(resources.model(), unused_queues, std::make_unique<OldestFirst>());
  SteadyState steady(model.window, period);

  auto ordered = std::make_unique<OrderedStage>(ops, model, resources, next_trip, steady);
  auto* listener = ordered.get();
  mca::Pipeline pipeline;
  pipeline.appendStage(std::move(ordered));
  pipeline.appendStage(std::make_unique<mca::ExecuteStage>(scheduler));
  pipeline.appendStage(std::make_unique<FinalStage>());
  pipeline.addEventListener(listener);
  if (auto cycles = pipeline.run(); !cycles)
    throw Unsupported(says::pipeline_failed({}, llvm::toString(cycles.takeError())));
  return CyclesPerTrip{steady.mean()};
}

}  // namespace cyclecast
