#include "validation/measurement/setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/setup/cyclecast_setup.h"

namespace cyclecast {
namespace {

class SetupTable : public cyclecast_data {
 public:
  explicit SetupTable(JobData& data) : cyclecast_data{}, data_(data), sizes_(data.job().sizes) {
    for (const ArrayNeed& need : data.arrays.needs()) {
      if (need.passed) pointers_.push_back(need.name);
    }
    for (const JobCall& call : data.job().calls) {
      sizes_.insert(call.planned.sizes.begin(), call.planned.sizes.end());
      for (const Input& input : call.kernel().inputs) {
        const bool is_pointer = input.type.kind == ValueType::Kind::pointer;
        add_once(is_pointer ? pointers_ : scalars_, is_pointer ? outer_name(call, input) : input.name);
      }
    }
    has = [](cyclecast_data* table, const char* name) -> int { return of(table).knows(name); };
    size = [](cyclecast_data* table, const char* name) { return of(table).size_of(name); };
    array = [](cyclecast_data* table, const char* name) { return of(table).start_of(name); };
    bytes = [](cyclecast_data* table, const char* name) { return of(table).bytes_of(name); };
    allocate = [](cyclecast_data* table, const char* name, size_t count) {
      return of(table).renew(name, count);
    };
    set_pointer = [](cyclecast_data* table, const char* name, void* pointer) {
      of(table).replace(name, pointer);
    };
    set_value = [](cyclecast_data* table, const char* name, double value) { of(table).assign(name, value); };
    fail = [](cyclecast_data*, const char* message) {
      throw InputError(fmt::format("the set-up says: {}", message));
    };
  }

 private:
  static constexpr std::size_t object_bytes = 1 << 16;

  static SetupTable& of(cyclecast_data* table) { return *static_cast<SetupTable*>(table); }

  void require(const std::string& name, const std::vector<std::string>& known, std::string_view kind) const {
    if (std::ranges::count(known, name) > 0) return;
    throw InputError(
        fmt::format("the set-up asks for the {} '{}', and {} has none (cyclecast_has tells); {}", kind, name,
                    data_.job().calls.size() == 1 ? data_.job().calls.front().call->name : "the workload",
                    known.empty() ? "remove that call" : suggest(name, known)));
  }

  [[nodiscard]] bool knows(const std::string& name) const {
    return sizes_.contains(name) ||
           std::ranges::count(pointers_, name) + std::ranges::count(scalars_, name) > 0;
  }

  [[nodiscard]] std::int64_t size_of(const std::string& name) const {
    std::vector<std::string> names;
    for (const auto& [known, value] : sizes_) {
      if (!known.starts_with('~')) names.push_back(known);
    }
    require(name, names, "size");
    return sizes_.at(name);
  }

  // Empty for an object, or anything else that no loop walks through.
  [[nodiscard]] std::optional<std::size_t> array_named(const std::string& name) const {
    require(name, pointers_, "array or object");
    const auto& needs = data_.arrays.needs();
    const auto found = std::ranges::find(needs, name, &ArrayNeed::name);
    return found == needs.end() || !found->passed ? std::nullopt : std::optional(found - needs.begin());
  }

  void* start_of(const std::string& name) {
    if (const auto index = array_named(name)) return data_.arrays.start(*index);
    return data_.objects.contains(name) ? data_.objects[name] : renew(name, object_bytes);
  }

  [[nodiscard]] std::size_t bytes_of(const std::string& name) const {
    const auto index = array_named(name);
    return index ? data_.arrays.bytes(*index) : object_bytes;
  }

  void* renew(const std::string& name, std::size_t count) {
    const auto index = array_named(name);
    if (!index) return data_.objects[name] = data_.blocks.emplace_back(count + 1).data();
    return data_.arrays.allocate(*index,
                                 std::max<std::int64_t>(count, data_.arrays.needs()[*index].range.end));
  }

  void replace(const std::string& name, void* pointer) {
    if (const auto index = array_named(name)) data_.arrays.adopt(*index, static_cast<std::byte*>(pointer), 0);
    data_.objects[name] = pointer;
  }

  void assign(const std::string& name, double value) {
    require(name, scalars_, "value");
    data_.values[name] = value;
  }

  JobData& data_;
  SizeValues sizes_;
  std::vector<std::string> pointers_, scalars_;
};

}  // namespace

void run_setup(void* function, JobData& data) {
  SetupTable table(data);
  reinterpret_cast<decltype(&cyclecast_setup)>(function)(&table);
}

}  // namespace cyclecast
