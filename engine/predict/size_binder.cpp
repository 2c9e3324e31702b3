#include "engine/predict/size_binder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <ranges>
#include <utility>

#include "engine/predict/diagnostics.hpp"
#include "engine/program/size_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr int widest_size = sizeof(std::int64_t);

bool is_internal(const Size& size) { return size.name.starts_with('~'); }

int bytes_of(const Size& size, const Kernel& kernel) {
  const auto input = std::ranges::find(kernel.inputs, size.name, &Input::name);
  return input == kernel.inputs.end() ? widest_size : input->type.bytes;
}

void check_arguments(const Kernel& kernel, const Call& call) {
  const auto check = [&](const auto& table) {
    for (const auto& [argument, value] : table) {
      const auto is_meant = [&](const auto& known) {
        return means(argument, known.name) || known.name.starts_with(argument + ".");
      };
      if (std::ranges::any_of(kernel.inputs, is_meant) || std::ranges::any_of(kernel.arrays, is_meant) ||
          std::ranges::any_of(kernel.sizes, is_meant))
        continue;
      std::vector<std::string> names;
      std::ranges::transform(kernel.inputs, std::back_inserter(names), &Input::name);
      throw InputError(fmt::format("{}: {} has no argument '{}'; {}", call.place, kernel.name, argument,
                                   suggest(argument, names)));
    }
  };
  check(call.arrays);
  check(call.sizes);
  check(call.values);
}

// The least that gives a loop over it the trips which the user stated.
std::optional<double> size_from_trips(const Size& size, const Kernel& kernel, const DataOptions& data) {
  for (const SourceLoop* loop : loops_over(size, kernel)) {
    const auto trips = choice_at(data.trips, loop->position);
    if (!trips || !loop->trips->bound({{size.name, 1}}).constant()) continue;
    const auto falls_short = [&](std::int64_t value) {
      return double(loop->trips->bound({{size.name, value}}).value()) < *trips;
    };
    return double(
        *std::ranges::partition_point(std::views::iota(std::int64_t{0}, std::int64_t{1} << 48), falls_short));
  }
  return std::nullopt;
}

bool is_argument(const std::string& name, const Program& program) {
  return std::ranges::any_of(program.functions, [&](const Function& function) {
    const Kernel* kernel = function.signature();
    return kernel != nullptr &&
           std::ranges::any_of(kernel->inputs, [&](const Input& input) { return means(name, input.name); });
  });
}

}  // namespace

SizeBinder::SizeBinder(const Program& program, const Conditions& conditions)
    : program_(program), conditions_(conditions) {
  for (const auto& [name, expression] : program.sizes) {
    const auto given = typed(name);
    shown_[name] = program_sizes_[name] = given ? whole(name, *given, widest_size) : value_of(expression);
  }
  for (const auto& [name, value] : program.values) (void)typed(name);
}

std::optional<double> SizeBinder::typed(const std::string& name) {
  auto found = conditions_.sizes.find(name);
  if (found == conditions_.sizes.end()) {
    found = std::ranges::find_if(conditions_.sizes, [&](const auto& entry) {
      return lower_case(entry.first) == lower_case(name) &&
             std::ranges::none_of(program_.sizes,
                                  [&](const auto& size) { return size.first == entry.first; });
    });
  }
  if (found == conditions_.sizes.end()) return std::nullopt;
  used_.insert(found->first);
  return found->second;
}

double SizeBinder::wildcard_or_missing(const std::string& name) {
  if (const auto all = conditions_.sizes.find("*"); all != conditions_.sizes.end()) return all->second;
  add_once(missing_, name);
  return 1;
}

std::int64_t SizeBinder::whole(const std::string& name, double value, int bytes) const {
  if (value != std::floor(value)) {
    throw InputError(fmt::format("{}: {} = {} is not a whole number; round it", program_.input, name, value));
  }
  constexpr int most_bits = 62;                            // So that two sizes can be added.
  const int bits = std::min(CHAR_BIT * bytes, most_bits);  // Whether it has a sign is not known.
  if (std::abs(value) >= std::ldexp(1, bits)) {
    throw InputError(fmt::format("{}: {} = {} overflows its {}-bit integer; choose a smaller size",
                                 program_.input, name, value, CHAR_BIT * bytes));
  }
  return static_cast<std::int64_t>(value);
}

std::int64_t SizeBinder::value_of(const Expression& expression, const SizeValues& own) {
  const auto value = expression.replaced([&](const Expression& size) -> std::optional<Expression> {
    for (const SizeValues* known : {&std::as_const(program_sizes_), &own}) {
      if (const auto found = known->find(size.name()); found != known->end()) return found->second;
    }
    const auto given = typed(size.name());
    return shown_[size.name()] =
               whole(size.name(), given ? *given : wildcard_or_missing(size.name()), widest_size);
  });
  return value.value();
}

