#include "engine/predict/lifting/sightings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/counting/watcher.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/entry.hpp"
#include "engine/predict/lifting/binary_guide.hpp"

namespace cyclecast {
namespace {

using control::region_bytes;
using control::Value;

constexpr int copied_word = 8;

class Sighter final : public control::Watcher {
 public:
  Sighter(const BinaryFunction& function, const MachineCode& code, const SizeValues& sizes)
      : function_(function),
        skeleton_(function.emitted.skeleton),
        code_(code),
        sizes_(sizes),
        seen_{.arrays = function.signature.arrays},
        row_ends_(function.arrays.size()) {}

  void calls(int frame, bool as_team) override {
    seen_.loop_round.try_emplace(frame, open_.back().loop);
    const auto team = seen_.teams.find(skeleton_.frames[frame].caller);
    if (as_team || team != seen_.teams.end())
      seen_.teams.try_emplace(frame, team == seen_.teams.end() ? frame : team->second);
  }

  void enters(int frame, int loop, double times) override {
    const int number = skeleton_.frames[frame].first_loop + loop;
    in_retry_ = function_.loops[number].is_retry;
    if (!in_retry_)
      open(number,
           {.frame = frame,
            .listed = function_.loops[number].listed,
            .position = function_.loops[number].position},
           times);
  }

  void begins(std::uint64_t trip, double times) override {
    if (in_retry_) return;
    if (depth() <= max_nest_depth) counters_[depth() - 1] = std::int64_t(trip);
    open_.back().ended.clear();

    seen_.loops[open_.back().loop].trips += times;
  }

  void leaves(std::uint64_t trips) override {
    if (std::exchange(in_retry_, false)) return;
    if (depth() <= max_nest_depth) counters_[depth() - 1] = 0;
    const Open left = std::move(open_.back());
    open_.pop_back();
    seen_.loops[left.loop].lengths.add(counters_, std::int64_t(trips));
    for (const auto& [access, stream] : left.streams) open_.back().ended.push_back(stream);
  }

  void touches(int frame, int watch, const control::Touch& touch) override {
    const auto [entry, is_new] = numbers_.try_emplace({frame, watch}, int(seen_.accesses.size()));
    if (is_new) {
      const control::Function& function = skeleton_.function_of(frame);
      const control::Watch& own = function.watches[watch];
      const Instruction& instruction =
          code_.loops[function.loops[function.blocks[own.block].loop].machine_loop]
              .instructions[own.instruction];
      seen_.accesses.push_back(
          {open_.back().loop, order_++, skeleton_.frames[frame].first_block + own.block, *instruction.memory,
           instruction.vector_bytes > 0 || instruction.memory->bytes > copied_word, own.chained});
    }
    note(entry->second, touch);
  }

  void copies(int frame, int site, Value to, Value from, Value bytes) override {
    const int call = skeleton_.frames[frame].first_call + site, listed = function_.listed_calls[call];
    if (listed < 0) return;
    const control::CallSite& copy = skeleton_.function_of(frame).calls[site];
    open(skeleton_.loops + call,
         {.frame = frame, .copy = &copy, .listed = listed, .position = function_.listed[listed].position}, 0);
    for (const bool stores : {false, true}) {
      if (!stores && copy.service == control::Service::fill) continue;
      const auto [entry, is_new] =
          numbers_.try_emplace({frame, -1 - 2 * site - int(stores)}, int(seen_.accesses.size()));
      const MemoryOperand word{.loads = !stores,
                               .stores = stores,
                               .motion = Motion::constant_step,
                               .step = copied_word,
                               .stream = int(stores),
                               .bytes = copied_word};
      if (is_new) seen_.accesses.push_back({open_.back().loop, order_++, -1, word});
      note(entry->second, {stores ? to : from});
    }
    open_.back().streams.clear();
    leaves(bytes.is_known() && bytes.bits < region_bytes ? bytes.bits / copied_word : 0);
  }

