// Between the public structures and the engine's.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include "engine/frontend/request.hpp"
#include "engine/predict/explanation.hpp"
#include "engine/support/error.hpp"

// Outside cyclecast::api, which is all that the library exports.
namespace cyclecast::border {

[[nodiscard]] Vocabulary words_of(const api::Input& input);
[[nodiscard]] Request request_of(const api::Input& input);
[[nodiscard]] Conditions engine_conditions(const api::Conditions& conditions, const Machine& machine);

[[nodiscard]] api::Result times_of(const Prediction& prediction, const Vocabulary& words);
[[nodiscard]] api::Result whole_result(const Explanation& explanation, const Vocabulary& words);
[[nodiscard]] api::Error public_error(const Failure& failure, const Vocabulary& words);

template <class Action>
auto with_public_errors(const Vocabulary& words, const Action& action) {
  try {
    return action();
  } catch (const Failure& failure) {
    throw public_error(failure, words);
  }
}

}  // namespace cyclecast::border
