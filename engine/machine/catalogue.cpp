#include "engine/machine/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "engine/machine/diagnostics.hpp"
#include "engine/machine/machine_file.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_extends_depth = 32;
constexpr int most_extended_files = 256;

fs::path catalogue_folder() { return shipped_folder("machine_models"); }

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

// The file of that name, with or without its ending.
std::optional<fs::path> toml_file(const fs::path& path) {
  std::error_code ignored;
  for (const fs::path& candidate : {path, fs::path(path) += ".toml"}) {
    if (fs::is_regular_file(candidate, ignored)) return candidate.lexically_normal();
  }
  return {};
}

// A catalogue name means the shipped file even where the working folder has one of that name.
fs::path locate(const std::string& name_or_path, const fs::path& folder, std::string_view kind) {
  const std::vector<std::string> names = names_in(folder);
  const std::string name = lower_case(trimmed(name_or_path));
  if (std::ranges::binary_search(names, name)) return folder / (name + ".toml");
  const fs::path path = name_or_path;
  if (const std::string ending = lower_case(path.extension().string());
      ending == ".yml" || ending == ".yaml") {
    throw InputError(Phrase::of(
        "{0}: this is a Kerncraft file; convert it with '<command machines import {0} -o FILE.toml>'",
        name_or_path));
  }
  if (const auto file = toml_file(path)) return *file;
  if (path.has_parent_path() || path.extension() == ".toml") return path;  // Reading it says what is wrong.
  throw InputError(fmt::format("unknown {} '{}'; {}", kind, name_or_path, suggest(name, names)));
}

// A figure that a file changes no longer has the source that its base gave it.
Setting without_stale_provenance(Setting base, const Setting& layer, const fs::path& path) {
  const auto inherited = base.find("provenance"), own = layer.find("provenance");
  for (const FigureGroup group : groups_set_by(layer)) {
    const std::string_view name = figure_group_names[static_cast<int>(group)];
    if (!inherited || !inherited->find(name)) continue;
    const std::string source = own && own->find(name) ? "" : "changed in " + path.filename().string();
    base = base.overlaid(Setting::parse(
        fmt::format("provenance.{} = {{ standing = 'estimated', source = {} }}", name, toml_string(source)),
        path.string()));
  }
  return base;
}

// Lays each file over those that it extends.
class LayerReader {
 public:
  Setting read(const fs::path& path) {
    const Setting layer = Setting::read(path);
    check_format(layer);
    const auto extends = layer.find("extends");
    Setting base = Setting::parse("", path.string());
    chain_.push_back(path);
    if (extends) {
      for (const Setting& name : extends->is_list() ? extends->items() : std::vector{*extends}) {
        base = base.overlaid(read(base_path(name)));
      }
    }
    chain_.pop_back();
    return without_stale_provenance(base, layer, path).overlaid(layer);
  }

 private:
  fs::path base_path(const Setting& name) {
    auto path = toml_file(folder_of(chain_.back()) / name.text());
    // A file may be called as the catalogue machine that it changes.
    if (!path || fs::equivalent(*path, chain_.back())) {
      if (auto shipped = toml_file(catalogue_folder() / lower_case(name.text()))) path = std::move(shipped);
    }
    if (!path) {
      name.fail(fmt::format("'{}' is neither beside this file nor in the catalogue; {}", name.text(),
                            suggest(name.text(), catalogue_names())));
    }
    if (std::ranges::any_of(chain_, [&](const fs::path& open) { return fs::equivalent(open, *path); })) {
      name.fail(fmt::format("'{}' leads back to this file; break the cycle", name.text()));
    }
    if (chain_.size() >= most_extends_depth || ++files_ > most_extended_files) {
      name.fail(fmt::format("the limit is {} files deep and {} in all; merge some", most_extends_depth,
                            most_extended_files));
    }
    return *path;
  }

  std::vector<fs::path> chain_;
  int files_ = 0;
};

