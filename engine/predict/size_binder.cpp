#include "engine/predict/size_binder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Fortran's size(a, 2) and lbound(a, 2) are a.size2 and a.lower2.
std::string without_inquiry(std::string text) {
  for (const auto& [call, member] : {std::pair{"size(", ".size"}, {"lbound(", ".lower"}}) {
    if (!text.starts_with(call) || !text.ends_with(')')) continue;
    const auto arguments = split(text.substr(0, text.size() - 1).substr(std::string_view(call).size()), ',');
    if (!arguments.empty()) return arguments.front() + member + (arguments.size() > 1 ? arguments[1] : "1");
  }
  return text;
}

std::string plain_spelling(std::string_view name) {
  std::string text = without_inquiry(lower_case(name)) + ".";
  for (const auto& [from, to] :
       {std::pair{"->", "."}, {"%", "."}, {"()", ""}, {"[0]", ""}, {"_.", "."}, {" ", ""}}) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from))
      text.replace(at, std::string_view(from).size(), to);
  }
  if (text.starts_with("this.")) text.erase(0, 5);
  return "." + text;
}

bool is_internal(const Size& size) { return size.name.starts_with('~'); }

std::string as_flag(const std::string& name) {
  const bool plain = name.find_first_of("[]()*' ") == std::string::npos;
  return fmt::format(fmt::runtime(plain ? "-p {}=1000" : "-p \"{}=1000\""), name);
}

int bytes_of(const Size& size, const Kernel& kernel) {
  const auto input = std::ranges::find(kernel.inputs, size.name, &Input::name);
  return input == kernel.inputs.end() ? 8 : input->type.bytes;
}

}  // namespace

bool means(std::string_view typed, std::string_view name) {
  return plain_spelling(name).ends_with(plain_spelling(typed));
}

const std::pair<const std::string, double>* given_size(const std::map<std::string, double>& given,
                                                       const Size& size, const Kernel& kernel) {
  if (const auto exact = given.find(size.name); exact != given.end()) return &*exact;
  const std::pair<const std::string, double>* best = nullptr;
  for (const auto& entry : given) {
    // In C, n and N are two sizes.
    const bool taken = std::ranges::find(kernel.sizes, entry.first, &Size::name) != kernel.sizes.end();
    if (!taken && means(entry.first, size.name) &&
        (best == nullptr || entry.first.size() > best->first.size()))
      best = &entry;
  }
  return best;
}

SizeBinder::SizeBinder(const Workload& workload, const Conditions& conditions, std::string input)
    : workload_(workload), conditions_(conditions), input_(std::move(input)) {
  for (const auto& [name, expression] : workload.sizes) {
    const auto given = typed(name);
    shown_[name] = workload_sizes_[name] = given ? whole(name, *given, 8) : value_of(expression);
  }
  for (const auto& [name, value] : workload.values) (void)typed(name);
}

