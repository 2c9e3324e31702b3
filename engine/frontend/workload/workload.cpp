#include "engine/frontend/workload/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "engine/program/choices.hpp"
#include "engine/program/size_expression.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t workload_format = 1;
constexpr std::size_t most_workload_calls = 1000;
constexpr std::size_t most_workload_entries = 1000;
constexpr std::int64_t largest_workload_size = (1LL << 53) - 1;

using NamedSettings = std::vector<std::pair<std::string, Setting>>;

// Runs `read`, and gives its complaint the setting's place.
template <class Read>
auto placed_at(const Setting& setting, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    setting.fail(error.phrase);
  }
}

// TOML reads an unquoted `grid.nx = 5` as nested tables; here it is one name.
void flatten_into(NamedSettings& flat, const Setting& table, const std::string& prefix) {
  for (const auto& [key, value] : table.entries()) {
    const std::string name = prefix + std::string(trimmed(key));
    if (value.is_table()) {
      flatten_into(flat, value, name + '.');
      continue;
    }
    if (flat.size() == most_workload_entries) {
      value.fail(fmt::format("a table has at most {} entries; remove some", most_workload_entries));
    }
    if (name.empty()) value.fail("this entry has no name; give it one");
    if (std::ranges::count(flat, name, &NamedSettings::value_type::first) > 0) {
      value.fail("this name is given twice; remove one");
    }
    flat.emplace_back(name, value);
  }
}

NamedSettings entries_under(const Setting& parent, std::string_view key) {
  NamedSettings flat;
  if (const auto table = parent.find(key)) flatten_into(flat, *table, "");
  return flat;
}

std::string word_in(const Setting& setting) {
  std::string word(trimmed(setting.text()));
  if (word.empty()) setting.fail("this is empty; give it a value or remove it");
  if (std::ranges::any_of(word, [](unsigned char letter) { return letter < ' '; })) {
    setting.fail("this holds a control character; write one line, and paths with / between folders");
  }
  return word;
}

std::string word_or(const Setting& parent, std::string_view key, const std::string& fallback) {
  const auto setting = parent.find(key);
  return setting ? word_in(*setting) : fallback;
}

Expression size_in(const Setting& setting, std::int64_t least = -largest_workload_size) {
  if (setting.is_flag()) return setting.flag() ? 1 : 0;
  if (!setting.is_text()) return setting.integer(least, largest_workload_size);
  const std::string text = setting.text();
  Expression size = placed_at(setting, [&] { return parse_size_expression(text); });
  if (size.constant().value_or(least) < least) setting.fail(fmt::format("give at least {}", least));
  return size;
}

std::map<std::string, double> values_under(const Setting& parent) {
  std::map<std::string, double> values;
  for (const auto& [name, value] : entries_under(parent, "values")) {
    values[name] = value.is_flag() ? static_cast<double>(value.flag()) : value.number();
  }
  return values;
}

std::vector<std::pair<std::string, Expression>> ordered_sizes(const Setting& root) {
  const NamedSettings entries = entries_under(root, "sizes");
  std::set<std::string> undefined;
  for (const auto& entry : entries) undefined.insert(entry.first);
  std::vector<std::pair<std::string, Expression>> sizes;
  for (const auto& [name, setting] : entries) {
    sizes.emplace_back(name, size_in(setting));
    std::set<std::string> used;
    sizes.back().second.collect_sizes(used);
    for (const auto& other : used) {
      if (other == name) setting.fail("this size is defined by itself; give it a number or use other sizes");
      if (undefined.contains(other))
        setting.fail(fmt::format("'{}' comes later; move it above this line", other));
    }
    undefined.erase(name);
  }
  return sizes;
}

// One number for all, or a table in which "*" stands for all others.
Choices choices_under(const Setting& parent, std::string_view key, ChoiceKind kind) {
  const auto setting = parent.find(key);
  if (!setting) return {};
  Choices choices;
  for (const auto& entry :
       setting->is_table() ? entries_under(parent, key) : NamedSettings{{"*", *setting}}) {
    const std::string where = entry.first == "*" ? "" : entry.first;
    const double value = entry.second.number();
    choices[where] = placed_at(entry.second, [&] { return checked_choice(kind, where, value); });
  }
  return choices;
}

DataOptions data_under(const Setting& parent) {
  DataOptions data{.branch = choices_under(parent, "branch", ChoiceKind::branch),
                   .mispredict = choices_under(parent, "mispredict", ChoiceKind::mispredict),
                   .trips = choices_under(parent, "trips", ChoiceKind::trips),
                   .locality = choices_under(parent, "locality", ChoiceKind::locality)};
  for (const auto& [array, setting] : entries_under(parent, "span")) {
    const Expression span = size_in(setting, 1);
    data.span[array] = span.constant() ? std::to_string(span.value()) : setting.text();
  }
  for (const auto& [function, setting] : entries_under(parent, "prices")) {
    const std::string text = setting.is_text() ? setting.text() : fmt::format("{}", setting.number());
    data.prices[function] = placed_at(setting, [&] { return parse_price(text); });
  }
  return data;
}

