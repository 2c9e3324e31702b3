#include "engine/report/page/pages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/report/advice_report.hpp"
#include "engine/report/comparison_report.hpp"
#include "engine/report/labels.hpp"
#include "engine/report/offload_report.hpp"
#include "engine/report/page/profile_section.hpp"
#include "engine/report/page/sections.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string page_title(std::string_view kind, const Prediction& prediction) {
  return fmt::format("{}: {} on {}", kind, name_of(*prediction.program), prediction.machine);
}

std::string predicted_answer(const Prediction& prediction) {
  if (!prediction.complete())
    return "No total: not every loop could be modelled" + modelled_clause(prediction) + ".";
  const std::string team = counted(prediction.cores, "core");
  if (!prediction.total.seconds) {
    CyclesPerCl longest;
    for (const LoopPrediction& loop : prediction.loops)
      longest = std::max(longest, loop.result->timing.cycles);
    return fmt::format("{} cycles per cache line of work on {}; a run time needs sizes.",
                       figure(longest.value), team);
  }
  const char* per = prediction.program->order == CallOrder::in_turn ? "One pass"
                    : prediction.kernels.size() > 1                 ? "One call of each function"
                                                                    : "One call";
  return fmt::format("{} takes {} on {}.", per, readable(*prediction.total.seconds), team);
}

std::vector<std::string> predicted_findings(const Explanation& explanation, const Vocabulary& words) {
  const Prediction& prediction = explanation.prediction;
  std::vector<std::string> sentences;
  const bool several = prediction.loops.size() > 1;
  if (several) sentences.push_back(verdict_on(prediction));
  if (const int loop = main_loop(prediction); loop >= 0 && prediction.loops[loop].runs()) {
    sentences.push_back(
        (several ? fmt::format("The main loop is {}. ", loop_labels(prediction, {loop})) : "") +
        verdict_on(explanation, loop));
  }
  if (prediction.takes_time())
    sentences.push_back(range_sentence(explanation.ranges.total, explanation.machine, words));
  if (explanation.speed_ups.size() > 1) {
    sentences.push_back(fmt::format(
        "If the loops run in parallel as assumed below, {} cores are {:.1f} times as fast as one.",
        explanation.speed_ups.size(), explanation.speed_ups.back()));
  }
  if (const auto& offload = explanation.offload) {
    sentences.push_back(
        fmt::format("On {} it would take {} at best, against the host's {}. This is not validated on a GPU.",
                    offload->device, readable(offload->time.resident), readable(offload->host)));
  }
  return sentences;
}

void add_code_and_assumptions(Page& page, const Exhibit& exhibit, const Vocabulary& words,
                              std::vector<std::string> assumptions = {}) {
  if (const auto& offload = exhibit.explanation.offload) {
    page.heading("Offload to " + offload->device + ": " + readable(offload->time.resident));
    page.paragraph(offload_verdict(*offload));
  }
  if (!exhibit.listings.empty()) page.heading("Source, with the time of each loop");
  add_source(page, exhibit);
  page.heading("Loops and their assembly");
  add_loops(page, exhibit.explanation, words);
  page.heading("Assumptions");
  for (const Phrase& sentence : sentences_of(exhibit.explanation.prediction, Role::assumption))
    add_once(assumptions, sentence.text(words));
  page.list(assumptions);
  add_conditions(page, exhibit.explanation);
}

std::string place_of(const Proposal& proposal) {
  if (proposal.position.line == 0) return proposal.kernel;
  return fmt::format("{}, {}:{}", proposal.kernel, proposal.position.file, proposal.position.line);
}

void add_changes(Page& page, const Advice& advice) {
  if (!advice.changes.empty()) {
    page.heading("What to change");
    page.picture(plot::gains_chart(advice));
    Table table("rlllrr", {"", "where", "what to do", "why", "one core", counted(advice.team, "core")});
    for (const Change& change : advice.changes) {
      table.add({std::to_string(&change - advice.changes.data() + 1), place_of(change), change.action,
                 change.reason, factor_text(change.gain.one_core), factor_text(change.gain.team)});
    }
    page.table(table);
  }
  if (advice.obstacles.empty()) return;
  page.heading("What would gain, but is not allowed");
  Table table("lll", {"where", "what", "why not"});
  for (const Proposal& obstacle : advice.obstacles)
    table.add({place_of(obstacle), obstacle.action, obstacle.reason});
  page.table(table);
}

