#pragma once

#include <string>

namespace cyclecast {

// "weight" for weight, _Z6weightd, weight_, _QMmodPweight and __mod_MOD_weight.
[[nodiscard]] std::string callee_source_name(const std::string& symbol);

// gfortran's symbol for what flang names so: __mod_MOD_weight for _QMmodPweight, and likewise a module's
// variable.
[[nodiscard]] std::string gfortran_symbol(const std::string& flang_symbol);

}  // namespace cyclecast
