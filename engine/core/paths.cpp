#include "engine/core/paths.hpp"

#include <algorithm>

#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_paths = 8;  // Beyond three branches in a row, paths are sampled.

// By block: whether a trip that must enter `inner_loop` can run it.
std::vector<bool> blocks_on_the_way(const MachineLoop& loop, int inner_loop) {
  std::vector<bool> usable(loop.blocks.size(), true);
  const auto entry = std::ranges::find(loop.blocks, inner_loop, &Block::inner_loop);
  if (inner_loop < 0 || entry == loop.blocks.end()) return usable;
  const int goal = int(entry - loop.blocks.begin());
  for (int block = goal - 1; block >= 0; --block) {
    usable[block] = std::ranges::any_of(loop.blocks[block].successors,
                                        [&](int next) { return next <= goal && usable[next]; });
  }
  return usable;
}

}  // namespace

Branching::Branching(const MachineLoop& loop, const LoopCode& code, const CoreOptions& options)
    : code_(code), ways_(loop.blocks.size()), shares_(loop.blocks.size()), guessed_(loop.blocks.size()) {
  const auto usable = blocks_on_the_way(loop, options.through_inner_loop);
  int goal = 0;
  std::vector<int> last_predecessor(loop.blocks.size());
  for (int block = 0; block < int(loop.blocks.size()); ++block) {
    if (options.through_inner_loop >= 0 && loop.blocks[block].inner_loop == options.through_inner_loop)
      goal = block;
    for (const int next : loop.blocks[block].successors) last_predecessor[next] = block;
  }
  shares_.front() = 1;
  for (int block = 0; block < int(loop.blocks.size()); ++block) {
    for (const int next : loop.blocks[block].successors) {
      if (block >= goal || (next <= goal && usable[next])) ways_[block].push_back({next});
    }
    if ((loop.blocks[block].ends_trip && block >= goal) || ways_[block].empty())
      ways_[block].push_back({trip_end});
    weigh(block, options, last_predecessor);
    for (const auto& [to, probability] : ways_[block]) {
      if (to != trip_end) shares_[to] += shares_[block] * probability;
    }
  }
}

void Branching::weigh(int block, const CoreOptions& options, const std::vector<int>& last_predecessor) {
  auto& ways = ways_[block];
  double rest = 1;
  std::vector<Way*> open;
  for (auto& way : ways) {
    // A known share settles the last edge into its block.
    const bool known = way.to != trip_end && std::size_t(way.to) < options.block_shares.size() &&
                       options.block_shares[way.to] && last_predecessor[way.to] == block &&
                       shares_[block] > 0;
    const bool is_only_one_left = open.empty() && &way == &ways.back();
    if (known && !is_only_one_left) {
      way.probability =
          std::clamp((*options.block_shares[way.to] - shares_[way.to]) / shares_[block], 0.0, rest);
      rest -= way.probability;
    } else {
      open.push_back(&way);
    }
  }
  guessed_[block] = open.size() > 1 && rest > 0 && shares_[block] > 0;
  for (auto* way : open) way->probability = rest / double(open.size());
  if (open.size() != 2) return;
  if (takes_branch(block, open[0]->to) && !takes_branch(block, open[1]->to)) std::swap(open[0], open[1]);
  open[0]->probability = rest * options.branch_probability;
  open[1]->probability = rest - open[0]->probability;
}

bool Branching::takes_branch(int block, int to) const {
  return std::max(to, 0) != code_.blocks[block].falls_to;
}

double Branching::taken_branches() const {
  double taken = 0;
  for (int block = 0; block < int(ways_.size()); ++block) {
    for (const auto& [to, probability] : ways_[block])
      taken += takes_branch(block, to) ? shares_[block] * probability : 0;
  }
  return taken;
}

double Branching::taken_branches(const Path& path) const {
  double taken = 0;
  for (std::size_t step = 0; step < path.blocks.size(); ++step) {
    taken += double(
        takes_branch(path.blocks[step], step + 1 < path.blocks.size() ? path.blocks[step + 1] : trip_end));
  }
  return taken;
}

double Branching::rarer_share(int block) const {
  return 1 - std::ranges::max(ways_[block], {}, &Way::probability).probability;
}

std::vector<Path> Branching::paths() const {
  std::vector<Path> finished, open{{{0}, 1}};
  while (!open.empty()) {
    if (finished.size() + open.size() > most_paths) return sampled_paths();
    auto path = std::move(open.back());
    open.pop_back();
    while (ways_[path.blocks.back()].size() == 1 && ways_[path.blocks.back()].front().to != trip_end) {
      path.blocks.push_back(ways_[path.blocks.back()].front().to);
    }
    for (const auto& [to, probability] : ways_[path.blocks.back()]) {
      auto& longer =
          (to == trip_end ? finished : open).emplace_back(Path{path.blocks, path.share * probability});
      if (to != trip_end) longer.blocks.push_back(to);
    }
  }
  std::ranges::sort(finished, std::greater{}, &Path::share);
  return finished;
}

std::vector<Path> Branching::sampled_paths() const {
  std::vector<Path> sample;
  Trips trips(*this);
  for (std::size_t trip = 0; trip < most_paths; ++trip) {
    const auto blocks = trips.next();
    auto same = std::ranges::find(sample, blocks, &Path::blocks);
    if (same == sample.end()) same = sample.insert(same, {blocks});
    same->share += 1.0 / most_paths;
  }
  std::ranges::sort(sample, std::greater{}, &Path::share);
  return sample;
}

Branching::Trips::Trips(const Branching& branching) : branching_(branching) {
  owed_.reserve(branching.ways_.size());
  for (const auto& ways : branching.ways_) owed_.emplace_back(ways.size());
}

std::vector<int> Branching::Trips::next() {
  std::vector<int> blocks;
  for (int block = 0; block != trip_end;) {
    blocks.push_back(block);
    const auto& ways = branching_.ways_[block];
    auto& owed = owed_[block];
    for (std::size_t way = 0; way < ways.size(); ++way) owed[way] += ways[way].probability;
    const auto chosen = std::ranges::max_element(owed);
    *chosen -= 1;
    block = ways[chosen - owed.begin()].to;
  }
  return blocks;
}

}  // namespace cyclecast
