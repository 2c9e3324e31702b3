#include "engine/machine/port_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// In the order of the enumerations.
const std::vector<std::string> instruction_kind_names{
    "load",     "store",   "indexed_load", "indexed_store", "masked_store", "gather",  "scatter", "add",
    "multiply", "fma",     "divide",       "sqrt",          "estimate",     "minmax",  "compare", "blend",
    "logic",    "shuffle", "permute",      "convert",       "move",         "address", "nop",     "atomic",
    "any"};
const std::vector<std::string> precision_suffixes{"", "_int", "_f32", "_f64"};
const std::vector<std::string> branch_fusion_names{"none", "compare", "arithmetic"};
const std::vector<std::string> indexed_slot_names{"never", "three-operands", "always"};

constexpr std::array class_widths{InstructionClass::any_width, InstructionClass::scalar, 128, 256, 512};
// Far beyond any real core: they only catch a wrong unit.
constexpr Cycles slowest_instruction{1e4}, slowest_call{1e9};

const std::map<std::string, InstructionClass, std::less<>>& classes_by_name() {
  static const auto classes = [] {
    std::map<std::string, InstructionClass, std::less<>> all;
    for (std::size_t kind = 0; kind < instruction_kind_names.size(); ++kind) {
      for (std::size_t precision = 0; precision < precision_suffixes.size(); ++precision) {
        for (const int bits : class_widths) {
          const InstructionClass each{InstructionKind(kind), Precision(precision), bits};
          all.emplace(each.name(), each);
        }
      }
    }
    return all;
  }();
  return classes;
}

template <class Choice>
Choice read_core_choice(const Setting& setting, const std::vector<std::string>& names) {
  const auto typed = setting.text();
  const auto found = std::ranges::find(names, folded_key(typed), folded_key);
  if (found == names.end()) setting.fail(fmt::format("'{}' is no choice; {}", typed, suggest(typed, names)));
  return Choice(found - names.begin());
}

Cycles read_core_cycles(const Setting& setting, Cycles most = slowest_instruction) {
  const auto cycles = setting.quantity<Cycles>();
  if (cycles > most) setting.fail(fmt::format("too long; the limit is {:g} cy", most.value));
  return cycles;
}

std::optional<Cycles> find_core_cycles(const Setting& table, std::string_view key) {
  const auto setting = table.find(key);
  return setting ? std::optional(read_core_cycles(*setting)) : std::nullopt;
}

PortDemand read_port_demand(const Setting& setting) {
  if (setting.is_text()) return {{setting.text()}};
  PortDemand demand;
  const auto on = setting.at("on");
  for (const auto& port : on.is_list() ? on.items() : std::vector{on}) demand.on.push_back(port.text());
  if (demand.on.empty()) on.fail("no port is named; name at least one");
  demand.busy = find_core_cycles(setting, "busy").value_or(demand.busy);
  return demand;
}

Correction read_correction(const Setting& table) {
  Correction correction{.throughput = find_core_cycles(table, "throughput"),
                        .latency = find_core_cycles(table, "latency"),
                        .burst_stalls_loads = find_core_cycles(table, "burst_stalls_loads"),
                        .stalls_loads = find_core_cycles(table, "stalls_loads"),
                        .slowest = find_core_cycles(table, "slowest")};
  if (const auto waits = table.find("waits_for_destination"))
    correction.waits_for_destination = waits->flag();
  if (correction.throughput == Cycles{0}) {
    table.at("throughput")
        .fail("the throughput is zero; give the cycles per instruction, such as \"0.5 cy\"");
  }
  if (const auto ports = table.find("ports")) {
    correction.ports.emplace();
    for (const auto& demand : ports->items()) correction.ports->push_back(read_port_demand(demand));
  }
  if (const auto slots = table.find("slots")) {
    correction.slots = slots->number();
    if (*correction.slots < 0 || *correction.slots > 1000) slots->fail("out of range; give 0 to 1000 slots");
  }
  return correction;
}

