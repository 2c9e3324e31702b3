#include "engine/predict/entry.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

namespace cyclecast {
namespace {

constexpr int real_argument_registers = 8;  // On both instruction sets.

// With the least common length of its containers that gives each derived size its value.
SizeValues with_lengths(SizeValues sizes, const Kernel& kernel) {
  constexpr std::int64_t longest = std::int64_t{1} << 40;
  for (const DerivedSize& derived : kernel.derived) {
    const auto wanted = sizes.find(derived.name);
    if (wanted == sizes.end()) continue;
    const Expression open = derived.value.bound(sizes);
    std::set<std::string> lengths;
    open.collect_sizes(lengths);
    const auto falls_short = [&](std::int64_t length) {
      SizeValues tried;
      for (const std::string& name : lengths) tried[name] = length;
      return open.bound(tried).constant() < wanted->second;
    };
    std::int64_t enough = 1;  // Doubling first keeps a product of lengths from overflowing.
    while (enough < longest && falls_short(enough)) enough *= 2;
    if (enough == longest) continue;
    const std::int64_t length =
        *std::ranges::partition_point(std::views::iota(std::int64_t{0}, enough + 1), falls_short);
    for (const std::string& name : lengths) sizes[name] = length;
  }
  return sizes;
}

class EntryBuilder {
 public:
  EntryBuilder(const BoundKernel& bound, const control::Skeleton& skeleton, const EntrySetting& setting)
      : bound_(bound),
        kernel_(bound.kernel),
        skeleton_(skeleton),
        setting_(setting),
        sizes_(with_lengths(bound.sizes, bound.kernel)),
        entry_{.team = setting.team, .effort = setting.effort} {}

  control::Entry build() {
    pass_arguments();
    for (const Input& input : kernel_.inputs) {
      if (input.home.offsets.empty()) continue;
      const auto holder = value_at(input.home, input.home.offsets.size() - 1), value = value_of(input);
      if (holder && value)
        entry_.memory.push_back({*holder + input.home.offsets.back(), input.type.bytes, *value});
    }
    for (const RowTable& table : kernel_.tables) add_table(table);
    add_short_texts();
    for (const EmittedReading& call : setting_.readings) add_delivery(call);
    for (const Obtained& obtained : kernel_.obtained) add_stored(obtained);
    return std::move(entry_);
  }

 private:
  [[nodiscard]] std::optional<std::uint64_t> number(const Expression& expression) const {
    return expression.bound(sizes_).constant();
  }

