#include "engine/predict/lifting/loop_body.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/predict/diagnostics.hpp"

namespace cyclecast {
namespace {

class BodyReader {
 public:
  BodyReader(Sightings& seen, const BodySetting& setting)
      : seen_(seen),
        setting_(setting),
        loop_(seen.loops.at(setting.loop)),
        element_bytes_(loop_.copy != nullptr ? sizeof(double)
                                             : setting.function.loops[setting.loop].element_bytes) {}

  LoopBody read(std::span<const SeenAccess* const> accesses) {
    std::vector<const SeenAccess*> indexed;
    for (const SeenAccess* access : accesses) {
      if (access->known + access->unknown > 0 && access->operand.bytes > 0 && !add_regular(*access))
        indexed.push_back(access);
    }
    if (setting_.is_innermost) body_.iterations = reroll(body_.groups, loop_.depth, true);
    const auto moves = [&](const ElementGroup& group) { return group.strides[loop_.depth] != 0; };
    if (setting_.is_innermost && loop_.copy == nullptr && std::ranges::none_of(body_.groups, moves))
      body_.iterations = iterations_without_addresses();
    add_indexed(indexed);
    return std::move(body_);
  }

 private:
  [[nodiscard]] int iterations_without_addresses() const {
    constexpr std::int64_t widest_counter_step = 64;
    const control::Skeleton& skeleton = setting_.function.emitted.skeleton;
    const MachineLoop& code =
        setting_.code.loops[skeleton.function_of(loop_.frame)
                                .loops[setting_.loop - skeleton.frames[loop_.frame].first_loop]
                                .machine_loop];
    if (std::ranges::any_of(code.instructions, moves_data))
      return int(setting_.function.loops[setting_.loop].iterations);
    const std::int64_t step = code.counter_steps.size() == 1 ? std::abs(code.counter_steps.front()) : 1;
    return step > 0 && step <= widest_counter_step ? int(step) : 1;
  }

  [[nodiscard]] double share_of(const SeenAccess& access) const {
    const double share = access.block < 0 ? 1 : seen_.counts.blocks[access.block] / setting_.trips;
    return share > 0.99 ? 1 : share;
  }

  int array_of(const SeenAccess& access) {
    if (access.array >= 0) return access.array;
    const auto [entry, is_new] = streams_.try_emplace(access.operand.stream, int(seen_.arrays.size()));
    if (is_new) seen_.arrays.push_back({fmt::format("stream {}", seen_.arrays.size() + 1), Home{}});
    add_once(body_.diagnostics, says::unplaced_streams({}));
    return entry->second;
  }

  // A move of a vector does not tell its elements.
  int element_of(const SeenAccess& access, int array) {
    const int bytes = access.operand.bytes;
    ValueType& known = seen_.arrays[array].element;
    int element = access.is_packed ? access.operand.element_bytes : bytes;
    if (access.is_packed && !access.operand.gathers && known.bytes > 0) element = known.bytes;
    if (element <= 0 || bytes % element != 0) element = bytes % element_bytes_ == 0 ? element_bytes_ : bytes;
    if (known.bytes == 0)
      known = {element == element_bytes_ ? ValueType::Kind::real : ValueType::Kind::integer, element};
    return element;
  }

  [[nodiscard]] bool has_steps(const SeenAccess& access) const {
    return access.operand.motion == Motion::constant_step && !access.operand.gathers;
  }

  bool add_regular(const SeenAccess& access) {
    const bool is_placed = access.known >= access.unknown && !access.offsets.empty();
    // Round an inner loop, an address that is not known changes from row to row.
    if (!is_placed && (!has_steps(access) || loop_.depth > 0)) return false;
    const int array = array_of(access), element = element_of(access, array);
    Line line =
        is_placed
            ? access.offsets.line(
                  access.operand.bytes % element == 0 && access.operand.step % element == 0 ? element : 1)
            : Line{double(access.operand.offset)};
    if (is_placed && access.offsets.share_within(line, 0) < 0.5) {
      if (access.operand.motion == Motion::irregular && access.offsets.share_within(line, 4096) < 0.5)
        return false;
      add_once(body_.diagnostics, says::nonlinear_address({}, seen_.arrays[array].name));
    }
    if (!line.is_seen[loop_.depth] && has_steps(access))
      line.slopes[loop_.depth] = double(access.operand.step);
    ElementGroup group{.array = array, .bytes = element, .share = share_of(access), .order = access.order};
    std::ranges::transform(line.slopes, group.strides.begin(),
                           [](double slope) { return std::llround(slope); });
    group.record_bytes =
        array < std::ssize(setting_.function.arrays) ? setting_.function.arrays[array].record_bytes : 0;
    if (group.record_bytes > 0 && group.strides[loop_.depth] % group.record_bytes != 0)
      group.record_bytes = 0;
    for (int byte = 0; byte < access.operand.bytes; byte += element)
      group.offsets.push_back(std::llround(line.start) + byte);
    // Sizes and coefficients that are loaded again and again are no traffic.
    if (access.operand.loads && (group.strides != Counters{} || access.operand.stores)) join(group);
    group.stores = true;
    group.non_temporal = access.operand.non_temporal;
    if (access.operand.stores) join(group);
    return true;
  }