void choose_accelerator(Machine& machine, const std::string& name) {
  machine.accelerator.reset();
  machine.provenance.erase(FigureGroup::accelerator);
  if (lower_case(name) == "none") return;
  attach_accelerator(machine,
                     LayerReader().read(locate(name, catalogue_folder() / "accelerators", "accelerator")));
}

}  // namespace

std::vector<std::string> catalogue_names() { return names_in(catalogue_folder()); }

Machine load_machine(const std::string& name_or_path, const std::vector<std::string>& overrides) {
  const fs::path path = locate(name_or_path, catalogue_folder(), "machine");
  Machine machine = read_machine(LayerReader().read(path));
  if (!Setting::read(path).find("name")) machine.name = path.stem().string();  // A name is not inherited.
  return overridden(std::move(machine), overrides);
}

Machine overridden(Machine machine, const std::vector<std::string>& overrides) {
  // Together, since one change may be valid only with another.
  std::optional<Setting> changes;
  for (const std::string& text : overrides) {
    const Setting change = Setting::assignment(text, "set");
    if (const auto device = change.find("accelerator"); device && device->is_text()) {
      choose_accelerator(machine, device->text());
    } else {
      changes = changes ? changes->overlaid(change) : change;
    }
    machine.overrides.push_back(text);
  }
  if (changes) change_machine(machine, *changes);
  return machine;
}

Provenance provenance_of(const Machine& machine, FigureGroup group) {
  const auto found = machine.provenance.find(group);
  return found == machine.provenance.end() ? Provenance{} : found->second;
}

Diagnostics machine_assumptions(const Machine& machine) {
  std::vector<std::string> estimated;
  for (std::size_t i = 0; i < figure_group_names.size(); ++i) {
    const auto group = static_cast<FigureGroup>(i);
    if (group != FigureGroup::accelerator && provenance_of(machine, group).standing == Standing::estimated) {
      estimated.emplace_back(figure_group_names[i]);
    }
  }
  Diagnostics assumptions;
  if (!estimated.empty())
    assumptions.push_back(says::estimated_figures({}, machine.name, joined(estimated, ", ")));
  if (!machine.overrides.empty()) {
    assumptions.push_back(says::changed_machine({}, machine.name, joined(machine.overrides, ", ")));
  }
  return assumptions;
}

std::vector<Machine> load_machines(const std::vector<std::string>& names_or_paths,
                                   const std::vector<std::string>& overrides) {
  std::vector<Machine> machines, devices;
  const auto is_device = [names = accelerator_names()](const std::string& word) {
    return std::ranges::binary_search(names, lower_case(word));
  };
  for (const std::string& word : names_or_paths) {
    if (is_device(word) && machines.empty())
      throw InputError(Phrase::of("<machine {0}>: a device needs a host; name a CPU before it", word));
    Machine machine = is_device(word) ? overridden(machines.front(), {"accelerator=" + word})
                                      : load_machine(word, overrides);
    if (is_device(word)) {
      machine.host = std::exchange(machine.name, lower_case(word));
    } else if (std::ranges::count(machines, machine.name, &Machine::name) > 0) {
      machine.name = word;
    }
    if (machine.accelerator && !is_device(word)) {
      Machine& device = devices.emplace_back(machine);
      device.host = std::exchange(device.name, machine.name + " + " + machine.accelerator->name);
      machine.accelerator.reset();
    }
    machines.push_back(std::move(machine));
  }
  std::ranges::move(devices, std::back_inserter(machines));
  return machines;
}

std::vector<std::string> accelerator_names() { return names_in(catalogue_folder() / "accelerators"); }

bool has_validated_accelerator(const Machine& machine) {
  const auto changes_it = [](const std::string& text) {
    const std::string key = lower_case(trimmed(text));
    return key.starts_with("accelerator.") || (key.starts_with("accelerator") && mentions(key, "{"));
  };
  return machine.accelerator && machine.accelerator->validated &&
         std::ranges::none_of(machine.overrides, changes_it) &&
         provenance_of(machine, FigureGroup::accelerator).standing != Standing::estimated;
}

}  // namespace cyclecast
