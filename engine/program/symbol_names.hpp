#pragma once

#include <string>

namespace cyclecast {

// "weight" for weight, _Z6weightd, weight_, _QMmodPweight and __mod_MOD_weight.
[[nodiscard]] std::string callee_source_name(const std::string& symbol);

}  // namespace cyclecast
