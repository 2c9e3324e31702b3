// TOML files as checked trees: every value remembers its file and line, and keys that nobody read are errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/phrase.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {

// A handle to one value: a table, a list or a scalar. Accessors throw InputError, naming the place, the key
// and the cure, when the value is missing or of another kind.
class Setting {
 public:
  static Setting read(const std::filesystem::path& file);
  static Setting parse(std::string_view text, const std::string& file_name);
  // The tree for one "a.b.c=VALUE" given to the option of that name. Text needs no quotes.
  static Setting assignment(std::string_view text, std::string_view option);

  // A copy with `top` laid over it: tables merge key by key; lists and scalars replace what was there.
  [[nodiscard]] Setting overlaid(const Setting& top) const;

  // Tables. Keys match in any letter case, and '-' matches '_'.
  [[nodiscard]] Setting at(std::string_view key) const;
  [[nodiscard]] std::optional<Setting> find(std::string_view key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Setting>> entries() const;  // As spelt, in file order.
  // Throws for the first key below this value that no accessor has visited, suggesting one that was asked
  // for.
  void reject_unknown_keys() const;
  void accept_all_keys() const;  // For a part that is checked elsewhere.

  [[nodiscard]] std::vector<Setting> items() const;
  [[nodiscard]] bool is_table() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_flag() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;  // Finite.
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  // Text with a unit, such as "32 KiB" or "2.7 GHz". Finite and not negative.
  template <class Unit>
  [[nodiscard]] Unit quantity() const {
    return Unit{value_in(dimension_of(Unit{}))};
  }
  [[nodiscard]] double value_in(Dimension dimension) const;

  [[nodiscard]] Phrase place() const;  // "file:line", or the option.
  // Throws InputError: "file:line: a.b.c: problem_and_cure".
  [[noreturn]] void fail(const Phrase& problem_and_cure) const;

  struct Node;

 private:
  explicit Setting(std::shared_ptr<Node> node) : node_(std::move(node)) {}
  std::shared_ptr<Node> node_;
};

// `text` as a TOML string, with quotes and escapes.
[[nodiscard]] std::string toml_string(std::string_view text);

// A key in the one spelling by which keys are matched.
[[nodiscard]] std::string folded_key(std::string_view key);

}  // namespace cyclecast
