#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ostream>
#include <span>

#include "engine/report/labels.hpp"
#include "engine/report/offload_report.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/profile_report.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t rows_on_a_screen = 12, longest_profiled_name = 40;
constexpr double least_profiled_share = 0.005;  // Less would print as 0%.

void write_run_answer(std::ostream& out, const Prediction& prediction, Style style) {
  const std::string& name = name_of(*prediction.program);
  const std::string place = fmt::format("on {} of {}", team_text(prediction), prediction.machine);
  if (prediction.total.seconds) {
    out << style.strong(name + ": " + readable(*prediction.total.seconds)) << " for the whole run " << place
        << '\n';
  } else {
    out << style.strong(name) << ' ' << place << ": " << style.warning("no total")
        << modelled_clause(prediction) << '\n';
  }
}

void write_profile(std::ostream& out, std::span<const ProfileRow> rows, std::size_t shown) {
  constexpr double longest_bar = 12;
  Table table("lrrrrll", {"function", "calls", "time", "range", "share", "bound by", ""});
  for (const ProfileRow& row : rows.first(shown)) {
    const bool fits = shown == rows.size() || row.name.size() <= longest_profiled_name;
    table.add({fits ? row.name : row.name.substr(0, longest_profiled_name - 3) + "...",
               grouped(std::round(row.calls)), readable(row.seconds), spread_text(row.range, row.seconds),
               percent_text(row.share), nature_of(row),
               std::string(std::lround(longest_bar * row.share / rows.front().share), '#')});
  }
  ProfileRow rest;
  for (const ProfileRow& row : rows.subspan(shown)) {
    rest.seconds += row.seconds;
    rest.share += row.share;
  }
  if (shown < rows.size())
    table.add({fmt::format("{} more", rows.size() - shown), "", readable(rest.seconds), "",
               percent_text(rest.share)});
  table.write(out << '\n');
}

void write_profiled_loop(std::ostream& out, const Explanation& explanation, const ProfiledLoop& profiled,
                         const Vocabulary& words, Style style) {
  const LoopPrediction& loop = explanation.prediction.loops[profiled.longest];
  out << '\n' << style.strong(loop_label(loop.site) + ": " + readable(profiled.seconds)) << '\n';
  if (!loop.result->core.estimated) {
    write_wrapped(out, "", verdict_on(explanation, profiled.longest));
    write_loop_details(out << '\n', explanation, profiled.longest,
                       sentences(loop.diagnostics, Role::note, words));
  }
  for (const std::string& assumption : sentences(loop.diagnostics, Role::assumption, words))
    write_wrapped(out, "  - ", assumption);
}

}  // namespace

std::string team_text(const Prediction& prediction) {
  return counted(prediction.cores, "core") +
         (prediction.ranks > 1 ? " in " + counted(prediction.ranks, "rank") : "");
}

std::string nature_of(const ProfileRow& row) {
  if (row.estimated > row.seconds / 2) return "estimated";
  if (row.kind == "library") return "no source";
  if (row.kind == "messages") return "messages";
  return row.bound.empty() ? "system" : std::string(row.bound);
}

std::string verdict_on(const std::vector<ProfileRow>& profile) {
  if (profile.empty()) return {};
  std::map<std::string_view, double> shares;
  for (const ProfileRow& row : profile) shares[row.bound] += row.share;
  const auto& [bound, share] =
      *std::ranges::max_element(shares, {}, [](const auto& each) { return each.second; });
  return fmt::format(
      "{} of the time goes to {}.", percent_text(share),
      bound.empty() ? "the system and to libraries" : fmt::format("{}-bound functions", bound));
}

void write_run_text(std::ostream& out, const Explanation& explanation, const Vocabulary& words, Style style,
                    bool details) {
  const Prediction& prediction = explanation.prediction;
  const std::vector<ProfileRow> profile = profile_of(prediction, explanation.ranges);
  const auto matters = [](const ProfileRow& row) { return row.share >= least_profiled_share; };
  const std::size_t mattering = std::ranges::count_if(profile, matters);
  write_run_answer(out, prediction, style);
  write_wrapped(out, "", verdict_on(profile));
  if (prediction.takes_time())
    write_wrapped(out, "", range_sentence(explanation.ranges.total, explanation.machine, words));
  write_profile(out, profile, details ? profile.size() : std::min(rows_on_a_screen, mattering));

  std::vector<std::string> unknowns;
  for (const SharedReason& reason : reasons_of(prediction, words))
    unknowns.push_back(reason.loops.empty()
                           ? reason.text
                           : loop_labels(prediction, {reason.loops.front()}) + ": " + reason.text);
  write_list(out, "Why there is no total", unknowns);
  for (const ProfileRow& row : std::span(profile).first(details ? profile.size() : 0)) {
    for (const ProfiledLoop& loop : row.loops) {
      if (loop.seconds >= prediction.total.modelled * least_profiled_share)
        write_profiled_loop(out, explanation, loop, words, style);
    }
  }
  if (explanation.offload) write_offload(out, *explanation.offload, style);
  write_list(out, "Assumptions", sentences(prediction.diagnostics, Role::assumption, words));
  if (details) return write_conditions(out << '\n', explanation);
  out << '\n'
      << Phrase::of("<details> shows every function, its loops and the compilers' flags.").text(words)
      << '\n';
}

}  // namespace cyclecast
