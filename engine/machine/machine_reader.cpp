#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "engine/machine/machine_file.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_caches = 6;

template <class Enum>
Enum read_choice(const Setting& value, std::span<const std::string_view> names) {
  const std::string word = folded_key(trimmed(value.text()));
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) {
    value.fail(fmt::format("'{}' is unknown; {}", value.text(), suggest(word, {names.begin(), names.end()})));
  }
  return static_cast<Enum>(found - names.begin());
}

double read_positive(const Setting& value, Dimension dimension) {
  const double number = value.value_in(dimension);
  if (number == 0) value.fail("this cannot be zero; give a positive value");
  return number;
}

struct KeyReader {
  const Setting& value;

  void operator()(std::string* text) const { *text = trimmed(value.text()); }
  void operator()(bool* flag) const { *flag = value.flag(); }
  void operator()(Isa* isa) const { *isa = read_choice<Isa>(value, isa_names); }
  void operator()(Duplex* duplex) const { *duplex = read_choice<Duplex>(value, duplex_names); }
  void operator()(const MachineKey::Count& count) const {
    *count.value = static_cast<int>(value.integer(count.least, count.most));
  }
  void operator()(const MachineKey::Number& number) const {
    *number.value = value.number();
    if (*number.value < number.least || *number.value > number.most) {
      value.fail(fmt::format("{} is out of range; give {} to {}", *number.value, number.least, number.most));
    }
  }
  void operator()(const MachineKey::Measure& measure) const {
    *measure.value =
        measure.may_be_zero ? value.value_in(measure.dimension) : read_positive(value, measure.dimension);
  }
  void operator()(const MachineKey::Mix& mix) const {
    if (!value.is_table()) {
      for (double* rate : mix.values) *rate = 0;
      *mix.values.front() = read_positive(value, mix.dimension);
      return;
    }
    for (std::size_t i = 0; i < mix_names.size(); ++i) {
      const auto rate = *mix.values.front() == 0 ? value.at(mix_names[i]) : value.find(mix_names[i]);
      if (rate) *mix.values[i] = read_positive(*rate, mix.dimension);
    }
  }
};

std::optional<Setting> find_path(const Setting& root, const std::vector<std::string>& path) {
  std::optional<Setting> found = root;
  for (const std::string& key : path) {
    if (found) found = found->find(key);
  }
  return found;
}

Setting require_path(Setting root, const std::vector<std::string>& path) {
  for (const std::string& key : path) root = root.at(key);
  return root;
}

// With `complete`, required tables and keys must be there.
void read_table(const MachineTable& table, const Setting& root, bool complete) {
  const auto setting =
      complete && table.required ? require_path(root, table.path) : find_path(root, table.path);
  if (!setting) return;
  // Looking for every key first keeps a valid one from being taken for a misspelling of a missing one.
  for (const MachineKey& key : table.keys) {
    if (const auto value = setting->find(key.name)) std::visit(KeyReader{*value}, key.target);
  }
  for (const MachineKey& key : table.keys) {
    if (complete && key.required) (void)setting->at(key.name);
  }
}

void read_provenance(const Setting& root, Machine& machine) {
  const auto table = root.find("provenance");
  for (std::size_t group = 0; table && group < figure_group_names.size(); ++group) {
    const auto entry = table->find(figure_group_names[group]);
    if (!entry) continue;
    Provenance& provenance = machine.provenance[static_cast<FigureGroup>(group)];
    provenance.standing = read_choice<Standing>(entry->at("standing"), standing_names);
    const auto source =
        provenance.standing == Standing::published ? entry->at("source") : entry->find("source");
    provenance.source = source ? source->text() : "";
  }
}

void read_shares(const Setting& root, const std::string& name, std::map<std::string, double>& shares) {
  const auto table = find_path(root, {"calibration", name});
  if (!table) return;
  for (const auto& [figure, share] : table->entries()) shares[figure] = share.number();
}

void read_figures(const Setting& root, Machine& machine, bool complete) {
  if (const auto name = root.find("name")) machine.name = name->text();
  if (const auto description = root.find("description")) machine.description = description->text();
  read_provenance(root, machine);
  read_shares(root, "spreads", machine.spreads);
  read_shares(root, "residuals", machine.residuals);
  for (const MachineTable& table : tables_of(machine)) read_table(table, root, complete);
}

std::vector<Cache> named_caches(const Setting& table) {
  const auto entries = table.entries();
  if (entries.empty() || entries.size() > most_caches) {
    table.fail(fmt::format("there are {} caches; describe 1 to {}", entries.size(), most_caches));
  }
  std::vector<Cache> caches;
  for (const auto& [name, cache] : entries) {
    const std::string lower = lower_case(name);
    const bool is_word = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
    const bool is_taken =
        lower == "mem" || lower == "core" ||
        std::ranges::any_of(caches, [&](const Cache& other) { return lower_case(other.name) == lower; });
    if (name.empty() || !is_word || is_taken) {
      cache.fail("this cannot name a cache; use letters and digits, such as L2, and each name once");
    }
    caches.push_back({.name = name});
    if (lower.size() == 2 && lower[0] == 'l') caches.back().name[0] = 'L';
  }
  return caches;
}