void add_compared_case(Page& page, const ComparedCase& one, const Vocabulary& words) {
  page.begin_fold(fmt::format("{} on one core of {}", one.variant, one.machine));
  const Explanation& explanation = one.exhibit->explanation;
  if (explanation.prediction.program->run) {
    add_profile(page, *one.exhibit, words, 1);
  } else {
    add_kernel_table(page, explanation);
    add_model_pictures(page, *one.exhibit);
    add_source(page, *one.exhibit);
    add_loops(page, explanation, words);
  }
  add_conditions(page, explanation);
  page.end_fold();
}

}  // namespace

std::string accuracy_sentence(double median, double percentile_90) {
  return fmt::format(
      "Half of the predictions are within {:.1f}% of the measured time, and nine in ten within {:.1f}%.",
      100 * median, 100 * percentile_90);
}

std::string prediction_page(const Exhibit& exhibit, const Vocabulary& words) {
  const Prediction& prediction = exhibit.explanation.prediction;
  if (prediction.program->run) return run_page(exhibit, words);
  Page page(page_title("Prediction", prediction));
  page.verdict(predicted_answer(prediction), predicted_findings(exhibit.explanation, words));
  add_unsupported_loops(page, prediction, words);
  page.heading("Where the time goes");
  if (prediction.kernels.size() > 1) add_kernel_table(page, exhibit.explanation);
  add_model_pictures(page, exhibit);
  add_code_and_assumptions(page, exhibit, words);
  return page.html();
}

std::string advice_page(const Advice& advice, const Exhibit& exhibit, const Vocabulary& words) {
  const Prediction& prediction = advice.explanation.prediction;
  Page page(page_title("Advice", prediction));
  std::vector facts{fmt::format("As it is, {} {} on one core and {} on {}.",
                                prediction.complete() ? "it takes" : "the loops that are modelled take",
                                readable(advice.seconds.one_core), readable(advice.seconds.team),
                                counted(advice.team, "core"))};
  if (!prediction.sized) facts.clear();
  if (advice.data_flow) facts.push_back(advice.data_flow->sentence);
  page.verdict(advice.verdict, facts);
  add_unsupported_loops(page, prediction, words);
  add_changes(page, advice);
  if (advice.data_flow && !advice.data_flow->edges.empty()) {
    page.heading("Traffic between kernels");
    page.picture(plot::data_flow_chart(*advice.data_flow));
  }
  page.heading("When to stop");
  page.paragraph("No version with the same arithmetic on the same arrays gains more than this.");
  page.table(headroom_table(advice));
  page.heading("Hardware");
  page.paragraph(advice.balance.sentence);
  page.picture(plot::upgrades_chart(advice));
  page.heading("Where the time goes");
  const std::vector<std::string> assumptions = sentences(advice.diagnostics, Role::assumption, words);
  if (prediction.program->run) {
    add_profile_and_assumptions(page, exhibit, words, assumptions);
  } else {
    add_model_pictures(page, exhibit);
    add_code_and_assumptions(page, exhibit, words, assumptions);
  }
  return page.html();
}

std::string comparison_page(const Comparison& comparison, const Vocabulary& words) {
  Page page(fmt::format("Comparison: {} on {}", counted(comparison.variants, "variant"),
                        counted(comparison.machines, "machine")));
  std::vector<std::string> sentences = texts_of(comparison.verdict, words);
  if (sentences.empty())
    sentences.emplace_back(comparison.complete() ? "There is nothing to rank."
                                                 : "No ranking: some times are missing.");
  page.verdict(sentences.front(), {sentences.begin() + 1, sentences.end()});
  for (const ComparedCase& one : comparison.cases) {
    if (!one.failure.empty())
      page.warning(
          fmt::format("{} has no time on {}: {}", one.variant, one.machine, one.failure.text(words)));
  }
  page.heading("Times");
  page.table(comparison_table(comparison));
  page.paragraph(baseline_note(comparison));
  page.picture(plot::comparison_chart(comparison));
  page.heading("Each case, with its source and assembly");
  constexpr std::size_t most_detailed = 16;  // Each takes three runs of gnuplot.
  if (comparison.cases.size() > most_detailed) {
    page.paragraph(
        Phrase::of("Only the first {0} are shown; '<command predict> <html>' shows any other.", most_detailed)
            .text(words));
  }
  for (std::size_t i = 0; i < std::min(comparison.cases.size(), most_detailed); ++i) {
    if (comparison.cases[i].exhibit) add_compared_case(page, comparison.cases[i], words);
  }
  page.heading("Assumptions");
  page.list(texts_of(comparison.assumptions, words));
  return page.html();
}

}  // namespace cyclecast