  void join(const ElementGroup& more) {
    const auto kind = [](const ElementGroup& group) {
      return std::tie(group.array, group.bytes, group.stores, group.non_temporal, group.strides);
    };
    const auto same = std::ranges::find_if(body_.groups, [&](const ElementGroup& group) {
      return kind(group) == kind(more) && std::abs(group.share - more.share) < 0.1 * more.share;
    });
    if (same == body_.groups.end()) return body_.groups.push_back(more);
    same->offsets.insert(same->offsets.end(), more.offsets.begin(), more.offsets.end());
  }

  // Rows that start where data says.
  void add_rows(const std::vector<const SeenAccess*>& stream, int draw) {
    const SeenAccess& first = *stream.front();
    const int array = array_of(first), element = element_of(first, array);
    const std::int64_t step = first.operand.step / body_.iterations;
    const std::int64_t row =
        std::max<std::int64_t>(element, std::abs(first.operand.step) * std::llround(loop_.lengths.median()));
    for (const bool stores : {false, true}) {
      const auto access = std::ranges::find_if(stream, [&](const SeenAccess* each) {
        return stores ? each->operand.stores : each->operand.loads;
      });
      if (access == stream.end()) continue;
      std::vector<Expression> strides(loop_.depth + 1);
      strides.back() = step;
      body_.indexed.emplace_back(SourceAccess{.array = array,
                                              .address = Expression::counter(loop_.depth) * step,
                                              .strides = strides,
                                              .index = Index{row, loop_.depth - 1, draw},
                                              .type = {ValueType::Kind::real, element},
                                              .stores = stores,
                                              .order = (*access)->order},
                                 share_of(**access));
    }
  }

  // Streams of one array with a draw each; an iteration has its part of them.
  void add_draws(const std::vector<std::vector<const SeenAccess*>>& streams) {
    const SeenAccess& first = *streams.front().front();
    const int array = array_of(first), element = element_of(first, array);
    double draws = 0;
    for (const auto& stream : streams)
      draws += share_of(*stream.front()) *
               (stream.front()->operand.gathers ? stream.front()->operand.bytes / element : 1);
    draws /= body_.iterations;
    std::int64_t lowest = first.operand.offset, record = element;
    for (const SeenAccess* access : streams.front()) lowest = std::min(lowest, access->operand.offset);
    for (const SeenAccess* access : streams.front())
      record = std::max(record, access->operand.offset - lowest +
                                    (access->operand.gathers ? element : access->operand.bytes));
    const int depth = first.operand.motion == Motion::fixed ? std::max(0, loop_.depth - 1) : loop_.depth;
    for (int draw = 0; draw < std::ceil(draws); ++draw) {
      for (const SeenAccess* access : streams.front()) {
        SourceAccess lifted{
            .array = array,
            .address = access->operand.offset - lowest,
            .strides = std::vector<Expression>(loop_.depth + 1),
            .index = Index{record, depth, first.order + draw, access->chained && element == sizeof(void*)},
            .type = {ValueType::Kind::real, access->operand.gathers ? element : access->operand.bytes},
            .order = access->order};
        for (const bool stores : {false, true}) {
          lifted.stores = stores;
          if (stores ? access->operand.stores : access->operand.loads)
            body_.indexed.emplace_back(lifted, draws / std::ceil(draws));
        }
      }
    }
  }

  void add_indexed(const std::vector<const SeenAccess*>& accesses) {
    std::map<std::pair<int, int>, std::vector<const SeenAccess*>> streams;  // By array and stream.
    for (const SeenAccess* access : accesses)
      streams[{array_of(*access), access->operand.stream}].push_back(access);
    std::map<std::pair<int, bool>, std::vector<std::vector<const SeenAccess*>>>
        drawn;  // By array, and whether they store.
    for (const auto& [key, stream] : streams) {
      if (has_steps(*stream.front()) && loop_.depth > 0) {
        add_rows(stream, stream.front()->order);
      } else {
        drawn[{key.first,
               std::ranges::any_of(stream, [](const SeenAccess* each) { return each->operand.stores; })}]
            .push_back(stream);
      }
    }
    for (const auto& [key, alike] : drawn) add_draws(alike);
  }

  Sightings& seen_;
  const BodySetting& setting_;
  const SeenLoop& loop_;
  int element_bytes_;
  std::map<int, int> streams_;  // Their arrays.
  LoopBody body_;
};

}  // namespace

LoopBody body_of(Sightings& seen, std::span<const SeenAccess* const> accesses, const BodySetting& setting) {
  return BodyReader(seen, setting).read(accesses);
}

}  // namespace cyclecast
