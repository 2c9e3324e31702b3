#include "engine/frontend/workload/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "engine/frontend/source/own_code.hpp"
#include "engine/frontend/toolchain/flags.hpp"
#include "engine/frontend/workload/diagnostics.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::int64_t format_of_recordings = 2, most_recorded_ranks = 1 << 20;
constexpr std::size_t most_recorded_calls = 20'000;

std::vector<Setting> listed_under(const Setting& parent, std::string_view key) {
  const auto list = parent.find(key);
  return list ? list->items() : std::vector<Setting>();
}

std::vector<std::pair<std::string, Setting>> named_under(const Setting& parent, std::string_view key) {
  const auto table = parent.find(key);
  return table ? table->entries() : std::vector<std::pair<std::string, Setting>>();
}

// For keys that only people and `record` read.
void skip_keys(const Setting& table, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto value = table.find(key)) value->accept_all_keys();
  }
}

int ranks_in(const Setting& root) {
  const auto ranks = root.find("ranks");
  return ranks ? static_cast<int>(ranks->integer(1, most_recorded_ranks)) : 1;
}

class RecordingReader {
 public:
  RecordingReader(const std::filesystem::path& file, const std::string& only)
      : root_(Setting::read(file)), folder_(std::filesystem::absolute(file).parent_path()), only_(only) {
    const auto name = root_.find("name");
    recorded_.program = {.title = name ? name->text() : file.stem().string(), .order = CallOrder::in_turn};
  }

  RecordedProgram read() && {
    skip_keys(root_, {"format", "threads", "run"});
    run().ranks = ranks_in(root_);
    if (const auto clock = root_.find("clock")) run().host_clock = {std::max(0.0, clock->number())};
    read_labels();
    read_launch();
    recorded_.macros = figures(root_, "macros");
    for (const auto& [header, hash] : named_under(root_, "headers")) check_unchanged(folder_ / header, hash);
    for (const Setting& unit : listed_under(root_, "unit")) read_source(unit);
    for (const Setting& phase : root_.at("phase").items()) read_phase(phase);
    read_doubts();
    root_.reject_unknown_keys();
    if (recorded_.program.calls.empty()) {
      root_.fail(only_.empty() ? "it has no calls; record the program again"
                               : fmt::format("no call to '{}'; {}", only_, suggest(only_, names_)));
    }
    if (!changed_.empty()) {
      root_.fail(Phrase::of(
          "{0} changed after the recording was made; build the program and '<command record>' it again",
          joined(changed_, ", ")));
    }
    return std::move(recorded_);
  }

 private:
  WholeRun& run() { return recorded_.run; }

  void read_labels() {
    for (const auto& [name, value] : named_under(root_, "sizes")) run().labels[name] = value.number();
    for (const auto& [name, range] : named_under(root_, "recorded")) {
      if (!run().labels.contains(name)) range.fail("this label is not under [sizes]; add it there");
      for (const Setting& value : range.items()) run().recorded_at[name].insert(value.number());
      if (range.items().empty()) range.fail("this is empty; give its least and its greatest value");
    }
  }

  void read_launch() {
    RecordedLaunch& launch = recorded_.launch;
    const auto folder = root_.find("folder");
    launch.folder = folder ? folder_ / folder->text() : folder_;
    for (const Setting& word : listed_under(root_, "command")) launch.command.push_back(word.text());
    for (const Setting& word : listed_under(root_, "link")) launch.link.push_back(word.text());
    if (const auto program = root_.find("program"))
      launch.program = program->integer(0, std::ssize(launch.command) - 1);
    for (const auto& [key, formula] : named_under(root_, "arguments")) {
      std::size_t word = launch.command.size();
      std::from_chars(key.data(), key.data() + key.size(), word);
      if (word >= launch.command.size())
        formula.fail("the command has no word with this number; count from 0");
      launch.arguments[word] = figure(formula);
    }
  }

  void check_unchanged(const std::filesystem::path& file, const std::optional<Setting>& hash) {
    std::error_code ignored;
    const std::string now = is_regular_file(file, ignored) ? source_hash(read_text(file)) : "";
    if (hash && hash->text() != now) add_once(changed_, file.string());
    recorded_.fingerprint += file.string() + now;
  }

  void read_source(const Setting& unit) {
    RecordedSource source{.file = folder_ / unit.at("source").text(),
                          .compiler = unit.at("compiler").text(),
                          .place = unit.place().text(plain_words)};
    const auto folder = unit.find("folder");
    source.folder = folder ? folder_ / folder->text() : folder_;
    for (const Setting& flag : listed_under(unit, "flags")) source.flags.push_back(flag.text());
    if (std::error_code ignored; !is_regular_file(source.file, ignored))
      unit.at("source").fail(
          fmt::format("there is no file '{}'; put it back, or give its new path", source.file.string()));
    check_unchanged(source.file, unit.find("hash"));
    recorded_.sources.push_back(std::move(source));
  }

  [[nodiscard]] Formula figure(const Setting& setting) const {
    if (!setting.is_text()) return setting.number();
    Formula formula;
    try {
      formula = Formula::parse(setting.text());
    } catch (const InputError& error) {
      setting.fail(error.phrase);
    }
    for (const std::string& name : formula.names()) {
      if (!recorded_.run.labels.contains(name))
        setting.fail(fmt::format("'{}' is not a label; add it under [sizes]", name));
    }
    return formula;
  }

  [[nodiscard]] Formula figure_or(const Setting& table, std::string_view key, double fallback) const {
    const auto setting = table.find(key);
    return setting ? figure(*setting) : Formula(fallback);
  }

