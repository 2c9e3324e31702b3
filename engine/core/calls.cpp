#include "engine/core/calls.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "engine/core/diagnostics.hpp"
#include "engine/core/math_instructions.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct MathFunction {
  std::string name;  // Of the scalar form: "exp", "expf".
  int lanes = 1;     // 0: as many as a register holds.
};

int take_lanes(llvm::StringRef& text) {
  unsigned lanes = 0;
  return text.consumeInteger(10, lanes) || lanes > 64 ? 0 : int(lanes);
}

// "exp4" and "log104": the lanes are a power of two at the end.
MathFunction with_trailing_lanes(llvm::StringRef name) {
  for (const int lanes : {16, 8, 4, 2}) {
    if (name.consume_back(std::to_string(lanes))) return {name.str(), lanes};
  }
  name.consume_back("x");
  return {name.str(), 0};
}

MathFunction math_function(llvm::StringRef symbol) {
  if (symbol.consume_front("_ZGV")) {  // _ZGVdN4vv_pow
    auto rest = symbol.substr(2);
    const int lanes = take_lanes(rest);
    return {math_function(rest.split('_').second).name, lanes};
  }
  if (symbol.consume_front("__svml_"))
    return with_trailing_lanes(symbol.split('_').first);  // __svml_expf8_ha
  if (symbol.consume_front("Sleef_")) {                   // Sleef_expd4_u10
    auto function = with_trailing_lanes(symbol.split('_').first);
    if (function.name.ends_with('d')) function.name.pop_back();
    return function;
  }
  if (symbol.consume_front("amd_vrd") || symbol.consume_front("amd_vrs")) {  // amd_vrs8_expf
    const int lanes = take_lanes(symbol);
    return {symbol.split('_').second.str(), lanes};
  }
  if (const bool sve = symbol.consume_front("armpl_sv");
      sve || symbol.consume_front("armpl_v")) {  // armpl_vexpq_f64
    const bool single = symbol.contains("_f32");
    return {symbol.split('_').first.drop_back(sve || symbol.split('_').first.empty() ? 0 : 1).str() +
                (single ? "f" : ""),
            sve      ? 0
            : single ? 4
                     : 2};
  }
  if (symbol.starts_with("__") && symbol.consume_back("_finite")) symbol = symbol.substr(2);
  return {symbol.lower()};
}

int vector_arguments(std::string_view name) {
  return starts_with_any(name, {"pow", "atan2", "hypot", "fmod", "fmin", "fmax", "remainder"}) ? 2 : 1;
}

// As a machine file lists a function: "expf_256", or else "expf", or else "exp".
struct MathKeys {
  std::vector<std::string> keys;
  int lanes = 1;

  MathKeys(const MathFunction& function, int vector_bits) {
    constexpr int narrowest_vector = 128;  // Bits: SSE and NEON.
    const bool single = function.name.ends_with('f') && function.name != "erf" && function.name != "modf";
    const int element_bits = single ? 32 : 64;
    lanes = function.lanes > 0 ? function.lanes : std::max(narrowest_vector, vector_bits) / element_bits;
    if (lanes > 1)
      keys.push_back(fmt::format("{}_{}", function.name, std::max(narrowest_vector, lanes * element_bits)));
    keys.push_back(function.name);
    if (single) keys.push_back(function.name.substr(0, function.name.size() - 1));
  }

  [[nodiscard]] auto find_in(const auto& table) const {
    const auto key =
        std::ranges::find_if(keys, [&](const std::string& each) { return table.contains(each); });
    return key == keys.end() ? table.end() : table.find(*key);
  }

  // Lacking a figure for the vector form, it is taken to be twice as fast for each element.
  [[nodiscard]] double factor_on(const std::string& key) const {
    return key == keys.front() ? 1 : std::max(1.0, lanes / 2.0);
  }
};

std::optional<PricedCall> machine_price(const MathFunction& function, const PortModel& model,
                                        int vector_bits) {
  const MathKeys listed(function, vector_bits);
  const auto found = listed.find_in(model.calls);
  if (found == model.calls.end()) return std::nullopt;
  const std::string& key = listed.keys.front();
  const double factor = listed.factor_on(found->first);
  const CallPrice price{found->second.throughput * factor,
                        found->second.latency + found->second.throughput * (factor - 1)};
  const auto basis = found->first == key ? "the machine file's price"
                                         : fmt::format("estimated from the price of {}", found->first);
  return PricedCall{price, vector_arguments(function.name),
                    says::call_price({}, key, price.throughput.value, basis)};
}

}  // namespace

std::optional<PricedCall> listed_price(const std::string& symbol, const std::map<std::string, Cycles>& given,
                                       const PortModel& model, int vector_bits) {
  const auto function = math_function(symbol);
  const auto source_name = lower_case(callee_source_name(symbol));
  for (const auto& [name, cycles] : given) {
    const auto typed = lower_case(name.substr(name.rfind(':') + 1));
    if (name == symbol || typed == source_name || typed == function.name)
      return PricedCall{{cycles, cycles}, vector_arguments(function.name)};
  }
  return machine_price(function, model, vector_bits);
}

PricedCall library_price(const std::string& symbol, const LibraryFunction& function) {
  constexpr double instructions_per_cycle = 2;  // A judgement, for integer code with many branches.
  const Cycles price{function.instructions / instructions_per_cycle};
  const auto basis = fmt::format("estimated from {} instructions, as {} for {}", function.instructions,
                                 function.measured ? "measured" : "guessed", function.name);
  return {{price, price}, 0, says::call_price({}, callee_source_name(symbol), price.value, basis)};
}

double typical_instructions(const std::string& symbol) {
  if (const auto function = library_function(symbol)) return function->instructions;
  const MathFunction function = math_function(symbol);
  const MathKeys listed(function, 0);
  const auto& counts = math_instructions();
  // callgrind cannot run AVX-512, whose forms do the same steps on wider registers.
  const auto widest =
      listed.keys.front().ends_with("_512") ? counts.find(function.name + "_256") : counts.end();
  if (widest != counts.end()) return widest->second;
  const auto found = listed.find_in(counts);
  return found == counts.end() ? 0 : found->second * listed.factor_on(found->first);
}

Cycles bare_call(const PortModel& model) {
  // A call, a jump through the linkage table and a return, and one more for the registers that are saved.
  constexpr double branches_per_bare_call = 4;
  return branches_per_bare_call * std::max(model.taken_branch, Cycles{1});
}

Diagnostic unpriced_calls(const std::vector<std::string>& symbols) {
  std::vector<std::string> names;
  for (const std::string& symbol : symbols) add_once(names, callee_source_name(symbol));
  const bool several = names.size() > 1;
  const auto calls = names.front() == "*" && !several
                         ? "a call through a pointer"
                         : fmt::format("the call{} to {}", several ? "s" : "", joined(names, ", "));
  Diagnostic unknown = says::unpriced_call({}, calls, several ? "them" : "it");
  for (const auto& callee : names) unknown.cure += Phrase::of(" <call {0}=CYCLES>", callee);
  return unknown;
}

bool is_priced_elsewhere(std::string_view symbol) {
  return starts_with_any(symbol, {"memcpy", "memset", "memmove", "__memcpy", "__memset", "__memmove",
                                  "__kmpc_", "GOMP_", "omp_"});
}

}  // namespace cyclecast
