#include "engine/predict/lifting/trend.hpp"

#include <algorithm>
#include <cmath>

namespace cyclecast {
namespace {

struct Weighed {
  double value = 0, weight = 1;
};

double weighed_median(std::vector<Weighed> values) {
  std::ranges::sort(values, {}, &Weighed::value);
  double half = 0;
  for (const Weighed& each : values) half += each.weight / 2;
  for (const Weighed& each : values) {
    half -= each.weight;
    if (half <= 0) return each.value;
  }
  return 0;
}

double rise(const Line& line, const Counters& over) {
  double sum = 0;
  for (int depth = 0; depth < max_nest_depth; ++depth) sum += line.slopes[depth] * double(over[depth]);
  return sum;
}

}  // namespace

void Trend::Thinned::add(const Point& point) {
  constexpr std::size_t most = 96;
  if (seen++ % distance != 0) return;
  kept.push_back(point);
  if (kept.size() < most) return;
  for (std::size_t index = 0; index < most / 2; ++index) kept[index] = kept[2 * index];
  kept.resize(most / 2);
  distance *= 2;
}

void Trend::add(const Counters& at, std::int64_t value) {
  const Point point{at, value};
  const auto depth = empty() ? 0 : std::ranges::mismatch(at, firsts_.back().at).in1 - at.begin();
  if (depth == max_nest_depth) return;
  if (!empty()) {
    Point move{{}, value - firsts_[depth].value};
    std::ranges::transform(at, firsts_[depth].at, move.at.begin(), std::minus{});
    moves_[depth].add(move);
  }
  std::fill(firsts_.begin() + depth, firsts_.end(), point);
  points_.add(point);
}

Line Trend::line(double unit) const {
  Line line;
  for (int depth = max_nest_depth; depth-- > 0;) {
    std::vector<Weighed> slopes;
    for (const Point& move : moves_[depth].kept) {
      const auto trips = double(move.at[depth]);
      slopes.push_back({(double(move.value) - rise(line, move.at)) / trips, std::abs(trips)});
    }
    line.is_seen[depth] = !slopes.empty();
    const double slope = weighed_median(std::move(slopes));
    line.slopes[depth] = unit > 0 ? std::round(slope / unit) * unit : slope;
  }
  std::vector<Weighed> starts;
  for (const Point& point : points_.kept) starts.push_back({double(point.value) - rise(line, point.at)});
  line.start = weighed_median(std::move(starts));
  return line;
}

double Trend::share_within(const Line& line, double tolerance) const {
  const auto fits = [&](const Point& point) {
    return std::abs(line.start + rise(line, point.at) - double(point.value)) <= tolerance;
  };
  return empty() ? 0 : double(std::ranges::count_if(points_.kept, fits)) / double(points_.kept.size());
}

double Trend::median() const {
  std::vector<Weighed> values;
  for (const Point& point : points_.kept) values.push_back({double(point.value)});
  return weighed_median(std::move(values));
}

}  // namespace cyclecast