  [[nodiscard]] Formulas figures(const Setting& table, std::string_view key) const {
    Formulas formulas;
    for (const auto& [name, setting] : named_under(table, key)) formulas[name] = figure(setting);
    return formulas;
  }

  void read_phase(const Setting& table) {
    skip_keys(table, {"loop"});
    Phase phase{figure_or(table, "repeats", 1), figure_or(table, "touched_bytes", 0)};
    if (!named_under(table, "rough").empty())
      note_rough(table, phase.rough_figures,
                 table.find("loop") ? "the loop at " + table.at("loop").text() : "a phase");
    for (const Setting& call : listed_under(table, "call")) read_call(call);
    for (const Setting& row : listed_under(table, "library")) {
      skip_keys(row, {"caller", "rough"});
      phase.libraries.push_back(
          {row.at("name").text(), figure(row.at("calls")), figure(row.at("nanoseconds"))});
    }
    for (const Setting& row : listed_under(table, "mpi")) {
      skip_keys(row, {"caller", "rough"});
      const auto bytes = row.find("bytes");
      phase.messages.push_back({row.at("name").text(), figure(row.at("calls")), figure(row.at("nanoseconds")),
                                bytes ? std::optional(figure(*bytes)) : std::nullopt});
    }
    if (!only_.empty()) phase = {phase.repeats};
    run().phases.push_back(std::move(phase));
  }

  static void note_rough(const Setting& table, std::vector<RoughFit>& fits, const std::string& owner) {
    for (const auto& [name, miss] : named_under(table, "rough"))
      fits.push_back({name + " of " + owner, miss.number()});
  }

  int function_number(const Setting& table) {
    const auto last = static_cast<std::int64_t>(recorded_.sources.size()) - 1;
    const auto source = static_cast<std::size_t>(table.at("unit").integer(0, last));
    const auto place_in = [](auto& list, const auto& item) -> std::size_t {
      add_once(list, item);
      return std::ranges::find(list, item) - list.begin();
    };
    const RecordedFunction function{source,
                                    place_in(recorded_.sources[source].symbols, table.at("function").text())};
    return static_cast<int>(place_in(recorded_.functions, function));
  }

  void read_call(const Setting& table) {
    if (run().calls.size() == most_recorded_calls)
      table.fail(fmt::format("a recording has at most {} calls; record a simpler run", most_recorded_calls));
    skip_keys(table, {"caller", "loops", "varying"});
    Call call{table.find("name").value_or(table.at("function")).text(), table.place().text(plain_words)};
    add_once(names_, call.name);
    if (!only_.empty() && only_ != call.name && only_ != table.at("function").text())
      return table.accept_all_keys();
    call.function = function_number(table);
    for (const auto& [argument, array] : named_under(table, "arrays")) call.arrays[argument] = array.text();
    ObservedCall observed{.phase = static_cast<int>(run().phases.size()),
                          .count = figure_or(table, "count", 1),
                          .sizes = figures(table, "sizes"),
                          .turns = figures(table, "turns"),
                          .branch = figures(table, "branch"),
                          .mispredict = figures(table, "mispredict"),
                          .trips = figures(table, "trips"),
                          .locality = figures(table, "locality"),
                          .span = figures(table, "span"),

                          .allocations = figure_or(table, "allocations", 0),
                          .allocated_bytes = figure_or(table, "allocated_bytes", 0),
                          .temporaries = figure_or(table, "temporaries", 0),
                          .operations = figure(table.at("operations"))};
    observed.sizes.merge(figures(table, "values"));
    if (const auto divided = table.find("divided")) observed.in_team = divided->flag();
    note_rough(table, observed.rough_figures, call.name);
    recorded_.program.calls.push_back(std::move(call));
    run().calls.push_back(std::move(observed));
  }

  void read_doubts() {
    for (const Setting& unknown : listed_under(root_, "unknown"))
      run().diagnostics.push_back(
          says::not_observed({}, unknown.at("function").text(), unknown.at("cause").text()));
    if (const auto unmatched = root_.find("unmatched"); unmatched && unmatched->number() > 0)
      run().diagnostics.push_back(says::runs_differ({}, unmatched->number()));
  }

  Setting root_;
  std::filesystem::path folder_;
  const std::string& only_;
  RecordedProgram recorded_;
  std::vector<std::string> names_, changed_;
};

}  // namespace

std::optional<int> recorded_ranks(const std::filesystem::path& file) {
  if (lower_case(file.extension().string()) != ".toml") return std::nullopt;
  const Setting root = Setting::read(file);
  const auto format = root.find("format");
  if (!format || format->integer(1, std::numeric_limits<int>::max()) != format_of_recordings)
    return std::nullopt;
  return ranks_in(root);
}

std::vector<std::string> flags_under(const RecordedProgram& recorded, const RecordedSource& source,
                                     const GivenSizes& labels) {
  toolchain::Flags flags = toolchain::flags_in(source.flags);
  for (toolchain::Flag& flag : flags) {
    const auto macro = recorded.macros.find(flag.operand.substr(0, flag.operand.find('=')));
    if (flag.name == "-D" && macro != recorded.macros.end())
      flag.operand = fmt::format("{}={:.0f}", macro->first, std::round(macro->second.at(labels)));
  }
  return toolchain::words_of(flags);
}

RecordedProgram read_recording(const std::filesystem::path& file, const std::string& only) {
  return RecordingReader(file, only).read();
}

}  // namespace cyclecast