std::optional<double> SizeBinder::typed(const std::string& name) {
  auto found = conditions_.sizes.find(name);
  if (found == conditions_.sizes.end()) {
    found = std::ranges::find_if(conditions_.sizes, [&](const auto& entry) {
      return lower_case(entry.first) == lower_case(name) &&
             std::ranges::none_of(workload_.sizes,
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
    throw InputError(fmt::format("{}: {} = {} is not a whole number; round it", input_, name, value));
  }
  const int bits = std::min(8 * bytes, 62);  // Whether it has a sign is not known.
  if (std::abs(value) >= std::ldexp(1, bits)) {
    throw InputError(fmt::format("{}: {} = {} overflows its {}-bit integer; choose a smaller size", input_,
                                 name, value, 8 * bytes));
  }
  return static_cast<std::int64_t>(value);
}

std::int64_t SizeBinder::value_of(const Expression& expression, const SizeValues& own) {
  const auto value = expression.replaced([&](const Expression& size) -> std::optional<Expression> {
    for (const SizeValues* known : {&std::as_const(workload_sizes_), &own}) {
      if (const auto found = known->find(size.name()); found != known->end()) return found->second;
    }
    const auto given = typed(size.name());
    return shown_[size.name()] = whole(size.name(), given ? *given : wildcard_or_missing(size.name()), 8);
  });
  return value.value();
}

std::optional<double> SizeBinder::stated(const Size& size, const Kernel& kernel, const Call& call) {
  if (!workload_.sizes.empty() || !workload_.values.empty() || !call.sizes.empty() || !call.values.empty()) {
    const auto look_up = [&](const auto& table) {
      const auto exact = table.find(size.name);
      return exact != table.end() ? exact : std::ranges::find_if(table, [&](const auto& entry) {
        return std::ranges::find(kernel.sizes, entry.first, &Size::name) == kernel.sizes.end() &&
               means(entry.first, size.name);
      });
    };
    if (const auto found = look_up(call.sizes); found != call.sizes.end()) return value_of(found->second);
    if (const auto found = look_up(call.values); found != call.values.end()) return found->second;
    if (const auto found = look_up(workload_sizes_); found != workload_sizes_.end()) return found->second;
    if (const auto found = look_up(workload_.values); found != workload_.values.end())
      return typed(found->first).value_or(found->second);
  }
  const auto* given = given_size(conditions_.sizes, size, kernel);
  if (given == nullptr) return std::nullopt;
  used_.insert(given->first);
  if (!size.real) shown_[size.name] = whole(size.name, given->second, 8);
  return given->second;
}

SizeValues SizeBinder::bind(const Kernel& kernel, const Call& call, std::vector<std::string>& assumptions) {
  kernels_.push_back(&kernel);
  SizeValues values;
  for (const Size& size : kernel.sizes) {
    if (is_internal(size)) continue;
    auto value = stated(size, kernel, call);
    if (!value && size.implied) continue;
    if (!value && size.usual) {
      values[size.name] = *size.usual;
      if (!size.from_caller || size.real) continue;
      shown_.try_emplace(size.name, *size.usual);
      add_once(assumptions,
               fmt::format("{} = {}, as the program sets it (-p overrides that)", size.name, *size.usual));
      continue;
    }
    const bool from_wildcard = !value;
    if (from_wildcard) value = wildcard_or_missing(size.name);
    const std::int64_t bound =
        size.real ? comparable(*value) : whole(size.name, *value, bytes_of(size, kernel));
    values[size.name] = bound;
    if (from_wildcard && !size.real) shown_[size.name] = bound;
    if (size.from_caller && !size.real && bound != size.usual) {
      add_once(assumptions,
               fmt::format("{} = {} overrides the {} that the program sets", size.name, bound, *size.usual));
    }
  }
  return values;
}

void SizeBinder::finish() const {
  for (const auto& [name, value] : conditions_.sizes) {
    if (name == "*" || used_.contains(name) || conditions_.lenient) continue;
    std::vector<std::string> names = missing_;
    for (const auto& [known, bound] : shown_) add_once(names, known);
    // Arguments that no loop bound depends on are harmless.
    const bool is_argument = std::ranges::any_of(kernels_, [&](const Kernel* kernel) {
      return std::ranges::any_of(kernel->inputs, [&](const Input& input) { return means(name, input.name); });
    });
    if (is_argument) continue;
    throw InputError(fmt::format(
        "-p {}: {} has no size of that name; {}", name, input_,
        names.empty() ? fmt::format("its bounds are constants; for a macro, write -- -D{}={}", name, value)
                      : suggest(name, names)));
  }
  if (missing_.empty()) return;
  std::vector<std::string> flags;
  std::ranges::transform(missing_, std::back_inserter(flags), as_flag);
  throw InputError(fmt::format("{}: no value for {}; add {} with your own values, or -p '*=1000' for all",
                               input_, joined(missing_, ", "), joined(flags, " ")));
}

}  // namespace cyclecast