void read_corrections(const Setting& table, Isa isa, PortModel& model) {
  for (const auto& [name, entry] : table.entries()) {
    const auto named = InstructionClass::named(name);
    if (const auto mnemonic = named ? std::nullopt : Mnemonic::named(name, isa)) {
      model.mnemonics[*mnemonic] = read_correction(entry);
      continue;
    }
    if (!named) {
      entry.fail(fmt::format(
          "'{}' is no instruction class, nor a mnemonic that LLVM knows; write "
          "MNEMONIC[_imm|_load|_store|_mask][_BITS] or KIND[_int|_f32|_f64][_scalar|_128|_256|_512], "
          "and for KIND {}",
          name, suggest(name.substr(0, name.find('_')), instruction_kind_names)));
    }
    if (named->kind == InstructionKind::any &&
        (*named != InstructionClass{InstructionKind::any} || entry.find("ports") ||
         entry.find("throughput") || entry.find("latency"))) {
      entry.fail("'any' sets only the slots of every instruction; write any = { slots = 1 }");
    }
    model.instructions[*named] = read_correction(entry);
  }
}

CallPrice read_call_price(const Setting& setting) {
  const auto throughput =
      read_core_cycles(setting.is_table() ? setting.at("throughput") : setting, slowest_call);
  const auto latency = setting.is_table() ? setting.find("latency") : std::nullopt;
  return {throughput, latency ? read_core_cycles(*latency, slowest_call) : throughput};
}

std::string toml_key(const std::string& name) {
  constexpr auto bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  return !name.empty() && name.find_first_not_of(bare) == std::string::npos ? name : toml_string(name);
}

std::string toml_cycles(Cycles cycles) { return fmt::format("\"{} cy\"", cycles.value); }

std::string port_demand_toml(const PortDemand& demand) {
  std::vector<std::string> names(demand.on.size());
  std::ranges::transform(demand.on, names.begin(), toml_string);
  if (names.size() == 1 && demand.busy == Cycles{1}) return names.front();
  const auto on = names.size() == 1 ? names.front() : "[" + joined(names, ", ") + "]";
  return fmt::format("{{ on = {}, busy = {} }}", on, toml_cycles(demand.busy));
}

std::string correction_toml(const Correction& correction) {
  std::vector<std::string> fields;
  if (correction.throughput) fields.push_back("throughput = " + toml_cycles(*correction.throughput));
  if (correction.latency) fields.push_back("latency = " + toml_cycles(*correction.latency));
  if (correction.slots) fields.push_back(fmt::format("slots = {}", *correction.slots));
  if (correction.stalls_loads) fields.push_back("stalls_loads = " + toml_cycles(*correction.stalls_loads));
  if (correction.burst_stalls_loads)
    fields.push_back("burst_stalls_loads = " + toml_cycles(*correction.burst_stalls_loads));
  if (correction.slowest) fields.push_back("slowest = " + toml_cycles(*correction.slowest));
  if (const auto waits = correction.waits_for_destination)
    fields.push_back(fmt::format("waits_for_destination = {}", *waits));
  if (correction.ports) {
    std::vector<std::string> demands(correction.ports->size());
    std::ranges::transform(*correction.ports, demands.begin(), port_demand_toml);
    fields.push_back("ports = [" + joined(demands, ", ") + "]");
  }
  return "{ " + joined(fields, ", ") + " }";
}

