#include "engine/core/paths.hpp"

#include <algorithm>

#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_paths = 8;  // Beyond three branches in a row, paths are sampled.

}  // namespace

Branching::Branching(const MachineLoop& loop, const LoopCode& code, const CoreOptions& options)
    : code_(code), ways_(loop.blocks.size()), shares_(loop.blocks.size()), guessed_(loop.blocks.size()) {
  shares_.front() = 1;
  auto counted = options.ways.shares.begin();
  for (int block = 0; block < int(loop.blocks.size()); ++block) {
    auto& ways = ways_[block];
    for (const int next : loop.blocks[block].successors) ways.push_back({next});
    if (options.ways.shares.empty()) {
      if (loop.blocks[block].ends_trip || ways.empty()) ways.push_back({trip_end});
      guess(block, options.branch_probability);
    } else {
      ways.push_back({trip_end});
      for (Way& way : ways) way.probability = *counted++;
      std::erase_if(ways, [](const Way& way) { return way.probability == 0; });
      if (ways.empty()) ways.push_back({trip_end, 1});
    }
    for (const auto& [to, probability] : ways) {
      if (to != trip_end) shares_[to] += shares_[block] * probability;
    }
  }
}

void Branching::guess(int block, double falling_through) {
  auto& ways = ways_[block];
  guessed_[block] = ways.size() > 1 && shares_[block] > 0;
  for (Way& way : ways) way.probability = 1 / double(ways.size());
  if (ways.size() != 2) return;
  const int straight = takes_branch(block, ways[0].to) && !takes_branch(block, ways[1].to) ? 1 : 0;
  ways[straight].probability = falling_through;
  ways[1 - straight].probability = 1 - falling_through;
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
