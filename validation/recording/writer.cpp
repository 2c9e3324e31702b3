#include "validation/recording/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"
#include "validation/recording/run_fits.hpp"
#include "validation/wrapping/link_note.hpp"

namespace cyclecast::recording {
namespace {

using Entries = std::map<std::string, std::string>;

std::string value_toml(const Fit& fit) { return fit.constant ? fit.formula : toml_string(fit.formula); }

std::string list_toml(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), toml_string);
  return "[" + joined(words, ", ") + "]";
}

std::string text_line(std::string_view key, const std::string& text) {
  return text.empty() ? "" : fmt::format("{} = {}\n", key, toml_string(text));
}

// Plain keys, and then a table for the keys "TABLE.ENTRY".
std::string lines_of(const Entries& entries) {
  std::string text;
  std::map<std::string, Entries> tables;
  for (const auto& [key, value] : entries) {
    if (const auto dot = key.find('.'); dot != std::string::npos) {
      tables[key.substr(0, dot)][key.substr(dot + 1)] = value;
    } else {
      text += fmt::format("{} = {}\n", key, value);
    }
  }
  for (const auto& [key, table] : tables) text += fmt::format("{} = {}\n", key, inline_table(table));
  return text;
}

class Writer {
 public:
  Writer(const Observation& observation, const std::vector<Run>& runs)
      : observation_(observation), runs_(runs), fits_(runs) {}

  std::string text() {
    std::string text = heading() + labels() + "\n[headers]\n";
    Entries headers;
    for (const wrapping::Note& unit : observation_.units)
      headers.insert(unit.headers.begin(), unit.headers.end());
    for (const auto& [header, hash] : headers) text += text_line(toml_string(header), hash);
    for (const wrapping::Note& unit : observation_.units) {
      text += "\n[[unit]]\n" + text_line("source", unit.source) + text_line("folder", unit.folder) +
              text_line("compiler", unit.compiler) + "flags = " + list_toml(unit.flags) + "\n" +
              text_line("hash", unit.hash);
    }
    for (const auto& [function, cause] : observation_.unobserved)
      text += "\n[[unknown]]\n" + text_line("function", function) + text_line("cause", cause);
    for (const Phase& phase : observation_.phases) {
      text += "\n[[phase]]\n" + text_line("loop", phase.loop) +
              fitted(phase.key, {{"repeats", phase.repeats}}) + pages_of(phase);
      for (const Row::Kind kind : {Row::Kind::call, Row::Kind::library, Row::Kind::mpi}) {
        for (const Row& row : phase.rows) text += row.kind == kind ? row_toml(row, phase.repeats) : "";
      }
    }
    text += "\n# The runs as they were seen, so that one more can be added.";
    for (const Run& run : runs_) text += run_toml(run);
    return text;
  }

 private:
  std::string heading() {
    const std::vector<std::string>& command = observation_.command;
    const auto program = std::ranges::find_if(command, [](const std::string& word) {
      return wrapping::has_probes(find_program(word).value_or(""));
    });
    const std::filesystem::path name = program == command.end() ? command.front() : *program;
    std::string text = fmt::format(
        "# Written by cyclecast record.\nformat = {}\n{}{}command = {}\nlink = {}\nranks = {}\nthreads = "
        "{}\nclock = {:.0f}\n",
        recording_format, text_line("name", name.filename()),
        text_line("folder", std::filesystem::current_path()), list_toml(command),
        list_toml(observation_.link), observation_.ranks, observation_.threads, observation_.clock.value);
    if (program != command.end()) text += fmt::format("program = {}\n", program - command.begin());
    text += following_the_labels(arguments_key) + following_the_labels(macros_key);
    std::set<std::string> unmatched;
    const std::string first_variant{variant_mark, '0'};
    for (const Run& run : runs_) {
      for (const auto& [key, figures] : run.figures) {
        if (key.ends_with(first_variant) && !runs_.back().figures.contains(key)) unmatched.insert(key);
      }
    }
    return unmatched.empty() ? text : text + fmt::format("unmatched = {}\n", unmatched.size());
  }

  std::string following_the_labels(const std::string& key) {
    Entries entries;
    for (const auto& figure : runs_.back().figures.at(key)) {
      if (const Fit fit = fits_.of(key, figure.first); !fit.constant)
        entries[figure.first] = toml_string(fit.formula);
    }
    return entries.empty() ? "" : fmt::format("{} = {}\n", key, inline_table(entries));
  }

  [[nodiscard]] std::string labels() const {
    std::string last = "\n[sizes]\n", ranges = "\n[recorded]\n";
    for (const auto& label : runs_.back().labels) {
      const auto value_in = [&](const Run& run) { return run.labels.at(label.first); };
      const auto [least, greatest] = std::ranges::minmax_element(runs_, {}, value_in);
      last += fmt::format("{} = {}\n", label.first, label.second);
      ranges += fmt::format("{} = [{}, {}]\n", label.first, value_in(*least), value_in(*greatest));
    }
    return last + ranges;
  }

  std::string pages_of(const Phase& phase) {
    return phase.touched_bytes > 0
               ? "touched_bytes = " + value_toml(fits_.touched(phase.touched_bytes)) + "\n"
               : "";
  }

  std::string row_toml(const Row& row, double repeats) {
    const std::string names = text_line("name", row.name) + text_line("caller", row.caller);
    if (row.kind != Row::Kind::call) {
      return fmt::format("\n[[phase.{}]]\n{}{}", row.kind == Row::Kind::mpi ? "mpi" : "library", names,
                         fitted(row.key, row.figures, repeats));
    }
    Entries plain{{"unit", std::to_string(row.unit)}};
    if (!row.has_loops) plain["loops"] = "false";
    if (row.divided) plain["divided"] = "true";
    if (!row.varying.empty()) plain["varying"] = list_toml(row.varying);
    for (const auto& [array, name] : row.arrays) plain["arrays." + array] = toml_string(name);
    for (const auto& [key, share] : row.shares)
      plain[key] = key.starts_with("values.") ? fmt::format("{:.16e}", share) : fmt::format("{:.4f}", share);
    return "\n[[phase.call]]\n" + text_line("function", row.symbol) + names + fitted(row.key, row.figures) +
           lines_of(plain);
  }

  std::string fitted(const std::string& key, const Figures& figures, double repeats = 1) {
    Entries entries, misses;
    for (const auto& figure : figures) {
      const Fit fit = fits_.of(key, figure.first, repeats);
      if (fit.formula == "0" && is_zero_if_absent(figure.first)) continue;
      entries[figure.first] = value_toml(fit);
      if (fit.miss) misses[figure.first] = fmt::format("{:.3f}", *fit.miss);
    }
    return lines_of(entries) + (misses.empty() ? "" : "rough = " + inline_table(misses) + "\n");
  }

  const Observation& observation_;
  const std::vector<Run>& runs_;
  RunFits fits_;
};

}  // namespace

std::string recording_toml(const Observation& observation, const std::vector<Run>& runs) {
  return Writer(observation, runs).text();
}

}  // namespace cyclecast::recording
