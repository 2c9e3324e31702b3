#include "engine/cache/replay.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/cache/diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

constexpr std::uint64_t first_line = 1ULL << (LruCaches::line_bits - 2);  // Far from 0, and from overflow.

// SplitMix64's finaliser.
std::uint64_t scrambled(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

double fraction_of(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

}  // namespace

Replay::Replay(const Nests& program, const Hierarchy& hierarchy)
    : caches(hierarchy, program.accounts),
      line_(hierarchy.line.value),
      line_shift_(std::countr_zero<std::uint64_t>(line_)),
      links_(hierarchy.caches.size()) {
  if (!std::has_single_bit<std::uint64_t>(line_)) throw Unsupported(says::odd_line_size({}));
  CacheProbe place;
  add_stage(program.body, nullptr, place, true);
}

int Replay::add_stage(const std::vector<Statement>& body, const Loop* loop, CacheProbe& place, bool repeats) {
  const int id = stages.size();
  const int depth = std::ssize(place.stages) - 1;
  const bool split_outside =
      std::ranges::any_of(place.stages, [&](int outer) { return outer != id && stages[outer].splits; });
  stages.push_back({.loop = loop,
                    .depth = depth,
                    .first_probe = static_cast<int>(probes.size()),
                    .repeats = repeats,
                    .splits = loop != nullptr && loop->parallel && !split_outside,
                    .leap = line_});
  for (const auto& statement : body) {
    if (const auto* inner = std::get_if<Loop>(&statement)) {
      CacheProbe inside = place;
      inside.stages.push_back(stages.size());
      inside.governing |= inner->trips.counters();
      const int index =
          add_stage(inner->body, inner, inside, repeats && !moves_anything(inner->body, depth + 1));
      stages[id].steps.push_back({true, index});
      stages[id].innermost = false;
    } else {
      stages[id].steps.push_back({false, static_cast<int>(probes.size())});
      add_probe(std::get<Access>(statement), place);
    }
  }
  stages[id].end_probe = probes.size();
  return id;
}

void Replay::add_probe(const Access& access, CacheProbe place) {
  place.access = &access;
  place.fetched.resize(links_);
  std::vector<const Loop*> loops;
  for (const int index : place.stages) {
    Stage& stage = stages[index];
    loops.push_back(stage.loop);
    const std::int64_t stride = std::abs(access.strides[stage.depth]);
    const bool draws = access.scatter && access.scatter->depth == stage.depth;
    stage.reshapes |= (place.governing >> stage.depth & 1) != 0;
    if (stride > 0) stage.period = std::max(stage.period, line_ / stride);
    if (stride > 0) stage.leap = std::clamp<std::int64_t>(line_ / stride, 1, stage.leap);
    if (draws || access.share < 1) stage.leap = 1;
    if (stage.splits) place.others_read = stride == 0 && !access.stores && caches.cores() > 1;
  }
  if (access.scatter) place.sweep_depth = sweep_depth(access, loops);
  probes.push_back(std::move(place));
}

// Arrays start at lines chosen by chance, so only their own strides make them collide.
std::uint64_t Replay::address_of(const CacheProbe& probe) const {
  const Access& access = *probe.access;
  std::uint64_t address =
      (((scrambled(access.array) >> (66 - LruCaches::line_bits)) | first_line) << line_shift_) +
      access.offset;
  for (std::size_t depth = 0; depth < probe.stages.size(); ++depth) {
    address += static_cast<std::uint64_t>(access.strides[depth]) * counters[depth];
  }
  return access.scatter ? address + drawn_offset(probe) : address;
}

// A function of the counters, as an index array is: every sweep draws the same addresses.
std::uint64_t Replay::drawn_offset(const CacheProbe& probe) const {
  const Access& access = *probe.access;
  const Scatter& scatter = *access.scatter;
  std::uint64_t bits = scrambled((static_cast<std::uint64_t>(access.array) << 32) + scatter.draw);
  double progress = 0;
  for (int depth = scatter.depth; depth >= probe.sweep_depth; --depth) {
    bits = scrambled(bits + counters[depth]);
    progress = (counters[depth] + progress) / trips[depth];
  }
  double element = access.bytes;
  for (std::size_t depth = scatter.depth + 1; depth < probe.stages.size(); ++depth) {
    element = std::max(element, std::abs(1.0 * access.strides[depth] * trips[depth]));
  }
  const double place = fraction_of(bits) < scatter.locality ? progress : fraction_of(scrambled(bits));
  return static_cast<std::uint64_t>(place * scatter.span.value / element) *
         static_cast<std::uint64_t>(element);
}

void Replay::touch_lines(CacheProbe& probe, std::uint64_t first, std::uint64_t last) {
  const Access& access = *probe.access;
  if (access.non_temporal) return;
  for (std::uint64_t line = first >> line_shift_; line <= last >> line_shift_; ++line) {
    ++work;
    fills +=
        caches.touch(core, line, {access.account, access.stores, probe.others_read, probe.fetched}) ? 1 : 0;
  }
}

void Replay::touch_here(CacheProbe& probe) {
  if (!chance(probe.access->share)) return;
  const std::uint64_t address = address_of(probe);
  touch_lines(probe, address, address + probe.access->bytes - 1);
}

void Replay::touch_once(CacheProbe& probe) {
  probe.executions += caches.weight * probe.access->share;
  touch_here(probe);
}

// An access that moves within a line touches it once, as a vector instruction would.
void Replay::advance(Cursor& cursor, std::int64_t counter) {
  if (cursor.irregular) return touch_here(*cursor.probe);
  const std::uint64_t address = cursor.address + (cursor.stride * counter);
  const std::uint64_t first = address >> line_shift_;
  const std::uint64_t last = (address + cursor.probe->access->bytes - 1) >> line_shift_;
  if (first == cursor.first_line && last == cursor.last_line && cursor.stride != 0) return;
  cursor.first_line = first;
  cursor.last_line = last;
  touch_lines(*cursor.probe, first << line_shift_, last << line_shift_);
}

void Replay::run_innermost(const Stage& stage, std::int64_t first, std::int64_t end) {
  if (first >= end) return;
  cursors_.clear();
  counters[stage.depth] = 0;
  for (int index = stage.first_probe; index < stage.end_probe; ++index) {
    CacheProbe& probe = probes[index];
    const Access& access = *probe.access;
    probe.executions += caches.weight * access.share * (end - first);
    const bool irregular = access.share < 1 || (access.scatter && access.scatter->depth == stage.depth);
    cursors_.push_back({&probe, address_of(probe), static_cast<std::uint64_t>(access.strides[stage.depth]), 1,
                        0, irregular});
  }
  for (std::int64_t counter = first;; counter = std::min(counter + stage.leap, end - 1)) {
    counters[stage.depth] = counter;
    ++work;
    for (Cursor& cursor : cursors_) advance(cursor, counter);
    if (counter == end - 1) return;
  }
}

void Replay::skim(CacheProbe& probe, int depth, double limit) {
  if (depth == probe.stages.size()) return touch_here(probe);
  const Access& access = *probe.access;
  const std::int64_t count = trips[depth] = stages[probe.stages[depth]].loop->trips.at(counters);
  const std::int64_t stride = std::abs(access.strides[depth]);
  const bool governs = (probe.governing >> depth & 1) != 0;
  std::int64_t leap = stride == 0 ? count : std::max<std::int64_t>(1, line_ / stride);
  if (access.scatter && depth >= probe.sweep_depth && depth <= access.scatter->depth) leap = 1;
  const std::int64_t first = leap == count && stride == 0 && !governs ? count - 1 : 0;
  if (depth + 1 == probe.stages.size() && !access.scatter && access.share >= 1 && stride <= line_ &&
      count > 0) {
    counters[depth] = access.strides[depth] < 0 ? count - 1 : 0;
    const std::uint64_t lowest = address_of(probe);
    const double bytes = std::min(1.0 * stride * (count - 1), std::max(0.0, limit - work) * line_);
    return touch_lines(probe, lowest, lowest + static_cast<std::uint64_t>(bytes) + access.bytes - 1);
  }
  for (std::int64_t counter = first; count > 0 && work < limit;
       counter = std::min(counter + leap, count - 1)) {
    counters[depth] = counter;
    skim(probe, depth + 1, limit);
    if (counter == count - 1) return;
  }
}

}  // namespace cyclecast
