#include "engine/predict/reshaping.hpp"

#include <algorithm>
#include <utility>

namespace cyclecast {
namespace {

bool is_loop(const Statement& statement) { return std::holds_alternative<Loop>(statement); }

bool uses_counter(const Expression& trips, int depth) { return (trips.counters() >> depth & 1U) != 0; }

bool has_accesses(const Loop& loop) {
  return std::ranges::any_of(loop.body, [](const auto& statement) {
    return !is_loop(statement) || has_accesses(std::get<Loop>(statement));
  });
}

bool jam_body(std::vector<Statement>& body, int depth, int copies) {
  std::vector<Statement> merged;
  for (auto& statement : body) {
    if (auto* loop = std::get_if<Loop>(&statement)) {
      if (uses_counter(loop->trips, depth) || !jam_body(loop->body, depth, copies)) return false;
      merged.push_back(std::move(statement));
      continue;
    }
    Access access = std::get<Access>(statement);
    const std::int64_t stride = access.strides[depth];
    access.strides[depth] *= copies;
    for (int copy = 0; copy < (stride == 0 ? 1 : copies); ++copy, access.offset += stride)
      merged.emplace_back(access);
  }
  body = std::move(merged);
  return true;
}

}  // namespace

std::optional<std::vector<Loop>> interchanged(const Loop& outer, int depth, int levels) {
  Loop rest = outer;
  std::vector<Loop> shells;  // The loops without their bodies, in the new order.
  Loop* innermost = &rest;
  for (int level = 0; level < levels; ++level) {
    if (std::ranges::count_if(innermost->body, is_loop) != 1) return std::nullopt;
    innermost = &std::get<Loop>(*std::ranges::find_if(innermost->body, is_loop));
    if (uses_counter(innermost->trips, depth)) return std::nullopt;
    const Expression trips = innermost->trips.replaced([&](const Expression& leaf) {
      return leaf.value() > depth ? Expression::counter(static_cast<int>(leaf.value()) - 1) : leaf;
    });
    shells.push_back({trips, innermost->share, level == 0 && outer.parallel});
  }
  Loop nest{outer.trips, outer.share, false, std::exchange(innermost->body, {})};
  for (auto& statement : nest.body) {
    auto& access = std::get<Access>(statement);
    auto* const first = access.strides.begin() + depth;
    std::rotate(first, first + 1, first + levels + 1);
    if (access.scatter && access.scatter->depth >= depth) access.scatter->depth = depth + levels;
  }
  for (; !shells.empty(); shells.pop_back()) {
    shells.back().body.emplace_back(std::move(nest));
    nest = std::move(shells.back());
  }
  if (!has_accesses(rest)) return std::vector{std::move(nest)};
  return std::vector{std::move(rest), std::move(nest)};
}

std::optional<Loop> jammed(const Loop& outer, int depth, int copies) {
  Loop result = outer;
  if (!jam_body(result.body, depth, copies)) return std::nullopt;
  result.trips = (outer.trips + (copies - 1)) / copies;
  if (const auto trips = outer.trips.constant(); trips > 0) {
    result.share *= static_cast<double>(*trips) / static_cast<double>(copies * result.trips.value());
  }
  return result;
}

}  // namespace cyclecast
