#include <ostream>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/report/json.hpp"
#include "engine/report/machine_report.hpp"

namespace cyclecast {
namespace {

// Null for a figure that was not given.
struct KeyJson {
  Json operator()(const std::string* text) const { return text->empty() ? Json() : Json(*text); }
  Json operator()(const bool* flag) const { return *flag; }
  Json operator()(const Isa* isa) const { return isa_names[static_cast<int>(*isa)]; }
  Json operator()(const Duplex* duplex) const { return duplex_names[static_cast<int>(*duplex)]; }
  Json operator()(const MachineKey::Count& count) const { return *count.value; }
  Json operator()(const MachineKey::Number& number) const { return *number.value; }
  Json operator()(const MachineKey::Measure& measure) const {
    return *measure.value == 0 && !measure.may_be_zero ? Json() : Json(*measure.value);
  }
  Json operator()(const MachineKey::Mix& mix) const {
    Json rates;
    for (std::size_t i = 0; i < mix_names.size(); ++i) {
      if (*mix.values[i] > 0) rates[mix_names[i]] = *mix.values[i];
    }
    return rates;
  }
};

Json machine_object(Machine machine) {
  Json object{
      {"name", machine.name}, {"description", machine.description}, {"cores", machine.topology.cores()}};
  for (const MachineTable& table : tables_of(machine)) {
    Json* parent = &object;
    for (const std::string& key : table.path) parent = &(*parent)[key];
    for (const MachineKey& key : table.keys) (*parent)[key.name] = std::visit(KeyJson{}, key.target);
  }
  for (std::size_t i = 0; i < figure_group_names.size(); ++i) {
    const auto group = static_cast<FigureGroup>(i);
    if (group == FigureGroup::accelerator && !machine.accelerator) continue;
    const auto [standing, source] = provenance_of(machine, group);
    object["provenance"][figure_group_names[i]] = {{"standing", standing_names[static_cast<int>(standing)]},
                                                   {"source", source}};
  }
  return object;
}

}  // namespace

void write_machine_list_json(std::ostream& out, std::span<const Machine> machines) {
  write_json(out, array_of(machines, machine_object));
}

void write_machine_json(std::ostream& out, const Machine& machine) {
  write_json(out, machine_object(machine));
}

}  // namespace cyclecast