  // By the signature's array: the bytes of a row that are touched.
  [[nodiscard]] const std::vector<ByteRange>& row_ends() const { return row_ends_; }
  [[nodiscard]] Sightings&& result() { return std::move(seen_); }

 private:
  struct Stream {
    int loop = 0;
    bool stores = false;
    std::uint64_t last = 0;
    std::int64_t step = 0, trip = 0;
  };

  struct Open {
    int loop = -1;
    std::map<int, Stream> streams;  // By access.
    std::vector<Stream> ended;      // Of the inner loops, in this trip.
  };

  struct Place {
    int array = 0;
    std::int64_t offset = 0;
  };

  [[nodiscard]] int depth() const { return int(open_.size()) - 1; }

  void open(int number, SeenLoop loop, double times) {
    loop.parent = open_.back().loop;
    loop.depth = depth();
    loop.order = order_++;
    seen_.loops.try_emplace(number, std::move(loop)).first->second.entries += times;
    open_.push_back({number});
    seen_.too_deep |= depth() >= max_nest_depth;
  }

  int own_array(std::uint64_t region, const std::string& name) {
    const auto [entry, is_new] = own_arrays_.try_emplace(region, int(seen_.arrays.size()));
    if (is_new) seen_.arrays.push_back({name});
    return entry->second;
  }

  std::optional<Place> place_of(Value address) {
    if (!address.is_known()) return std::nullopt;
    for (int array = 0; array < std::ssize(function_.arrays); ++array) {
      const BinaryArray& global = function_.arrays[array];
      if (address.bits - global.address < global.bytes)
        return Place{array, std::int64_t(address.bits - global.address)};
    }
    const std::uint64_t start = (address.bits + region_bytes / 2) / region_bytes * region_bytes;
    const auto offset = std::int64_t(address.bits - start);
    if (const std::uint64_t array = (start - control::first_array) / region_bytes;
        array < function_.arrays.size())
      return Place{int(array), offset};
    if (start == control::stack_start) return Place{own_array(start, "stack"), offset};
    if ((start - control::first_allocation) / region_bytes < std::uint64_t(skeleton_.calls))
      return Place{own_array(start, fmt::format("allocation {}", own_arrays_.size() + 1)), offset};
    return std::nullopt;
  }

  void note(int number, const control::Touch& touch) {
    SeenAccess& access = seen_.accesses[number];
    if (!touch.address.is_known() || access.operand.gathers) {
      ++access.unknown;
      for (const Value part : {touch.base, touch.rest}) {
        if (const auto place = access.array < 0 ? place_of(part) : std::nullopt) access.array = place->array;
      }
      return;
    }
    const auto place = place_of(touch.address);
    if (!place) return;
    if (access.known++ == 0) access.array = place->array;
    // Where two arrays change places from trip to trip, each access keeps its first.
    if (place->array == access.array) access.offsets.add(counters_, place->offset);
    note_row(*place, access.operand.bytes);
    follow_stream(number, touch.address.bits);
  }

  void note_row(const Place& place, int bytes) {
    if (place.array >= std::ssize(row_ends_) || function_.arrays[place.array].row_size.empty()) return;
    const std::int64_t distance = sizes_.at(function_.arrays[place.array].row_size), halo = distance / 16;
    const std::int64_t column = ((place.offset + halo) % distance + distance) % distance - halo;
    ByteRange& row = row_ends_[place.array];
    row = {std::min(row.first, column), std::max(row.end, column + bytes)};
  }

  void follow_stream(int number, std::uint64_t address) {
    SeenAccess& access = seen_.accesses[number];
    const std::int64_t trip = depth() > 0 && depth() <= max_nest_depth ? counters_[depth() - 1] : 0;
    const auto look_back = [&](const std::vector<Stream>& ended) {
      for (const Stream& stream : ended) {
        const double trips =
            double(std::int64_t(address - stream.last)) / double(stream.step == 0 ? 1 : stream.step);
        if (!access.continues && stream.step != 0 && stream.stores == access.operand.stores && trips > 0 &&
            trips <= 2)
          access.continues = stream.loop;
      }
    };
    look_back(open_.back().ended);
    if (depth() == 0) return;
    const auto [entry, is_first] = open_.back().streams.try_emplace(
        number, open_.back().loop, access.operand.stores, address, access.operand.step, trip);
    if (is_first) return look_back(open_[depth() - 1].ended);
    Stream& stream = entry->second;
    if (trip <= stream.trip) return;
    stream.step = std::int64_t(address - stream.last) / (trip - stream.trip);
    stream.last = address;
    stream.trip = trip;
  }

