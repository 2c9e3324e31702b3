// What a prediction has to tell besides its figures. Each kind is one constant, which holds its only wording:
//
//   inline constexpr DiagnosticOf<int> open_loop{"data-dependent-trips", Role::unknown,
//       "data decides how often the loop on line {0} repeats", "give the mean with <trips {0}=N>"};
//
// and open_loop(place, 12) makes one. Logic asks diagnostic.is(open_loop), and never reads the words.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "engine/support/phrase.hpp"
#include "engine/support/position.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

enum class Role {
  unknown,     // This part cannot be modelled, so no total that covers it is given.
  assumption,  // The figures rest on it.
  note         // A fact, such as what the compiler did.
};

struct DiagnosticKind {
  std::string_view name;  // As in the JSON.
  Role role = Role::note;
  std::string_view message, cure;  // Patterns of Phrase::of. The cure may be empty.
};

struct Diagnostic {
  const DiagnosticKind* kind = nullptr;
  Position place;  // Empty if it concerns the whole input.
  Phrase message, cure;

  [[nodiscard]] bool is(const DiagnosticKind& wanted) const { return kind == &wanted; }
  // "message; cure" for an unknown, else "message (cure)".
  [[nodiscard]] Phrase sentence() const;
  bool operator==(const Diagnostic&) const = default;
};

template <class... Figures>
struct DiagnosticOf : DiagnosticKind {
  [[nodiscard]] Diagnostic operator()(Position place, const Figures&... figures) const {
    return {this, std::move(place), Phrase::of(message, figures...), Phrase::of(cure, figures...)};
  }
};

using Diagnostics = std::vector<Diagnostic>;

// Appends what the list does not hold yet.
void add_once(Diagnostics& list, const Diagnostics& more);

[[nodiscard]] bool has_unknown(const Diagnostics& diagnostics);

// The distinct sentences of those with this role.
[[nodiscard]] std::vector<std::string> sentences(const Diagnostics& list, Role role, const Vocabulary& words);

// A value, or why there is none.
template <class Value>
class OrUnknown {
 public:
  OrUnknown(Value value = {}) : content_(std::move(value)) {}
  OrUnknown(Diagnostic unknown) : content_(std::move(unknown)) {}

  explicit operator bool() const { return content_.index() == 0; }
  const Value& operator*() const { return std::get<Value>(content_); }
  Value& operator*() { return std::get<Value>(content_); }
  const Value* operator->() const { return &**this; }
  Value* operator->() { return &**this; }
  [[nodiscard]] const Diagnostic& unknown() const { return std::get<Diagnostic>(content_); }

 private:
  std::variant<Value, Diagnostic> content_;
};

}  // namespace cyclecast
