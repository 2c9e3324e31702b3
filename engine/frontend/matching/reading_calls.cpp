#include "engine/frontend/matching/reading_calls.hpp"

#include <algorithm>
#include <set>

#include "engine/program/library_functions.hpp"

namespace cyclecast {
namespace {

struct Candidate {
  int frame = 0, site = 0;
  InlineChain origin;  // Outermost first, so that columns order the calls of a line.
};

// Through all frames, and only in the files that the reading names.
InlineChain origin_of(const control::Skeleton& skeleton, int frame, int site, const Reading& reading) {
  InlineChain origin;
  for (; site >= 0; frame = skeleton.frames[frame].caller) {
    std::ranges::copy_if(skeleton.function_of(frame).calls[site].origin, std::back_inserter(origin),
                         [&](const Position& position) {
                           return std::ranges::count(reading.origin, position.file, &Position::file) > 0;
                         });
    site = skeleton.frames[frame].site;
  }
  std::ranges::reverse(origin);
  return origin;
}

// A call through a pointer is the one in std::stoi, where that was not inlined.
bool may_be(const control::CallSite& site, const Reading& reading) {
  const auto known = library_function(reading.callee);
  return site.service == control::Service::opaque &&
         (is_same_function(site.callee, reading.callee) ||
          (site.callee == "*" && known && known->kind == LibraryFunction::Kind::parses));
}

std::vector<Candidate> candidates_for(const Reading& reading, const control::Skeleton& skeleton) {
  const InlineChain wanted(reading.origin.rbegin(), reading.origin.rend());
  std::vector<Candidate> candidates;
  for (int frame = 0; frame < std::ssize(skeleton.frames); ++frame) {
    const auto& calls = skeleton.function_of(frame).calls;
    for (int site = 0; site < std::ssize(calls); ++site) {
      const auto is_followed = [&](int callee) { return skeleton.frames[callee].site == site; };
      if (!may_be(calls[site], reading) || std::ranges::any_of(skeleton.frames[frame].callees, is_followed))
        continue;
      InlineChain origin = origin_of(skeleton, frame, site, reading);
      if (std::ranges::equal(origin, wanted, {}, &Position::line, &Position::line))
        candidates.push_back({frame, site, std::move(origin)});
    }
  }
  return candidates;
}

// The compiler may have copied a line's calls. Their columns tell them apart, or else their order.
std::vector<Candidate> of_its_rank(const std::vector<Candidate>& candidates, const Reading& reading) {
  std::set<InlineChain> columns;
  for (const Candidate& candidate : candidates) columns.insert(candidate.origin);
  const bool by_column = std::ssize(columns) == reading.alike;
  if (!by_column && std::ssize(candidates) % reading.alike != 0) return {};
  std::vector<Candidate> chosen;
  for (int index = 0; index < std::ssize(candidates); ++index) {
    const auto rank = by_column ? std::distance(columns.begin(), columns.find(candidates[index].origin))
                                : index % reading.alike;
    if (rank == reading.rank) chosen.push_back(candidates[index]);
  }
  return chosen;
}

}  // namespace

std::vector<EmittedReading> reading_calls(const Kernel& kernel, const control::Skeleton& skeleton) {
  std::vector<EmittedReading> calls;
  for (int index = 0; index < std::ssize(kernel.obtained); ++index) {
    const auto& reading = kernel.obtained[index].reading;
    if (!reading) continue;
    for (const Candidate& call : of_its_rank(candidates_for(*reading, skeleton), *reading))
      calls.push_back({index, call.frame, call.site});
  }
  return calls;
}

}  // namespace cyclecast