// Blames the deepest part of `path` that the tree has.
[[noreturn]] void fail_near(Setting root, const std::vector<std::string>& path, const std::string& problem) {
  for (const std::string& key : path) {
    const auto next = root.find(key);
    if (!next) break;
    root = *next;
  }
  root.fail(problem);
}

void check_caches(const Machine& machine, const Setting& root) {
  const double line = machine.line.value;
  if (line < 16 || line > 4096 || line != static_cast<double>(std::bit_floor(static_cast<unsigned>(line)))) {
    fail_near(root, {"line"}, "no cache line is that long; give a power of two from 16 B to 4 KiB");
  }
  if (machine.caches.front().victim) {
    fail_near(root, {"caches", machine.caches.front().name, "victim"},
              "the first cache has nothing to take victims from; set it to false");
  }
  constexpr Bytes largest{0x1p40};
  for (const Cache& cache : machine.caches) {
    if (cache.size < machine.line * cache.ways || cache.size > largest) {
      fail_near(root, {"caches", cache.name, "size"},
                fmt::format("{} holds {}; give between one line per way and 1 TiB", cache.name,
                            readable(cache.size)));
    }
  }
}

void check_machine(const Machine& machine, const Setting& root) {
  check_caches(machine, root);
  const Topology& topology = machine.topology;
  const int largest = topology.cores_per_domain(), domains = topology.domains_per_socket;
  if (largest * domains < topology.cores_per_socket || largest + domains - 1 > topology.cores_per_socket) {
    fail_near(root, {"topology", topology.largest_domain > 0 ? "largest_domain" : "cores_per_socket"},
              fmt::format("{} cores do not make {} NUMA domains of at most {}; change cores_per_socket, "
                          "domains_per_socket or largest_domain",
                          topology.cores_per_socket, domains, largest));
  }
  const auto& cpus = cpu_names(machine.target.isa);
  if (std::ranges::find(cpus, machine.target.cpu) == cpus.end()) {
    fail_near(root, {"target", "cpu"},
              fmt::format("LLVM knows no {} CPU '{}'; {}", isa_names[static_cast<int>(machine.target.isa)],
                          machine.target.cpu, suggest(machine.target.cpu, cpus)));
  }
  if (!std::has_single_bit(static_cast<unsigned>(machine.target.vector_bits))) {
    fail_near(root, {"target", "vector_bits"},
              "no vector is that wide; give 128, 256, 512 or another power of two");
  }
}

void check_accelerator(const Machine& machine, const Setting& file) {
  constexpr double least_sector = 8, largest_sector = 256;
  const double sector = machine.accelerator ? machine.accelerator->sector.value : least_sector;
  if (sector < least_sector || sector > largest_sector || sector != std::exp2(std::round(std::log2(sector))))
    file.at("accelerator").at("sector").fail("give a power of two from 8 B to 256 B");
}

}  // namespace

void check_format(const Setting& file) {
  const auto format = file.find("format");
  if (format && format->number() != machine_format) {
    format->fail(fmt::format("this version reads format {} only; upgrade Cyclecast", machine_format));
  }
}

Machine read_machine(const Setting& file) {
  check_format(file);
  Machine machine;
  machine.caches = named_caches(file.at("caches"));
  if (file.find("accelerator")) machine.accelerator.emplace();
  read_figures(file, machine, true);
  if (const auto core = file.find("core")) machine.core = read_port_model(*core, machine.target.isa);
  file.reject_unknown_keys();
  check_machine(machine, file);
  check_accelerator(machine, file);
  return machine;
}

void change_machine(Machine& machine, const Setting& changes) {
  if (changes.find("core")) {
    const Setting merged = Setting::parse("[core]\n", machine.name)
                               .overlaid(Setting::parse(port_model_toml(machine.core), machine.name))
                               .overlaid(changes);
    machine.core = read_port_model(merged.at("core"), machine.target.isa);
    merged.at("core").reject_unknown_keys();
    changes.at("core").accept_all_keys();
  }
  if (const auto device = changes.find("accelerator"); device && !machine.accelerator) {
    device->fail(
        Phrase::of("this machine has no accelerator; first attach one, as with <set accelerator=h100>"));
  }
  read_figures(changes, machine, false);
  changes.reject_unknown_keys();
  check_machine(machine, changes);
  check_accelerator(machine, changes);
}

void attach_accelerator(Machine& machine, const Setting& file) {
  machine.accelerator.emplace();
  machine.provenance.erase(FigureGroup::accelerator);
  (void)file.at("accelerator");
  read_table(tables_of(machine).back(), file, true);
  check_accelerator(machine, file);
  read_provenance(file, machine);
  file.reject_unknown_keys();
}

std::set<FigureGroup> groups_set_by(const Setting& layer) {
  Machine machine{.accelerator = Accelerator{}};
  if (const auto caches = layer.find("caches")) {
    for (const auto& entry : caches->entries()) machine.caches.push_back({.name = entry.first});
  }
  std::set<FigureGroup> groups;
  if (layer.find("core")) groups.insert(FigureGroup::core);
  for (const MachineTable& table : tables_of(machine)) {
    const auto setting = find_path(layer, table.path);
    for (const MachineKey& key : table.keys) {
      if (setting && setting->find(key.name)) groups.insert(key.group);
    }
  }
  return groups;
}

}  // namespace cyclecast
