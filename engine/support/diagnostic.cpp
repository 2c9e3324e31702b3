#include "engine/support/diagnostic.hpp"
#include <algorithm>

namespace cyclecast {

Phrase Diagnostic::sentence() const {
  if (cure.empty()) return message;
  return kind->role == Role::unknown ? message + "; " + cure : message + " (" + cure + ")";
}

void add_once(Diagnostics& list, const Diagnostics& more) {
  for (const Diagnostic& diagnostic : more) add_once(list, diagnostic);
}

bool has_unknown(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& one) { return one.kind->role == Role::unknown; });
}

std::vector<std::string> sentences(const Diagnostics& list, Role role, const Vocabulary& words) {
  std::vector<std::string> texts;
  for (const Diagnostic& diagnostic : list) {
    if (diagnostic.kind->role == role) add_once(texts, diagnostic.sentence().text(words));
  }
  return texts;
}

}  // namespace cyclecast
