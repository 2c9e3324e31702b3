// What a call costs, from the callee's symbol.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/machine/port_model.hpp"
#include "engine/program/library_functions.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast {

struct PricedCall {
  CallPrice price;
  int arguments = 1;  // In vector registers.
  std::optional<Diagnostic> assumption;
};

// The user's price if there is one, else the machine file's. Vector forms are known by the names that glibc,
// SVML, SLEEF, AMD's LibM and Arm's libraries give them.
[[nodiscard]] std::optional<PricedCall> listed_price(const std::string& symbol,
                                                     const std::map<std::string, Cycles>& given,
                                                     const PortModel& model, int vector_bits);

// For the library's small functions, which no machine file lists.
[[nodiscard]] PricedCall library_price(const std::string& symbol, const LibraryFunction& function);

// Of a typical call to a math function or a small function of the library; else 0.
[[nodiscard]] double typical_instructions(const std::string& symbol);

// Of a callee that does nothing.
[[nodiscard]] Cycles bare_call(const PortModel& model);

// The unknown that calls to these symbols leave.
[[nodiscard]] Diagnostic unpriced_calls(const std::vector<std::string>& symbols);

// memcpy and its kin, and OpenMP's runtime: other terms of the model account for what they do.
[[nodiscard]] bool is_priced_elsewhere(std::string_view symbol);

}  // namespace cyclecast
