#pragma once

#include <string>

#include "engine/report/plot/chart.hpp"
#include "validation/suites/validation.hpp"

namespace cyclecast {

[[nodiscard]] plot::Chart validation_chart(const Validation& validation);
[[nodiscard]] std::string validation_page(const Validation& validation, const Vocabulary& words);

}  // namespace cyclecast
