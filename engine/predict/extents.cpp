#include "engine/predict/extents.hpp"

#include <algorithm>

namespace cyclecast {
namespace {

void add_ranges(const std::vector<Statement>& body, std::vector<Expression>& trips,
                std::vector<ByteRange>& ranges) {
  for (const auto& statement : body) {
    if (const auto* loop = std::get_if<Loop>(&statement)) {
      if (loop->trips.constant().value_or(1) <= 0) continue;
      trips.push_back(loop->trips);
      add_ranges(loop->body, trips, ranges);
      trips.pop_back();
      continue;
    }
    const auto& access = std::get<Access>(statement);
    Expression address = access.offset;
    for (int depth = 0; depth < std::ssize(trips); ++depth)
      address = address + Expression::counter(depth) * access.strides[depth];
    ByteRange range = range_of(address, access.bytes, trips);
    if (access.scatter) range.end += static_cast<std::int64_t>(access.scatter->span.value) - access.bytes;
    include(ranges[access.array], range);
  }
}

}  // namespace

std::vector<std::vector<std::int64_t>> corners_of(std::span<const Expression> trips) {
  std::vector<std::vector<std::int64_t>> corners{{}};
  for (const auto& count : trips) {
    for (std::size_t i = 0, known = corners.size(); i < known; ++i) {
      const std::int64_t last = count.at(corners[i]) - 1;
      corners[i].push_back(0);
      if (last <= 0) continue;
      corners.push_back(corners[i]);
      corners.back().back() = last;
    }
  }
  return corners;
}

std::vector<std::int64_t> middle_of(std::span<const Expression> trips) {
  std::vector<std::int64_t> counters;
  for (const auto& count : trips) counters.push_back(std::max<std::int64_t>(0, count.at(counters) - 1) / 2);
  return counters;
}

ByteRange range_of(const Expression& address, int bytes, std::span<const Expression> trips) {
  ByteRange range;
  for (const auto& corner : corners_of(trips)) {
    const std::int64_t first = address.at(corner);
    include(range, {first, first + bytes});
  }
  return range;
}

void include(ByteRange& range, const ByteRange& more) {
  range = range.first == range.end
              ? more
              : ByteRange{std::min(range.first, more.first), std::max(range.end, more.end)};
}

std::vector<ByteRange> touched_ranges(const Nests& nests) {
  std::vector<ByteRange> ranges(nests.arrays);
  std::vector<Expression> trips;
  add_ranges(nests.body, trips, ranges);
  return ranges;
}

}  // namespace cyclecast
