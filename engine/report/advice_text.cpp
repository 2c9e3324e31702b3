#include <fmt/core.h>

#include <ostream>

#include "engine/report/advice_report.hpp"
#include "engine/report/labels.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

std::string heading_of(const Proposal& proposal) {
  std::string heading(proposal.kind);
  if (proposal.position.line == 0) return heading;
  return fmt::format("{}, {}:{} ({})", heading, proposal.position.file, proposal.position.line,
                     proposal.kernel);
}

std::string gains_text(const Gain& gain, int team) {
  const std::string one = factor_text(gain.one_core) + " on 1 core";
  return team == 1 ? one : fmt::format("{}, {} on {}", one, factor_text(gain.team), counted(team, "core"));
}

void write_changes(std::ostream& out, const Advice& advice, Style style) {
  if (!advice.changes.empty()) out << '\n' << style.strong("Changes, by predicted gain") << '\n';
  int rank = 0;
  for (const Change& change : advice.changes) {
    out << fmt::format("{:3}. {}\n", ++rank, heading_of(change));
    std::string gains = change.on_device ? factor_text(change.gain.team) + " on the device"
                                         : gains_text(change.gain, advice.team);
    if (const std::string own = gains_text(change.kernel_gain, advice.team);
        own != gains && !change.on_device)
      gains += " (the kernel alone: " + own + ")";
    out << "     " << style.strong(gains) << '\n';
    const auto range_of = [](Ends<double> range) {
      return factor_text(range.low) + " to " + factor_text(range.high);
    };
    out << "     Range " << range_of(change.gain_range.one_core)
        << (advice.team == 1 || change.on_device ? "" : ", and " + range_of(change.gain_range.team)) << '\n';
    write_wrapped(out, "     ", change.action + " " + change.reason);
  }
  if (!advice.obstacles.empty()) out << '\n' << style.strong("Would gain, but not allowed") << '\n';
  for (const Proposal& obstacle : advice.obstacles) {
    out << "   - " << heading_of(obstacle) << '\n';
    write_wrapped(out, "     ", obstacle.action + " " + obstacle.reason);
  }
}

void write_hardware(std::ostream& out, const Advice& advice, Style style) {
  out << '\n' << style.strong("Hardware") << ": the gain from doubling each resource\n";
  Table table("lrr", {"resource", "1 core", counted(advice.team, "core")});
  for (const Upgrade& upgrade : advice.upgrades) {
    table.add({upgrade.resource, factor_text(upgrade.gain.one_core), factor_text(upgrade.gain.team)});
  }
  table.write(out, 2);
  write_wrapped(out, "  ", advice.balance.sentence);
}

}  // namespace

Table headroom_table(const Advice& advice) {
  Table table("lrrlrlr",
              {"kernel", "share", "1 core", "bound", counted(advice.team, "core"), "bound", "flop/B"});
  constexpr double least_listed_share = 0.005;  // A whole program has hundreds of kernels with less.
  const bool is_whole_run = advice.explanation.prediction.program->run != nullptr;
  for (const Headroom& row : advice.headroom) {
    if (is_whole_run && row.share < least_listed_share) continue;
    table.add({row.kernel, percent_text(row.share), factor_text(row.distance.one_core), row.bound.one_core,
               factor_text(row.distance.team), row.bound.team,
               row.intensity ? figure(row.intensity->value) : "-"});
  }
  return table;
}

void write_advice_text(std::ostream& out, const Advice& advice, const Vocabulary& words, Style style) {
  const Prediction& prediction = advice.explanation.prediction;
  out << style.strong(name_of(*prediction.program)) << " on " << prediction.machine;
  if (prediction.total.seconds) {
    out << fmt::format(": {} on 1 core, {} on {}", readable(advice.seconds.one_core),
                       readable(advice.seconds.team), counted(advice.team, "core"));
  }
  out << '\n';
  write_wrapped(out, "", advice.verdict);
  if (advice.data_flow) write_wrapped(out, "", advice.data_flow->sentence);
  write_changes(out, advice, style);
  if (!advice.headroom.empty()) {
    out << '\n' << style.strong("When to stop") << ": each kernel's time over its bound's\n";
    headroom_table(advice).write(out, 2);
  }
  if (!advice.upgrades.empty()) write_hardware(out, advice, style);
  const std::string others = Phrase::of(", besides those that `<command predict>` lists").text(words);
  write_list(out, style.strong("Assumptions") + others,
             sentences(advice.diagnostics, Role::assumption, words));
}

}  // namespace cyclecast