  [[nodiscard]] std::optional<std::uint64_t> global_address(const std::string& symbol) const {
    const auto found = skeleton_.addresses.find(symbol);
    return found == skeleton_.addresses.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::uint64_t array_address(int array) const {
    const auto pair = std::ranges::find(kernel_.derived, array, &DerivedSize::last);
    if (const auto bytes = sizes_.find(DerivedSize::distance + std::to_string(array)); bytes != sizes_.end())
      return start_of(pair->first) + bytes->second;
    return start_of(array);
  }

  [[nodiscard]] std::uint64_t start_of(int array) const {
    const auto& home = kernel_.arrays[array].home;
    const auto global =
        home && home->argument < 0 && home->offsets.empty() ? global_address(home->global) : std::nullopt;
    return global.value_or(control::first_array + setting_.arrays[array] * control::region_bytes);
  }

  [[nodiscard]] std::optional<std::uint64_t> value_of(const Input& input) const {
    if (input.type.kind == ValueType::Kind::integer) return number(input.value);
    if (input.type.kind != ValueType::Kind::pointer) return std::nullopt;
    if (input.array < 0)
      return control::first_object + (&input - kernel_.inputs.data()) * control::region_bytes;
    const auto offset = number(input.value);
    return offset ? std::optional(array_address(input.array) + *offset) : std::nullopt;
  }

  // Of what lies at the first `steps` of a home's offsets.
  [[nodiscard]] std::optional<std::uint64_t> value_at(const Home& home, std::size_t steps) const {
    if (steps == 0 && home.argument < 0) return global_address(home.global);
    if (steps == 0 && copied_objects_.contains(home.argument)) return copied_objects_.at(home.argument);
    const auto input = std::ranges::find_if(kernel_.inputs, [&](const Input& each) {
      return each.home.argument == home.argument && each.home.global == home.global &&
             std::ranges::equal(each.home.offsets, std::span(home.offsets).first(steps));
    });
    return input == kernel_.inputs.end() ? std::nullopt : value_of(*input);
  }

  void pass_arguments() {
    const control::Convention& convention = skeleton_.convention;
    std::uint64_t stack = control::stack_start + convention.return_address_bytes;
    std::size_t integers = 0;
    int reals = 0;
    for (int argument = 0; argument < std::ssize(kernel_.parameters); ++argument) {
      const ValueType type = kernel_.parameters[argument];
      const auto value = value_at({argument}, 0);
      if (argument == kernel_.static_chain) {
        if (value) entry_.registers.emplace_back(convention.static_chain, *value);
        continue;
      }
      const bool is_integer = type.kind == ValueType::Kind::integer || type.kind == ValueType::Kind::pointer;
      if (type.kind == ValueType::Kind::real && reals++ < real_argument_registers) continue;
      if (is_integer && integers < convention.arguments.size()) {
        const control::Slot place = convention.arguments[integers++];
        if (value) entry_.registers.emplace_back(place, type.bytes > 4 ? *value : std::uint32_t(*value));
        continue;
      }
      if (is_integer && value) entry_.memory.push_back({stack, 8, *value});
      if (type.kind == ValueType::Kind::other) copied_objects_[argument] = stack;
      stack += (type.bytes + 7) / 8 * 8;
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> value_of(const Obtained& obtained) const {
    const auto value = number(obtained.value);
    return value && obtained.array >= 0 ? array_address(obtained.array) + *value : value;
  }

  void add_delivery(const EmittedReading& call) {
    const Obtained& obtained = kernel_.obtained[call.obtained];
    const Reading& reading = *obtained.reading;
    if (const auto value = value_of(obtained)) {
      entry_.deliveries.push_back({call.frame, call.site, reading.argument, reading.offset,
                                   obtained.type.bytes, *value, reading.replaces_default});
    }
  }

  void add_stored(const Obtained& obtained) {
    if (obtained.holder < 0) return;
    const auto& home = kernel_.arrays[obtained.holder].home;
    const auto start = home ? value_at(*home, home->offsets.size()) : array_address(obtained.holder);
    const auto offset = number(obtained.offset), value = value_of(obtained);
    if (start && offset && value) entry_.memory.push_back({*start + *offset, obtained.type.bytes, *value});
  }

  // A std::string that is made of a C string, as for std::stoi(argv[1]), is taken to hold a word.
  void add_short_texts() {
    constexpr std::uint64_t letters = 8;
    const auto in_a_string = [](const Position& position) {
      return position.file.starts_with("basic_string.");
    };
    for (int frame = 0; frame < std::ssize(skeleton_.frames); ++frame) {
      const auto& calls = skeleton_.function_of(frame).calls;
      for (int site = 0; site < std::ssize(calls); ++site) {
        if (calls[site].callee == "strlen" && std::ranges::any_of(calls[site].origin, in_a_string))
          entry_.deliveries.push_back({.frame = frame, .site = site, .bits = letters});
      }
    }
  }

  void add_table(const RowTable& table) {
    SizeValues sizes = sizes_;
    if (table.row_loop >= 0) {
      const auto mean = bound_.loops[table.row_loop].given_trips;
      if (!mean) return;
      sizes[RowTable::row_length] = std::int64_t(setting_.long_rows ? std::ceil(*mean) : std::floor(*mean));
    }
    const auto first = table.first.bound(sizes).constant(), step = table.step.bound(sizes).constant();
    if (!first || !step) return;
    entry_.tables.push_back(
        {array_address(table.array), std::uint64_t(table.slot_bytes), std::uint64_t(table.member),
         *first + (table.rows < 0 ? 0 : array_address(table.rows)), std::uint64_t(*step)});
  }

  const BoundKernel& bound_;
  const Kernel& kernel_;
  const control::Skeleton& skeleton_;
  const EntrySetting& setting_;
  SizeValues sizes_;
  control::Entry entry_;
  std::map<int, std::uint64_t> copied_objects_;  // By argument: where it lies on the stack.
};

}  // namespace

control::Entry entry_of(const BoundKernel& bound, const control::Skeleton& skeleton,
                        const EntrySetting& setting) {
  return EntryBuilder(bound, skeleton, setting).build();
}

}  // namespace cyclecast
