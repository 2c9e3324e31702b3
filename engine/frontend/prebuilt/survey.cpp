#include "engine/frontend/prebuilt/survey.hpp"

#include <algorithm>
#include <numeric>

#include "engine/counting/block_counts.hpp"
#include "engine/counting/watcher.hpp"

namespace cyclecast {
namespace {

using control::Value;

constexpr std::uint64_t longest_short_copy = 512;
constexpr double effort_of_survey = 0.002;  // Past this, a loop gets one trip.

void mix(std::uint64_t& digest, std::uint64_t value) {
  digest = (digest ^ value ^ digest >> 29) * 0x9e3779b97f4a7c15 + 1;
}

class EvenOdds final : public control::Guide {
 public:
  explicit EvenOdds(const control::Skeleton& skeleton) : skeleton_(skeleton) {}

  std::vector<double> shares(int frame, int block) override {
    const std::size_t edges = skeleton_.function_of(frame).blocks[block].edges.size();
    std::vector shares(edges, 1 / double(edges));
    return shares;
  }
  std::optional<double> tests_until_exit(int /*frame*/, int /*loop*/) override { return std::nullopt; }

 private:
  const control::Skeleton& skeleton_;
};

class Surveyor final : public control::Watcher {
 public:
  Surveyor(const control::Skeleton& skeleton, const MachineCode& code, const ElfFile& file)
      : skeleton_(skeleton), code_(code), file_(file) {}

  void touches(int frame, int watch, const control::Touch& touch) override {
    const control::Function& function = skeleton_.function_of(frame);
    const control::Watch& own = function.watches[watch];
    const MemoryOperand& operand = *code_.loops[function.loops[function.blocks[own.block].loop].machine_loop]
                                        .instructions[own.instruction]
                                        .memory;
    const int element = operand.element_bytes > 0 ? operand.element_bytes : operand.bytes;
    if (!touch.address.is_known()) {
      reach(touch.base, true, element);
      return reach(touch.rest, true, element);
    }
    mix(survey_.digest, touch.address.bits);
    const Value first = first_touches_.try_emplace({frame, watch}, touch.address).first->second;
    const bool moved = first != touch.address && holder_of(first) == holder_of(touch.address);
    reach(touch.address, moved || operand.motion != Motion::fixed, element);
    if (moved) reach(first, true, element);
  }

  void copies(int frame, int site, Value to, Value from, Value bytes) override {
    const bool is_long = !bytes.is_known() || bytes.bits > longest_short_copy;
    if (is_long) survey_.long_copies.insert(skeleton_.frames[frame].first_call + site);
    for (const Value value : {to, from, bytes}) mix(survey_.digest, value.is_known() ? value.bits : 0);
    if (bytes.is_known() && bytes.bits < control::region_bytes / 4) mix(survey_.gaps_digest, bytes.bits);
    for (const Value end : {to, from}) reach(end, is_long, sizeof(double));
  }

  void loads(int frame, int block, const control::Effect& load, Value address, Value found) override {
    if (!address.is_known() || found.is_known()) return;
    Loaded& loaded =
        loaded_.try_emplace({frame, &load, holder_of(address).value_or(0)}, address.bits, load.bits / 8)
            .first->second;
    const auto distance = std::int64_t(address.bits - loaded.first);
    if (holder_of(address)) loaded.step = std::gcd(loaded.step, distance);
    if (load.op == control::Op::look_up)
      loaded.loop = skeleton_.frames[frame].first_loop + skeleton_.function_of(frame).blocks[block].loop;
  }

  void compares(int frame, int block, const control::Comparison& comparison) override {
    const control::Function& function = skeleton_.function_of(frame);
    const control::Block& own = function.blocks[block];
    const auto gap = comparison.gap(own.test);
    if (!gap || own.test == control::Test::unknown) return;
    mix(survey_.digest, *gap);
    if (std::ranges::all_of(own.edges,
                            [&](const control::Edge& edge) { return function.holds(own.loop, edge.to); }))
      return;
    survey_.counted_loops.insert(skeleton_.frames[frame].first_loop + own.loop);
    if (std::uint64_t(*gap) + near < 2 * near) mix(survey_.gaps_digest, *gap);
  }

