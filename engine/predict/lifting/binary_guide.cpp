#include "engine/predict/lifting/binary_guide.hpp"

#include <algorithm>

#include "engine/predict/diagnostics.hpp"

namespace cyclecast {
namespace {

std::optional<double> named_choice(Choices choices, const Position& place) {
  choices.erase("");
  return choice_at(choices, place);
}

}  // namespace

std::optional<double> given_trips(const DataOptions& data, const Position& place, bool is_innermost) {
  return is_innermost ? choice_at(data.trips, place) : named_choice(data.trips, place);
}

std::vector<double> BinaryGuide::shares(int frame, int block) {
  const control::Skeleton& skeleton = function_.emitted.skeleton;
  const int number = skeleton.frames[frame].first_block + block;
  const auto [entry, is_new] = known_.try_emplace(number);
  if (!is_new) return entry->second;
  std::vector<double>& shares = entry->second = steering_.shares(frame, block);
  const control::Function& function = skeleton.function_of(frame);
  const control::Block& fork = function.blocks[block];
  const bool exits = std::ranges::any_of(fork.edges, [&](const control::Edge& edge) {
    return !function.holds(function.whole(fork.loop), edge.to);
  });
  if (exits || shares.size() != 2 || fork.origin.empty() || std::ranges::count(guessed(), number) > 0)
    return shares;
  // It chose the arm with a loop.
  const Position& place = fork.origin.front();
  const double enters = named_choice(bound_.data.branch, place).value_or(1);
  shares = shares.front() > 0 ? std::vector{enters, 1 - enters} : std::vector{1 - enters, enters};
  add_once(diagnostics_, says::loop_entered(place, place.line, enters));
  return shares;
}

std::optional<double> BinaryGuide::tests_until_exit(int frame, int loop) {
  const control::Skeleton& skeleton = function_.emitted.skeleton;
  const BinaryLoop& own = function_.loops[skeleton.frames[frame].first_loop + loop];
  const MachineLoop& code = code_.loops[skeleton.function_of(frame).loops[loop].machine_loop];
  const auto mean = given_trips(bound_.data, own.position, code.inner_loops.empty());
  if (!mean) return std::nullopt;
  const control::Function& function = skeleton.function_of(frame);
  double tests = 0;
  for (int block = 0; block < std::ssize(function.blocks) && !on_data_.empty(); ++block) {
    const auto leaves = [&](const control::Edge& edge) { return !function.holds(loop, edge.to); };
    const control::Block& test = function.blocks[block];
    tests += int(test.loop == loop && on_data_[skeleton.frames[frame].first_block + block] &&
                 std::ranges::any_of(test.edges, leaves));
  }
  return std::max(1.0, tests) * (own.is_remainder ? 1 : *mean / own.iterations);
}

}  // namespace cyclecast
