#include "engine/explore/exhibit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/predict/study.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct LinesToList {
  std::set<int> shown;
  std::map<int, Seconds> loops;
};

// The nest round the loop, as far as it lies in the loop's file, with the lines that usually open and close
// it.
void add_nest(LinesToList& lines, const Kernel& kernel, const LoopPrediction& loop) {
  constexpr int lines_before = 2, lines_after = 1;
  int first = loop.position.line, last = first;
  for (int index = loop.source_loop; index >= 0; index = kernel.loops[index].parent) {
    const SourceLoop& round = kernel.loops[index];
    if (round.first.file != loop.position.file || round.first.line <= 0) continue;
    if (round.first.line > loop.position.line || round.last.line < loop.position.line) continue;
    first = std::min(first, round.first.line);
    last = std::max(last, round.last.line);
  }
  for (int line = first - lines_before; line <= last + lines_after; ++line) lines.shown.insert(line);
  lines.loops[loop.position.line] += loop.seconds;
}

// Positions name no folder, so a header is found only beside the source file.
std::vector<SourceListing> listings_of(const Prediction& prediction, const Study& study) {
  std::map<std::filesystem::path, LinesToList> files;
  for (const LoopPrediction& loop : prediction.loops) {
    if (loop.source_loop < 0) continue;
    const CompiledCall& call = study.calls()[loop.call];
    const auto file = call.unit->compiler->source().parent_path() / loop.position.file;
    if (std::filesystem::is_regular_file(file)) add_nest(files[file], call.compiled->kernel, loop);
  }
  std::vector<SourceListing> listings;
  for (const auto& [file, lines] : files) {
    const std::vector<std::string> text = split(read_text(file), '\n');
    SourceListing& listing = listings.emplace_back(SourceListing{file.filename().string()});
    for (const int number : lines.shown) {
      if (number < 1 || number > std::ssize(text)) continue;
      const auto loop = lines.loops.find(number);
      const bool has_loop = loop != lines.loops.end();
      listing.lines.push_back({number, text[number - 1], has_loop, has_loop ? loop->second : Seconds{}});
    }
  }
  return listings;
}

}  // namespace

std::string loop_label(const LoopPrediction& loop) {
  return fmt::format("{}{}line {}", loop.function, loop.function.empty() ? "" : ", ", loop.position.line);
}

std::vector<std::string> all_assumptions(const Prediction& prediction) {
  std::vector<std::string> texts;
  for (const LoopPrediction& loop : prediction.loops) {
    for (const std::string& text : loop.assumptions) add_once(texts, text);
  }
  for (std::string& text : texts) {
    std::vector<std::string> loops;
    bool all = true;
    for (const LoopPrediction& loop : prediction.loops) {
      const bool holds = std::ranges::count(loop.assumptions, text) > 0;
      if (holds) add_once(loops, prediction.is_workload ? loop.function : loop_label(loop));
      all = all && holds;
    }
    if (!all) text += fmt::format(" ({})", joined(loops, "; "));
  }
  texts.insert(texts.end(), prediction.assumptions.begin(), prediction.assumptions.end());
  return texts;
}

Exhibit exhibit_of(Prediction prediction, const Study& study, const Machine& machine, const Team& team) {
  Exhibit exhibit{.listings = listings_of(prediction, study)};
  const auto longest = std::ranges::max_element(prediction.loops, {}, &LoopPrediction::seconds);
  exhibit.ceilings =
      ceilings(machine, team, (longest == prediction.loops.end() ? LoopWork{} : longest->work).element_bytes);
  for (const Cache& cache : machine.caches) exhibit.overlaps.push_back(cache.overlap);
  exhibit.overlaps.push_back(machine.memory.overlap);
  for (const KernelPrediction& kernel : prediction.kernels)
    exhibit.rates.push_back(rates_of(prediction, kernel));
  exhibit.prediction = std::move(prediction);
  return exhibit;
}

}  // namespace cyclecast