  const BinaryFunction& function_;
  const control::Skeleton& skeleton_;
  const MachineCode& code_;
  const SizeValues& sizes_;
  Sightings seen_;
  std::vector<Open> open_{1};
  Counters counters_{};
  int order_ = 0;
  bool in_retry_ = false;
  std::map<std::pair<int, int>, int> numbers_;  // By frame and watch.
  std::map<std::uint64_t, int> own_arrays_;
  std::vector<ByteRange> row_ends_;
};

Sightings sight_once(const BinaryFunction& function, const MachineCode& code, const BoundKernel& bound,
                     const std::vector<bool>& on_data, std::vector<ByteRange>& rows, double effort) {
  const control::Skeleton& skeleton = function.emitted.skeleton;
  std::vector<int> arrays(function.arrays.size());
  std::iota(arrays.begin(), arrays.end(), 0);
  control::Entry entry = entry_of(bound, skeleton, {arrays, function.emitted.readings});
  for (control::Table& table : entry.tables) {
    const auto global = std::ranges::find(function.arrays, table.address, &BinaryArray::address);
    if (global != function.arrays.end()) table.bytes = global->bytes;
  }
  Sighter sighter(function, code, bound.sizes);
  entry.watcher = &sighter;
  entry.effort = effort;
  BinaryGuide guide(function, code, bound, on_data);
  control::BlockCounts counts = count_blocks(skeleton, entry, guide);
  rows = sighter.row_ends();
  Sightings seen = sighter.result();
  seen.counts = std::move(counts);
  seen.guessed = guide.guessed();
  seen.diagnostics = guide.diagnostics();
  return seen;
}

}  // namespace

Sightings sight(const BinaryFunction& function, const MachineCode& code, const BoundKernel& given,
                double effort) {
  BoundKernel bound = given;
  Diagnostics lengths;
  for (const RowLength& row : function.row_lengths) {
    const Position& place = function.loops[row.loop].position;
    const auto mean = choice_at(bound.data.trips, place);
    if (!mean) continue;
    bound.sizes[row.size] = std::max<std::int64_t>(1, std::llround(*mean));
    lengths.push_back(says::mean_trips(place, place.line, double(bound.sizes[row.size])));
  }
  // Rows are first put far apart, to see how long they are. Rows of rows must still fit a region.
  const auto& arrays = function.signature.arrays;
  const bool has_rows_of_rows = std::ranges::any_of(arrays, [&](const Array& each) {
    return each.row_table >= 0 && arrays[each.row_table].row_table >= 0;
  });
  for (const BinaryArray& array : function.arrays) {
    if (!array.row_size.empty()) bound.sizes[array.row_size] = has_rows_of_rows ? 1 << 17 : 1 << 24;
  }
  std::vector<ByteRange> rows;
  Sightings seen = sight_once(function, code, bound, {}, rows, effort);
  // The first count also shows how many tests of data a trip makes.
  const bool has_rows = std::ranges::any_of(rows, [](const ByteRange& row) { return row.end > 0; });
  if (has_rows || (!bound.data.trips.empty() && !seen.counts.gave_up)) {
    for (std::size_t array = 0; array < rows.size(); ++array) {
      if (rows[array].end > 0)
        bound.sizes[function.arrays[array].row_size] =
            (rows[array].end - rows[array].first + copied_word - 1) / copied_word * copied_word;
    }
    seen = sight_once(function, code, bound, seen.counts.on_data, rows, effort);
  }
  add_once(seen.diagnostics, lengths);
  return seen;
}

}  // namespace cyclecast