std::optional<double> SizeBinder::stated(const Size& size, const Kernel& kernel, const Call& call) {
  if (!program_.sizes.empty() || !program_.values.empty() || !call.sizes.empty() || !call.values.empty()) {
    const auto look_up = [&](const auto& table) {
      const auto exact = table.find(size.name);
      return exact != table.end() ? exact : std::ranges::find_if(table, [&](const auto& entry) {
        return std::ranges::find(kernel.sizes, entry.first, &Size::name) == kernel.sizes.end() &&
               means(entry.first, size.name);
      });
    };
    if (const auto found = look_up(call.sizes); found != call.sizes.end()) return value_of(found->second);
    if (const auto found = look_up(call.values); found != call.values.end()) return found->second;
    if (const auto found = look_up(program_sizes_); found != program_sizes_.end()) return found->second;
    if (const auto found = look_up(program_.values); found != program_.values.end())
      return typed(found->first).value_or(found->second);
  }
  const auto* given = given_size(conditions_.sizes, size, kernel);
  if (given == nullptr) return std::nullopt;
  used_.insert(given->first);
  if (!size.real) shown_[size.name] = whole(size.name, given->second, widest_size);
  return given->second;
}

BoundCall SizeBinder::bind(const Call& call) {
  const Kernel* kernel = program_.functions[call.function].signature();
  if (kernel == nullptr) return {.sizes = stream_iterations(), .sized = !conditions_.sizes.empty()};
  check_arguments(*kernel, call);
  const std::int64_t count = value_of(call.count);
  if (count < 0) throw InputError(fmt::format("{}: count is {}; make it 0 or more", call.place, count));
  return {count, kernel_sizes(*kernel, call)};
}

// The only size of a stream loop is its number of iterations, under any name.
SizeValues SizeBinder::stream_iterations() {
  constexpr double most_iterations = 1e15;  // A double counts that far exactly.
  const GivenSizes& given = conditions_.sizes;
  if (given.empty()) return {};
  if (given.size() - given.count("*") > 1 && !conditions_.lenient)
    throw InputError(
        Phrase::of("<param>: an assembly loop has one size, its iterations; give only <param n=ITERATIONS>"));
  const auto& [name, value] = *given.rbegin();
  if (value < 1 || value > most_iterations || value != std::floor(value)) {
    throw InputError(Phrase::of(
        "<param {0}>: {1} is not a number of iterations; give a whole number from 1 to 1e15", name, value));
  }
  for (const auto& size : given) used_.insert(size.first);
  const SizeValues::value_type iterations{name == "*" ? "n" : name, static_cast<std::int64_t>(value)};
  shown_.insert(iterations);
  return {iterations};
}

SizeValues SizeBinder::kernel_sizes(const Kernel& kernel, const Call& call) {
  SizeValues values;
  for (const Size& size : kernel.sizes) {
    if (is_internal(size)) continue;
    auto value = stated(size, kernel, call);
    if (!value && size.spans_pointers)
      value = size_from_trips(size, kernel, merged(merged(conditions_.data, call.data), program_.data));
    if (!value && (size.implied || (size.only_in_clauses && !size.usual))) continue;
    if (!value && size.usual) {
      values[size.name] = *size.usual;
      if (!size.from_caller || size.real) continue;
      shown_.try_emplace(size.name, *size.usual);
      add_once(diagnostics_, says::size_from_program({}, size.name, *size.usual));
      continue;
    }
    const bool from_wildcard = !value;
    if (from_wildcard) value = wildcard_or_missing(size.name);
    const std::int64_t bound =
        size.real ? comparable(*value) : whole(size.name, *value, bytes_of(size, kernel));
    values[size.name] = bound;
    if (from_wildcard && !size.real) shown_[size.name] = bound;
    if (size.from_caller && !size.real && bound != size.usual) {
      add_once(diagnostics_, says::size_overridden({}, size.name, bound, *size.usual));
    }
  }
  return values;
}

void SizeBinder::check() const {
  for (const auto& [name, value] : conditions_.sizes) {
    // Arguments that no loop bound depends on are harmless.
    if (name == "*" || used_.contains(name) || conditions_.lenient || is_argument(name, program_)) continue;
    std::vector<std::string> names = missing_;
    for (const auto& [known, bound] : shown_) add_once(names, known);
    const Phrase cure = names.empty() ? Phrase::of("its bounds are constants; for a macro, write <flags {0}>",
                                                   fmt::format("-D{}={}", name, value))
                                      : suggest(name, names);
    throw InputError(Phrase::of("<param {0}>: {1} has no size of that name; ", name, program_.input) + cure);
  }
  if (missing_.empty()) return;
  Phrase error = fmt::format("{}: no value for {}; add ", program_.input, joined(missing_, ", "));
  for (const std::string& name : missing_) error += Phrase::of("<param {0}=1000> ", name);
  throw InputError(error + Phrase::of("with your own values, or <param *=1000> for all"));
}

}  // namespace cyclecast
