// What the charts of a prediction share: their titles, and which kernels they have room for.
#pragma once

#include <string>
#include <vector>

#include "engine/explore/sweep.hpp"

namespace cyclecast::plot {

// "jacobi.c on xeon-e5-2680".
[[nodiscard]] std::string subject_of(const Prediction& prediction);

// Of those that are modelled and take time, the `most` longest, in their own order. Notes say what is left
// out.
[[nodiscard]] std::vector<std::size_t> shown_kernels(const Prediction& prediction, std::size_t most,
                                                     std::vector<std::string>& notes);
[[nodiscard]] std::vector<std::size_t> shown_kernels(const Sweep& sweep, std::size_t most,
                                                     std::vector<std::string>& notes);

// The indices of the `most` largest times above zero, in order.
[[nodiscard]] std::vector<std::size_t> longest(const std::vector<Seconds>& times, std::size_t most,
                                               std::vector<std::string>& notes);

}  // namespace cyclecast::plot
