#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/diagnostic.hpp"

namespace cyclecast {

// what() is the phrase in plain words; whoever faces the user words it in their own.
struct Failure : std::runtime_error {
  explicit Failure(Phrase why) : std::runtime_error(why.text(plain_words)), phrase(std::move(why)) {}
  Phrase phrase;
};

// The user can mend this. The message reads "place: what is wrong; the cure". Exit status 2.
struct InputError : Failure {
  using Failure::Failure;
  [[nodiscard]] InputError at(const Phrase& place) const { return InputError(place + ": " + phrase); }
};

// The input is fine, but this part of it cannot be modelled or measured. Exit status 1.
struct Unsupported : Failure {
  explicit Unsupported(Diagnostic why) : Failure(why.sentence()), unknown(std::move(why)) {}
  Diagnostic unknown;
};

// "did you mean 'x'?" when a choice is close to `typed`, otherwise "choose from a, b, c".
[[nodiscard]] std::string suggest(std::string_view typed, const std::vector<std::string>& choices);

}  // namespace cyclecast
