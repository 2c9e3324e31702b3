#include "engine/cache/stream.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace cyclecast {
namespace {

// A prefetcher runs at least this many lines ahead, so it does not notice a shorter jump. A judgement.
constexpr double lines_ahead = 4;
// In bytes. Intel's optimisation manual gives this limit, and Zen 5 slows down from there too.
constexpr double widest_prefetched_stride = 2048;

// Whether rows that lie `step` apart are one stream. Short ones are even if they are taken from the last to
// the first.
bool continues(double run, double step, Bytes line) {
  const double reach = lines_ahead * line.value;
  return step != 0 && (std::abs(step - run) <= reach || (std::abs(run) <= reach && std::abs(step) <= reach));
}

}  // namespace

Stream stream_of(const Access& access, std::span<const double> trips, bool innermost, double executions,
                 Bytes line) {
  int depth = std::ssize(trips) - 1;
  const auto draws = [&] { return access.scatter && access.scatter->depth == depth; };
  while (depth >= 0 && !draws() && (access.strides[depth] == 0 || trips[depth] <= 1)) {
    innermost = innermost && trips[depth] <= 1;
    --depth;
  }
  if (depth < 0) return {};
  if (draws()) return {.scattered = 1 - access.scatter->locality};
  const double stride = access.strides[depth];
  if (std::abs(stride) > line.value + access.bytes - 1) {
    const auto period = static_cast<std::int64_t>(set_period.value);
    const double step = std::gcd(std::llround(std::fmod(stride, set_period.value)), period);
    return {.kind = Stream::Kind::strided,
            .leaps = std::abs(stride) > widest_prefetched_stride,
            .crowding = std::max(step, line.value) / set_period.value};
  }
  if (!innermost) return {};
  double run = stride * trips[depth];
  for (--depth; depth >= 0 && !draws() && continues(run, access.strides[depth], line); --depth)
    run = access.strides[depth] * trips[depth];
  const double first_lines = draws() ? std::min(1.0, line.value / std::abs(run)) : 0;
  return {.kind = Stream::Kind::sequential,
          .scattered = access.scatter ? first_lines * (1 - access.scatter->locality) : 0,
          .passed = Bytes{executions * std::abs(stride)},
          .run = Bytes{std::max(line.value, std::abs(run))}};
}

// Until it is finished, `run` holds how many runs begin.
void add_stream(const Stream& stream, Bytes fetched, LinkTraffic& link) {
  link.scattered += fetched * stream.scattered;
  if (stream.kind == Stream::Kind::strided) link.strided += fetched;
  if (stream.leaps) link.leaping += fetched;
  link.crowded += fetched * stream.crowding;
  if (stream.kind != Stream::Kind::sequential || stream.passed.value <= 0) return;
  link.streams += std::min(1.0, fetched / stream.passed);
  link.run.value += fetched * (1 - stream.scattered) / stream.run;
}

void finish_streams(LinkTraffic& link) {
  if (link.run.value > 0) link.run = (link.in() - link.scattered - link.strided) / link.run.value;
}

}  // namespace cyclecast
