#include "engine/support/settings.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

struct Setting::Node {
  enum class Kind { table, list, text, number, flag, date };

  Kind kind = Kind::table;
  std::string key, path;  // "size", "caches.L1.size"
  Phrase place;
  std::string scalar;  // As text, whatever its kind.
  std::vector<std::shared_ptr<Node>> children;
  bool visited = false;
  std::vector<std::string> asked;  // Keys looked for in this table: the candidates for a misspelt one.
};

namespace {

using SettingNode = Setting::Node;
using SettingKind = SettingNode::Kind;
using SettingPointer = std::shared_ptr<SettingNode>;

constexpr int most_key_depth = 64;

std::string child_path(const std::string& parent, std::string_view key) {
  return parent.empty() ? std::string(key) : fmt::format("{}.{}", parent, key);
}

void convert_scalar(const toml::node& value, SettingNode& node) {
  if (const auto* text = value.as_string()) {
    node.kind = SettingKind::text;
    node.scalar = text->get();
  } else if (const auto* flag = value.as_boolean()) {
    node.kind = SettingKind::flag;
    node.scalar = flag->get() ? "true" : "false";
  } else if (const auto* integer = value.as_integer()) {
    node.kind = SettingKind::number;
    node.scalar = std::to_string(integer->get());
  } else if (const auto* real = value.as_floating_point()) {
    node.kind = SettingKind::number;
    node.scalar = fmt::format("{}", real->get());
  } else {
    node.kind = SettingKind::date;
  }
}

// Without `has_lines`, `origin` is the whole place.
SettingPointer converted(const toml::node& value, const std::string& path, const Phrase& origin,
                         bool has_lines, int depth = 0) {
  auto node = std::make_shared<SettingNode>();
  node->path = path;
  node->place = has_lines ? origin + fmt::format(":{}", std::max(1U, value.source().begin.line)) : origin;
  if (depth > most_key_depth) {
    throw InputError(fmt::format("keys nest more than {} deep; flatten them", most_key_depth))
        .at(node->place);
  }
  if (const auto* table = value.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, child] : *table) entries.emplace_back(&key, &child);
    std::ranges::sort(entries,
                      [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
    for (const auto& [key, child] : entries) {
      node->children.push_back(converted(*child, child_path(path, key->str()), origin, has_lines, depth + 1));
      node->children.back()->key = key->str();
    }
  } else if (const auto* list = value.as_array()) {
    node->kind = SettingKind::list;
    for (const auto& item : *list) {
      const std::string item_path = fmt::format("{}[{}]", path, node->children.size() + 1);
      node->children.push_back(converted(item, item_path, origin, has_lines, depth + 1));
    }
  } else {
    convert_scalar(value, *node);
  }
  return node;
}

// The exact spelling wins, since the names of sizes may differ in case alone.
SettingPointer* child_named(SettingNode& table, std::string_view key) {
  for (auto& child : table.children) {
    if (child->key == key) return &child;
  }
  const std::string folded = folded_key(key);
  for (auto& child : table.children) {
    if (child->key.size() == key.size() && folded_key(child->key) == folded) return &child;
  }
  return nullptr;
}

SettingPointer deep_copy(const SettingNode& node) {
  auto copy = std::make_shared<SettingNode>(node);
  for (auto& child : copy->children) child = deep_copy(*child);
  return copy;
}

void overlay(SettingPointer& base, const SettingNode& top) {
  if (base->kind != SettingKind::table || top.kind != SettingKind::table) {
    base = deep_copy(top);
    return;
  }
  base->place = top.place;
  base->visited = base->visited || top.visited;
  std::vector<SettingPointer> added;
  for (const auto& child : top.children) {
    if (auto* existing = child_named(*base, child->key)) {
      overlay(*existing, *child);
    } else {
      added.push_back(deep_copy(*child));
    }
  }
  base->children.insert(base->children.end(), added.begin(), added.end());
}

// toml++ recurses once for each part of a dotted key, without a limit of its own.
void refuse_deep_keys(std::string_view text, const Phrase& origin) {
  constexpr int most_dots = 1000;
  int line = 1, dots = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ',' || letter == '=') dots = 0;
    if (letter == '.' && ++dots > most_dots) {
      throw InputError(
          origin + fmt::format(":{}: more than {} dots in one key or value; shorten it", line, most_dots));
    }
  }
}

}  // namespace

std::string folded_key(std::string_view key) {
  std::string folded = lower_case(key);
  std::ranges::replace(folded, '-', '_');
  return folded;
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const bool is_control = static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f;
    quoted += is_control ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return quoted + '"';
}

Setting Setting::read(const std::filesystem::path& file) { return parse(read_text(file), file.string()); }

Setting Setting::parse(std::string_view text, const std::string& file_name) {
  refuse_deep_keys(text, file_name);
  try {
    return Setting(converted(toml::parse(text), "", file_name, true));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format(
        "{}:{}: not valid TOML ({}); mend this line: text and values with units go in straight quotes, as "
        "in size = \"32 KiB\"",
        file_name, error.source().begin.line, error.description()));
  }
}

