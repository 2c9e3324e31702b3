#include "engine/report/page/profile_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include "engine/report/labels.hpp"
#include "engine/report/page/sections.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/profile_report.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

// With these, the page of any program stays under 1 MB.
constexpr std::size_t most_bars = 200, most_open_functions = 20, most_open_loops = 6;
constexpr int most_lines_of_a_loop = 30;

// From the loop's nest, as far as the exhibit lists it.
SourceListing lines_round(const LoopSite& site, const Exhibit& exhibit) {
  constexpr int lines_before = 2;
  const SourceLoop& loop =
      exhibit.explanation.prediction.program->callee(site.call).kernel()->loops[*site.source_loop];
  const int line = site.position.line;
  const int last = loop.last.file == site.position.file
                       ? std::clamp(loop.last.line, line, line + most_lines_of_a_loop)
                       : line;
  SourceListing part{site.position.file};
  const auto listing = std::ranges::find(exhibit.listings, site.position.file, &SourceListing::file);
  if (listing == exhibit.listings.end()) return part;
  std::ranges::copy_if(listing->lines, std::back_inserter(part.lines), [&](const ListedLine& each) {
    return each.number >= line - lines_before && each.number <= last;
  });
  return part;
}

void add_profiled_loop(Page& page, const Exhibit& exhibit, const ProfiledLoop& profiled,
                       const Vocabulary& words) {
  const Explanation& explanation = exhibit.explanation;
  const LoopPrediction& loop = explanation.prediction.loops[profiled.longest];
  if (!loop.result->core.estimated) page.paragraph(verdict_on(explanation, profiled.longest));
  if (const SourceListing lines = lines_round(loop.site, exhibit); !lines.lines.empty())
    add_listing(page, lines, explanation.prediction);
  page.list(sentences(loop.diagnostics, Role::assumption, words));
  if (loop.result->core.estimated) return;
  std::ostringstream details;
  write_loop_details(details, explanation, profiled.longest, sentences(loop.diagnostics, Role::note, words));
  page.begin_fold("The model's figures");
  page.preformatted(details.str());
  page.end_fold();
}

}  // namespace

void add_profile(Page& page, const Exhibit& exhibit, const Vocabulary& words, std::size_t opening) {
  const Prediction& prediction = exhibit.explanation.prediction;
  const std::vector<ProfileRow> profile = profile_of(prediction, exhibit.explanation.ranges);
  const auto bar = [&](std::string name, Seconds time, std::string nature) {
    return Page::Bar{std::move(name), time / profile.front().seconds, readable(time),
                     percent_text(time / prediction.total.modelled), std::move(nature)};
  };
  for (std::size_t rank = 0; rank < std::min(most_bars, profile.size()); ++rank) {
    const ProfileRow& row = profile[rank];
    page.begin_bar(bar(row.name, row.seconds, nature_of(row)));
    page.paragraph(counted(std::round(row.calls), row.kind == "page-faults" ? "page" : "call"));
    for (const ProfiledLoop& loop :
         std::span(row.loops).first(rank < opening ? std::min(most_open_loops, row.loops.size()) : 0)) {
      const LoopResult& result = *prediction.loops[loop.longest].result;
      page.begin_bar(bar(fmt::format("{}:{}", loop.position.file, loop.position.line), loop.seconds,
                         std::string(result.core.estimated ? "estimated" : name_of(result.timing.bound))));
      add_profiled_loop(page, exhibit, loop, words);
      page.end_fold();
    }
    page.end_fold();
  }
}

void add_profile_and_assumptions(Page& page, const Exhibit& exhibit, const Vocabulary& words,
                                 std::vector<std::string> assumptions) {
  page.paragraph("A function opens into its loops, and a loop into its source lines.");
  add_profile(page, exhibit, words, most_open_functions);
  page.heading("Assumptions");
  std::ranges::move(sentences(exhibit.explanation.prediction.diagnostics, Role::assumption, words),
                    std::back_inserter(assumptions));
  page.list(assumptions);
  page.begin_fold("Machine, sizes and compilers");
  add_conditions(page, exhibit.explanation);
  page.end_fold();
}

std::string run_page(const Exhibit& exhibit, const Vocabulary& words) {
  const Prediction& prediction = exhibit.explanation.prediction;
  Page page(fmt::format("Prediction: {} on {}", name_of(*prediction.program), prediction.machine));
  const Explanation& explanation = exhibit.explanation;
  std::vector sentences{verdict_on(profile_of(prediction, explanation.ranges))};
  if (prediction.takes_time())
    sentences.push_back(range_sentence(explanation.ranges.total, explanation.machine, words));
  page.verdict(prediction.total.seconds
                   ? fmt::format("The whole run takes {} on {}.", readable(*prediction.total.seconds),
                                 team_text(prediction))
                   : "No total" + modelled_clause(prediction) + ".",
               sentences);
  add_unsupported_loops(page, prediction, words);
  page.heading("Where the time goes");
  add_profile_and_assumptions(page, exhibit, words);
  return page.html();
}

}  // namespace cyclecast