  Survey finish() && {
    std::map<std::pair<std::uint64_t, int>, std::vector<const Loaded*>> by_array;
    for (const auto& [key, loaded] : loaded_) {
      if (loaded.step != 0) by_array[{std::get<2>(key), loaded.bytes}].push_back(&loaded);
      if (loaded.step == 0 && loaded.loop < 0)
        survey_.missed[loaded.first] = std::max(survey_.missed[loaded.first], loaded.bytes);
    }
    for (const auto& [array, loads] : by_array) add_columns(array.first, array.second, loads);
    return std::move(survey_);
  }

 private:
  static constexpr std::uint64_t near = std::uint64_t{1} << 30;

  struct Loaded {
    std::uint64_t first = 0;
    int bytes = 0;
    std::int64_t step = 0;
    int loop = -1;  // That it moves with.
  };

  [[nodiscard]] std::optional<std::uint64_t> holder_of(Value address) const {
    return address.is_known() ? start_of_holder(address.bits, file_) : std::nullopt;
  }

  void reach(Value address, bool moves, int element_bytes) {
    const auto start = holder_of(address);
    if (!start) return;
    Survey::Reach& reach = survey_.reached[*start];
    const auto offset = std::int64_t(address.bits - *start);

    if (!moves || (reach.lowest_moving && *reach.lowest_moving <= offset)) return;
    reach.lowest_moving = offset;
    reach.element_bytes = element_bytes;
  }

  void add_columns(std::uint64_t array, int bytes, const std::vector<const Loaded*>& loads) {
    std::int64_t slot = 0;
    for (const Loaded* load : loads) slot = std::gcd(slot, load->step);
    const auto members_at = [&](std::int64_t distance) {
      std::map<std::uint64_t, std::set<int>> members;
      for (const Loaded* load : loads)
        members[(std::int64_t(load->first - array) % distance + distance) % distance].insert(load->loop);
      return members;
    };
    // An unrolled loop takes several slots in a trip.
    if (std::ssize(members_at(slot)) * bytes == slot) slot = bytes;
    for (const auto& [member, loops] : members_at(slot))
      survey_.columns.push_back({array, std::uint64_t(slot), member, bytes, loops});
  }

  const control::Skeleton& skeleton_;
  const MachineCode& code_;
  const ElfFile& file_;
  Survey survey_;
  std::map<std::pair<int, int>, Value> first_touches_;
  std::map<std::tuple<int, const control::Effect*, std::uint64_t>, Loaded>
      loaded_;  // By frame, load and array.
};

}  // namespace

std::optional<std::uint64_t> start_of_holder(std::uint64_t address, const ElfFile& file) {
  using namespace control;
  constexpr std::uint64_t most_regions = 4096;
  const std::uint64_t region = (address - first_array + region_bytes / 2) / region_bytes;
  if (region < most_regions) return first_array + region * region_bytes;
  const auto variable = file.variable_at(address);
  return variable ? std::optional(variable->address) : std::nullopt;
}

Survey survey_of(const control::Skeleton& skeleton, const MachineCode& code, const ElfFile& file,
                 control::Entry entry) {
  Surveyor surveyor(skeleton, code, file);
  EvenOdds guide(skeleton);
  entry.watcher = &surveyor;
  entry.effort = effort_of_survey;
  for (const control::Walk walk : {control::Walk::survey_first, control::Walk::survey_last}) {
    entry.walk = walk;
    (void)count_blocks(skeleton, entry, guide);
  }
  return std::move(surveyor).finish();
}

double busiest_count(const control::Skeleton& skeleton, const control::Entry& entry) {
  EvenOdds guide(skeleton);
  return std::ranges::max(count_blocks(skeleton, entry, guide).blocks);
}

}  // namespace cyclecast
