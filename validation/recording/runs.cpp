#include "validation/recording/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "engine/frontend/source/own_code.hpp"
#include "engine/frontend/toolchain/flags.hpp"
#include "engine/support/error.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::recording {
namespace {

template <class Table>
std::string numbers_toml(const Table& table) {
  std::map<std::string, std::string> entries;
  for (const auto& [key, value] : table) entries[key] = fmt::format("{}", value);
  return inline_table(entries);
}

std::vector<std::string> names_in(const Labels& labels) {
  std::vector<std::string> names;
  for (const auto& label : labels) names.push_back(label.first);
  return names;
}

// Its work changed, and nothing that a prediction could set.
bool grew_by_itself(const Figures& before, const Figures& now) {
  constexpr double noticeable = 1.1;
  const double old_work = before.at("operations"), work = now.at("operations");
  return std::max(old_work, work) > noticeable * std::min(old_work, work) &&
         std::ranges::none_of(now, [&](const auto& figure) {
           const auto old = before.find(figure.first);
           return starts_with_any(figure.first, {"sizes.", "trips."}) &&
                  (old == before.end() || old->second != figure.second);
         });
}

// A prediction compiles with the last run's flags, and can follow only the whole numbers of -D.
void check_sizes_are_variables(const std::filesystem::path& file, const Run& earlier,
                               const Observation& observation) {
  for (const Phase& phase : observation.phases) {
    for (const Row& row : phase.rows) {
      const auto before = earlier.figures.find(row.key);
      if (!row.has_loops || before == earlier.figures.end() || !grew_by_itself(before->second, row.figures))
        continue;
      throw InputError(
          fmt::format("{}: the flags changed, and with them a size that is fixed in the code of '{}'; "
                      "give it as a whole number with -D, or give each such build a recording of its own",
                      file.string(), row.name));
    }
  }
}

}  // namespace

std::string inline_table(const std::map<std::string, std::string>& entries) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : entries) parts.push_back(toml_string(key) + " = " + value);
  return parts.empty() ? "{}" : "{ " + joined(parts, ", ") + " }";
}

bool is_zero_if_absent(const std::string& figure) {
  return figure == "allocations" || figure == "allocated_bytes" || figure == "temporaries";
}

Run run_of(const Observation& observation, const Labels& labels) {
  Run run{labels, observation.ranks};
  std::string all_flags;
  Figures &macros = run.figures[macros_key], &arguments = run.figures[arguments_key];
  for (const wrapping::Note& unit : observation.units) {
    run.hashes[unit.source] = unit.hash;
    run.hashes.insert(unit.headers.begin(), unit.headers.end());
    for (auto [name, operand] : toolchain::flags_in(unit.flags)) {
      const std::size_t digits = number_at_end(operand);
      if (name == "-D" && digits > 1 && digits < operand.size() && operand.find('=') == digits - 1) {
        macros[operand.substr(0, digits - 1)] = std::strtod(&operand[digits], nullptr);
        operand.resize(digits);
      }
      all_flags += name + operand;
    }
  }
  for (std::size_t place = 0; place < observation.command.size(); ++place) {
    const std::string& word = observation.command[place];
    if (const std::size_t digits = number_at_end(word); digits < word.size())
      arguments[std::to_string(place)] = std::strtod(&word[digits], nullptr);
  }
  run.flags = source_hash(all_flags);
  Figures& memory = run.figures[memory_key] = {{"touched_bytes", 0}, {"allocated_bytes", 0}};
  for (const Phase& phase : observation.phases) {
    run.figures[phase.key] = {{"repeats", phase.repeats}};
    memory["touched_bytes"] += phase.touched_bytes;
    for (const Row& row : phase.rows) {
      if (row.kind == Row::Kind::call)
        memory["allocated_bytes"] += row.figures.at("count") * row.figures.at("allocated_bytes");
      Figures& figures = run.figures[row.key] = row.figures;
      std::erase_if(figures,
                    [](const auto& figure) { return figure.second == 0 && is_zero_if_absent(figure.first); });
    }
  }
  return run;
}

std::string run_toml(const Run& run) {
  std::map<std::string, std::string> hashes;
  for (const auto& [source, hash] : run.hashes) hashes[source] = toml_string(hash);
  std::string text =
      fmt::format("\n[[run]]\nsizes = {}\nranks = {}\nflags = {}\nsources = {}\n[run.figures]\n",
                  numbers_toml(run.labels), run.ranks, toml_string(run.flags), inline_table(hashes));
  for (const auto& [key, figures] : run.figures)
    text += fmt::format("{} = {}\n", toml_string(key), numbers_toml(figures));
  return text;
}

std::vector<Run> read_runs(const std::filesystem::path& file) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  const Setting root = Setting::read(file);
  const auto tables = root.find("run");
  if (!tables) root.fail("this is no recording, or its runs were removed; record without --add");
  if (root.at("format").integer(1, most) > recording_format)
    root.at("format").fail("a newer Cyclecast wrote this; use that, or record without --add");
  std::vector<Run> runs;
  for (const Setting& table : tables->items()) {
    Run& run = runs.emplace_back();
    for (const auto& [name, value] : table.at("sizes").entries()) run.labels[name] = value.integer(0, most);
    run.ranks = static_cast<int>(table.at("ranks").integer(1, std::numeric_limits<int>::max()));
    run.flags = table.at("flags").text();
    for (const auto& [source, hash] : table.at("sources").entries()) run.hashes[source] = hash.text();
    for (const auto& [key, row] : table.at("figures").entries()) {
      for (const auto& [name, value] : row.entries()) run.figures[key][name] = value.number();
    }
  }
  return runs;
}

void check_same_labels(const std::filesystem::path& file, const std::vector<Run>& earlier,
                       const Labels& labels) {
  for (const Run& run : earlier) {
    if (names_in(run.labels) == names_in(labels)) continue;
    if (run.labels.empty())
      throw InputError(file.string() + ": its run has no label; record it again with -p NAME=VALUE");
    throw InputError(fmt::format("{}: its runs are labelled with {}; give just those with -p", file.string(),
                                 joined(names_in(run.labels), " and ")));
  }
}

void check_same_program(const std::filesystem::path& file, const std::vector<Run>& earlier, const Run& run,
                        const Observation& observation) {
  for (const Run& other : earlier) {
    if (other.ranks != run.ranks) {
      throw InputError(
          fmt::format("{}: its runs had {} rank(s) and this one had {}; use the same number, or another file",
                      file.string(), other.ranks, run.ranks));
    }
    bool shares_a_source = false;
    for (const auto& [source, hash] : run.hashes) {
      const auto before = other.hashes.find(source);
      if (before == other.hashes.end()) continue;
      shares_a_source = true;
      if (before->second != hash)
        throw InputError(
            fmt::format("{}: {} has changed since its runs; record them all again", file.string(), source));
    }
    if (!shares_a_source)
      throw InputError(file.string() + ": its runs are of another program; record without --add");
    if (other.flags != run.flags) check_sizes_are_variables(file, other, observation);
  }
}

}  // namespace cyclecast::recording