Setting Setting::assignment(std::string_view text, std::string_view option) {
  const Phrase place = OptionUse{std::string(option), "", std::string(text)};
  const auto equals = text.find('=');
  const std::string key(trimmed(text.substr(0, equals)));
  const std::vector<std::string> keys = split(key, '.');
  if (equals == std::string_view::npos || keys.size() > most_key_depth || std::ranges::count(keys, "") > 0) {
    throw InputError(place + ": not an assignment; write KEY=VALUE");
  }
  const std::string value(trimmed(text.substr(equals + 1)));
  auto node =
      std::make_shared<Node>(Node{.kind = Node::Kind::text, .path = key, .place = place, .scalar = value});
  if (value.find_first_of("[{\"'") == 0) {
    refuse_deep_keys(value, place);
    try {
      node = converted(*toml::parse("value = " + value).get("value"), key, place, false);
    } catch (const toml::parse_error& error) {
      throw InputError(fmt::format("not valid TOML ({}); mend the value", error.description())).at(place);
    }
  }
  for (auto part = keys.end(); part != keys.begin(); --part) {
    node->key = *(part - 1);
    node = std::make_shared<Node>(
        Node{.path = joined({keys.begin(), part - 1}, "."), .place = place, .children = {node}});
  }
  return Setting(node);
}

Setting Setting::overlaid(const Setting& top) const {
  auto merged = deep_copy(*node_);
  overlay(merged, *top.node_);
  return Setting(merged);
}

std::optional<Setting> Setting::find(std::string_view key) const {
  if (!is_table()) fail(fmt::format("this must be a table; give it keys such as '{}'", key));
  add_once(node_->asked, std::string(key));
  const auto* child = child_named(*node_, key);
  if (child == nullptr) return {};
  (*child)->visited = true;
  return Setting(*child);
}

Setting Setting::at(std::string_view key) const {
  if (auto found = find(key)) return *found;
  for (const auto& child : node_->children) {
    if (child->visited) continue;
    if (const std::string cure = suggest(child->key, {std::string(key)}); cure.ends_with('?')) {
      Setting(child).fail("unknown key; " + cure);
    }
  }
  fail(fmt::format("the key '{}' is missing; add it", key));
}

std::vector<std::pair<std::string, Setting>> Setting::entries() const {
  if (!is_table()) fail("this must be a table; write { key = value, ... }");
  std::vector<std::pair<std::string, Setting>> entries;
  for (const auto& child : node_->children) {
    child->visited = true;
    entries.emplace_back(child->key, Setting(child));
  }
  return entries;
}

void Setting::reject_unknown_keys() const {
  for (const auto& child : node_->children) {
    if (is_table() && !child->visited) {
      const auto same = [&](const std::string& asked) { return folded_key(asked) == folded_key(child->key); };
      Setting(child).fail(std::ranges::any_of(node_->asked, same)
                              ? "this key is given twice, in two spellings; remove one"
                              : "unknown key; " + suggest(child->key, node_->asked));
    }
    Setting(child).reject_unknown_keys();
  }
}

void Setting::accept_all_keys() const {
  node_->visited = true;
  for (const auto& child : node_->children) Setting(child).accept_all_keys();
}

std::vector<Setting> Setting::items() const {
  if (!is_list()) fail("this must be a list; put it in square brackets");
  std::vector<Setting> items;
  items.reserve(node_->children.size());
  for (const auto& child : node_->children) items.push_back(Setting(child));
  return items;
}

bool Setting::is_table() const { return node_->kind == Node::Kind::table; }
bool Setting::is_list() const { return node_->kind == Node::Kind::list; }
bool Setting::is_text() const { return node_->kind == Node::Kind::text; }
bool Setting::is_flag() const { return node_->kind == Node::Kind::flag; }

std::string Setting::text() const {
  if (!is_text()) fail("this must be text; put one value in quotes");
  return node_->scalar;
}

bool Setting::flag() const {
  const std::string word = lower_case(trimmed(node_->scalar));
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  fail("this must be a flag; write true or false");
}

double Setting::number() const {
  const auto number = finite_number(node_->scalar);
  if (!number) fail("this must be a finite number; write one with a decimal point and no unit");
  return *number;
}

std::int64_t Setting::integer(std::int64_t least, std::int64_t most) const {
  constexpr double most_exact = 0x1p53;
  const auto number = finite_number(node_->scalar);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= most_exact || *number < least ||
      *number > most) {
    fail(
        fmt::format("'{}' does not fit here; give a whole number from {} to {}", node_->scalar, least, most));
  }
  return static_cast<std::int64_t>(*number);
}

double Setting::value_in(Dimension dimension) const {
  if (is_table() || is_list()) fail("this must be one value; write a number and its unit in quotes");
  try {
    return parse_value(node_->scalar, dimension);
  } catch (const InputError& error) {
    fail(error.phrase);
  }
}

Phrase Setting::place() const { return node_->place; }

void Setting::fail(const Phrase& problem_and_cure) const {
  throw InputError((node_->path.empty() ? "" : node_->path + ": ") + problem_and_cure).at(place());
}

}  // namespace cyclecast