fs::path existing_file(const Setting& setting, const fs::path& folder) {
  const fs::path file = folder / word_in(setting);
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    setting.fail(
        fmt::format("there is no file '{}'; give its path from the workload's folder", file.string()));
  }
  return file;
}

// Include paths start at the workload's folder, so that it gives the same result from anywhere.
std::vector<std::string> flags_under(const Setting& parent, const fs::path& folder) {
  static constexpr std::array<std::string_view, 4> path_flags{"-I", "-isystem", "-iquote", "-idirafter"};
  const auto list = parent.find("flags");
  if (!list) return {};
  if (!list->is_list()) list->fail(R"(this must be a list; write it like ["-O2", "-fopenmp"])");
  const auto rooted = [&](const std::string& path) { return fs::absolute(folder / path).string(); };
  std::vector<std::string> flags;
  for (const auto& item : list->items()) {
    std::string flag = word_in(item);
    const auto* prefix =
        std::ranges::find_if(path_flags, [&](auto start) { return flag.starts_with(start); });
    if (!flags.empty() && std::ranges::count(path_flags, flags.back()) > 0) {
      flag = rooted(flag);
    } else if (prefix != path_flags.end() && flag != *prefix) {
      flag =
          std::string(*prefix) + rooted(std::string(trimmed(std::string_view(flag).substr(prefix->size()))));
    } else if (flag.starts_with('-') && flag.find(" -") != std::string::npos && !flag.starts_with("-D")) {
      item.fail("this holds several flags; put each in its own quotes");
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

Callee callee_in(const Setting& table, const fs::path& folder, const fs::path& common_source) {
  const auto source = common_source.empty() ? table.at("source") : table.find("source");
  return {source ? existing_file(*source, folder) : common_source, word_in(table.at("function")),
          flags_under(table, folder)};
}

Call call_in(const Setting& table, const std::string& function) {
  Call call{word_or(table, "name", function), table.place().text(plain_words)};
  if (const auto count = table.find("count")) call.count = size_in(*count, 0);
  if (const auto serial = table.find("serial")) call.serial = call.stays_on_host = serial->flag();
  for (const auto& [argument, array] : entries_under(table, "arrays")) call.arrays[argument] = word_in(array);
  for (const auto& [name, size] : entries_under(table, "sizes")) call.sizes[name] = size_in(size);
  call.values = values_under(table);
  call.data = data_under(table);
  return call;
}

std::vector<Setting> call_tables(const Setting& root) {
  if (!root.find("call") && (root.find("caches") || root.find("extends"))) {
    root.fail(Phrase::of("this is a machine file, not a workload; name it with <machine>"));
  }
  const Setting list = root.at("call");
  if (!list.is_list()) list.fail("calls are a list; start each with [[call]], in double brackets");
  auto tables = list.items();
  if (tables.empty() || tables.size() > most_workload_calls) {
    list.fail(fmt::format("a workload has 1 to {} calls; repeat one with 'count'", most_workload_calls));
  }
  return tables;
}

void check_workload_format(const Setting& root) {
  const Setting format = root.at("format");
  if (format.integer(1, std::numeric_limits<int>::max()) > workload_format) {
    format.fail(fmt::format("this Cyclecast reads format {}; use a newer Cyclecast", workload_format));
  }
}

}  // namespace

Workload read_workload(const fs::path& file, const std::string& only) {
  const Setting root = Setting::read(file);
  const fs::path folder = folder_of(file);
  check_workload_format(root);

  Workload workload{.program = {.title = word_or(root, "name", file.stem().string()),
                                .order = CallOrder::in_turn,
                                .sizes = ordered_sizes(root),
                                .values = values_under(root),
                                .data = data_under(root)},
                    .compiler = word_or(root, "compiler", ""),
                    .flags = flags_under(root, folder)};
  Program& program = workload.program;
  if (fs::path(workload.compiler).has_parent_path())
    workload.compiler = fs::absolute(folder / workload.compiler);
  if (const auto setup = root.find("setup")) workload.setup = existing_file(*setup, folder);
  if (const auto updates = root.find("updates")) program.updates = size_in(*updates, 1);
  const auto source = root.find("source");
  const fs::path common_source = source ? existing_file(*source, folder) : fs::path();
  std::vector<std::string> functions;
  for (const auto& table : call_tables(root)) {
    Callee callee = callee_in(table, folder, common_source);
    Call call = call_in(table, callee.function);
    add_once(functions, callee.function);
    if (!only.empty() && only != callee.function && only != call.name) continue;
    workload.callees.push_back(std::move(callee));
    program.calls.push_back(std::move(call));
  }
  root.reject_unknown_keys();
  if (program.calls.empty())
    throw InputError(fmt::format("{}: no call to '{}'; {}", file.string(), only, suggest(only, functions)));
  if (!only.empty()) program.updates.reset();
  return workload;
}

}  // namespace cyclecast