std::string core_keys_toml(const PortModel& model) {
  std::string text = "[core]\n";
  const auto line = [&](std::string_view key, const std::string& value, std::string_view comment) {
    text += fmt::format("{:<38} # {}\n", fmt::format("{} = {}", key, value), comment);
  };
  const auto count = [&](std::string_view key, int value, std::string_view comment) {
    if (value > 0) line(key, std::to_string(value), comment);
  };
  const auto time = [&](std::string_view key, std::optional<Cycles> value, std::string_view comment) {
    if (value) line(key, toml_cycles(*value), comment);
  };
  count("issue_width", model.issue_width, "Fused slots per cycle.");
  count("fetch_width", model.fetch_width, "Slots fetched per cycle, up to a taken branch.");
  count("loop_buffer", model.loop_buffer, "Slots of a loop that needs no fetching.");
  count("integer_units", model.integer_units, "Those that can add.");
  count("window", model.window, "Slots between issue and retirement.");
  count("scheduler", model.scheduler, "Vector operations that can wait for their operands.");
  count("scheduler_queue", model.scheduler_queue, "More that can wait in order before it.");
  count("vector_registers", model.vector_registers, "Vector results in flight.");
  line("branch_fusion", toml_string(branch_fusion_names[int(model.branch_fusion)]),
       "What shares a slot with a branch.");
  line("indexed_slot", toml_string(indexed_slot_names[int(model.indexed_slot)]),
       "When an indexed operand takes a slot.");
  line("stores_overlap", model.stores_overlap ? "true" : "false", "If false, stores count in T_nOL.");
  time("taken_branch", model.taken_branch, "From one taken branch to the next.");
  time("misprediction", model.misprediction, "Per mispredicted branch.");
  time("store_forwarding", model.store_forwarding, "From a stored value to its reload.");
  time("integer_store_forwarding", model.integer_store_forwarding, "The same in general registers.");
  time("failed_store_forwarding", model.failed_store_forwarding,
       "The same when the load spans several stores.");
  return text;
}

}  // namespace

std::string InstructionClass::name() const {
  if (kind == InstructionKind::other) return "other";
  const auto width = bits == any_width ? "" : bits == scalar ? "_scalar" : "_" + std::to_string(bits);
  return instruction_kind_names[int(kind)] + precision_suffixes[int(precision)] + width;
}

std::optional<InstructionClass> InstructionClass::named(std::string_view name) {
  const auto found = classes_by_name().find(folded_key(name));
  return found == classes_by_name().end() ? std::nullopt : std::optional(found->second);
}

Correction PortModel::correction(const InstructionClass& exact) const {
  // Integer arithmetic runs on other units, so only an entry that names it applies to it.
  const bool arithmetic = exact.kind >= InstructionKind::add && exact.kind <= InstructionKind::compare;
  const bool own_units =
      exact.precision == Precision::integer &&
      (arithmetic || (exact.kind == InstructionKind::move && exact.bits == InstructionClass::scalar));
  const auto general = instructions.find({InstructionKind::any});
  auto merged = general == instructions.end() ? Correction{} : general->second;
  for (const int bits : {InstructionClass::any_width, exact.bits}) {
    for (const auto precision : {own_units ? exact.precision : Precision::any, exact.precision}) {
      const auto found = instructions.find({exact.kind, precision, bits});
      if (found != instructions.end()) merged.refine_with(found->second);
    }
  }
  return merged;
}

Correction PortModel::correction(const Mnemonic& exact, Correction of_class) const {
  // An entry for an AVX instruction also serves its SSE form.
  for (const std::string& stem : {"v" + exact.stem, exact.stem}) {
    for (auto entry = mnemonics.lower_bound({stem}); entry != mnemonics.end() && entry->first.stem == stem;
         ++entry) {
      const Mnemonic& named = entry->first;
      if ((named.form == Mnemonic::Form::any || named.form == exact.form) &&
          (named.bits == 0 || named.bits == exact.bits))
        of_class.refine_with(entry->second);
    }
  }
  return of_class;
}

Correction PortModel::correction_of_form(const Mnemonic& exact) const {
  Correction merged;
  for (const int bits : {0, exact.bits}) {
    if (const auto found = mnemonics.find({exact.stem, exact.form, bits}); found != mnemonics.end())
      merged.refine_with(found->second);
  }
  return merged;
}

