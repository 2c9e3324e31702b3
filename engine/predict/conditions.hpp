// How a program is run: all that a prediction depends on, besides the program and the machine.
#pragma once

#include "engine/model/offload.hpp"
#include "engine/model/work.hpp"
#include "engine/program/choices.hpp"

namespace cyclecast {

enum class CacheModel { analytic, simulate };

struct Conditions {
  GivenSizes sizes;
  DataOptions data;
  Team team;
  bool cold = false;
  CacheModel cache_model = CacheModel::analytic;
  bool lenient = false;          // Sizes and choices that the program lacks are no error.
  std::optional<Launch> launch;  // Of all kernels on a device.
};

[[nodiscard]] inline Conditions unsimulated(Conditions conditions) {
  conditions.cache_model = CacheModel::analytic;
  return conditions;
}

}  // namespace cyclecast
