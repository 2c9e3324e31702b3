#include "engine/explore/exhibit.hpp"

#include <algorithm>
#include <map>
#include <set>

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
  int first = loop.site.position.line, last = first;
  for (int index = *loop.site.source_loop; index >= 0; index = kernel.loops[index].parent) {
    const SourceLoop& round = kernel.loops[index];
    if (round.first.file != loop.site.position.file || round.first.line <= 0) continue;
    if (round.first.line > loop.site.position.line || round.last.line < loop.site.position.line) continue;
    first = std::min(first, round.first.line);
    last = std::max(last, round.last.line);
  }
  for (int line = first - lines_before; line <= last + lines_after; ++line) lines.shown.insert(line);
  lines.loops[loop.site.position.line] += loop.seconds();
}

// Positions name no folder, so a header is found only beside the source file.
std::vector<SourceListing> listings_of(const Prediction& prediction, const Build& build) {
  std::map<std::filesystem::path, LinesToList> files;
  for (const LoopPrediction& loop : prediction.loops) {
    if (!loop.site.source_loop) continue;
    const int function = build.program->calls[loop.site.call].function;
    const auto file = build.sources[function].parent_path() / loop.site.position.file;
    if (std::filesystem::is_regular_file(file))
      add_nest(files[file], *build.program->functions[function].kernel(), loop);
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

Exhibit exhibit_of(Explanation explanation, const Build& build, const Team& team) {
  const Prediction& prediction = explanation.prediction;
  const auto longest = std::ranges::max_element(prediction.loops, {}, &LoopPrediction::seconds);
  const LoopWork work =
      longest != prediction.loops.end() && longest->modelled() ? longest->result->core.work : LoopWork{};
  Exhibit exhibit{.ceilings = ceilings(explanation.machine, team, work.element_bytes),
                  .listings = listings_of(prediction, build)};
  for (const KernelPrediction& kernel : prediction.kernels)
    exhibit.rates.push_back(rates_of(prediction, kernel, explanation.loops));
  exhibit.explanation = std::move(explanation);
  return exhibit;
}

}  // namespace cyclecast