void Correction::refine_with(const Correction& entry) {
  if (entry.ports) ports = entry.ports;
  if (entry.ports || entry.throughput) throughput = entry.throughput;
  for (const auto field : {&Correction::latency, &Correction::burst_stalls_loads, &Correction::stalls_loads,
                           &Correction::slowest}) {
    if (entry.*field) this->*field = entry.*field;
  }
  if (entry.slots) slots = entry.slots;
  if (entry.waits_for_destination) waits_for_destination = entry.waits_for_destination;
}

PortModel read_port_model(const Setting& core, Isa isa) {
  PortModel model;
  if (const auto width = core.find("issue_width")) model.issue_width = int(width->integer(1, 64));
  if (const auto width = core.find("fetch_width")) model.fetch_width = int(width->integer(0, 64));
  if (const auto slots = core.find("loop_buffer")) model.loop_buffer = int(slots->integer(0, 4096));
  if (const auto units = core.find("integer_units")) model.integer_units = int(units->integer(0, 12));
  if (const auto window = core.find("window")) model.window = int(window->integer(8, 4096));
  if (const auto scheduler = core.find("scheduler")) model.scheduler = int(scheduler->integer(4, 4096));
  if (const auto queue = core.find("scheduler_queue")) model.scheduler_queue = int(queue->integer(0, 4096));
  if (const auto registers = core.find("vector_registers"))
    model.vector_registers = int(registers->integer(8, 4096));
  if (const auto fusion = core.find("branch_fusion")) {
    model.branch_fusion = read_core_choice<BranchFusion>(*fusion, branch_fusion_names);
  }
  if (const auto indexed = core.find("indexed_slot")) {
    model.indexed_slot = read_core_choice<IndexedSlot>(*indexed, indexed_slot_names);
  }
  if (const auto overlap = core.find("stores_overlap")) model.stores_overlap = overlap->flag();
  model.taken_branch = find_core_cycles(core, "taken_branch").value_or(model.taken_branch);
  model.misprediction = find_core_cycles(core, "misprediction");
  model.store_forwarding = find_core_cycles(core, "store_forwarding");
  model.integer_store_forwarding = find_core_cycles(core, "integer_store_forwarding");
  model.failed_store_forwarding = find_core_cycles(core, "failed_store_forwarding");
  if (const auto ports = core.find("extra_ports")) {
    for (const auto& [name, units] : ports->entries()) model.extra_ports[name] = int(units.integer(1, 8));
  }
  if (const auto instructions = core.find("instructions")) read_corrections(*instructions, isa, model);
  if (const auto calls = core.find("calls")) {
    for (const auto& [name, price] : calls->entries()) model.calls[lower_case(name)] = read_call_price(price);
  }
  return model;
}

std::string port_model_toml(const PortModel& model) {
  auto text = core_keys_toml(model);
  if (!model.extra_ports.empty())
    text += "\n# Units that LLVM's model lacks, and how many of each.\n[core.extra_ports]\n";
  for (const auto& [name, units] : model.extra_ports) text += fmt::format("{} = {}\n", toml_key(name), units);
  if (!model.instructions.empty() || !model.mnemonics.empty()) {
    text +=
        "\n# Where LLVM's model is wrong. Throughput is the time per independent "
        "instruction.\n[core.instructions]\n";
  }
  for (const auto& [which, correction] : model.instructions) {
    text += fmt::format("{} = {}\n", which.name(), correction_toml(correction));
  }
  for (const auto& [which, correction] : model.mnemonics)
    text += fmt::format("{} = {}\n", which.name(), correction_toml(correction));
  if (!model.calls.empty()) text += "\n# Per call. A width marks a vector form.\n[core.calls]\n";
  for (const auto& [name, price] : model.calls) {
    text += fmt::format("{} = {{ throughput = {}, latency = {} }}\n", toml_key(name),
                        toml_cycles(price.throughput), toml_cycles(price.latency));
  }
  return text;
}

}  // namespace cyclecast
