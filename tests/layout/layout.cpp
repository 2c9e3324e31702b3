#include "tests/layout/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using Lines = std::vector<std::string>;

const Lines stages{"support", "machine", "program", "counting", "frontend", "core",
                   "cache",   "model",   "predict", "explore",  "advice",   "report"};
const Lines frontend_stages{"offload", "toolchain", "source", "binary", "matching", "prebuilt", "workload"};
const Lines llvm_users{"support", "machine", "frontend", "core"};

// Empty if the path has no folder at that depth.
std::string folder_of(const std::string& path, std::size_t depth = 0) {
  const Lines parts = split(path, '/');
  return depth + 1 < parts.size() ? parts[depth] : "";
}

bool holds(const Lines& list, const std::string& word) { return std::ranges::count(list, word) > 0; }

bool comes_later(const Lines& order, const std::string& one, const std::string& other) {
  return holds(order, one) && std::ranges::find(order, one) > std::ranges::find(order, other);
}

// The first group of each match, in the lines that hold `hint`: std::regex is slow.
Lines captures(const std::string& text, std::string_view hint, const std::regex& pattern) {
  Lines found;
  for (const std::string& line : split(text, '\n')) {
    if (line.find(hint) == std::string::npos) continue;
    std::copy(std::sregex_token_iterator(line.begin(), line.end(), pattern, 1), {},
              std::back_inserter(found));
  }
  return found;
}

Lines own_includes(const std::string& text) {
  static const std::regex include("^#include \"(.*)\"");
  return captures(text, "#include \"", include);
}

std::string within_engine(const std::string& include) {
  constexpr std::string_view root = "engine/";
  return include.starts_with(root) ? include.substr(root.size()) : "";
}

std::string module_of(const std::string& path) { return path.substr(0, path.rfind('.')); }

Lines flags_in(const std::string& text) {
  static const std::regex literal(R"re("((?:[^"\\]|\\.)*)")re");
  static const std::regex flag(R"((?:^|[ ('])(--[a-z][-a-z]*|-[pfm](?![-\w(.])|--(?= |$)))");
  Lines flags;
  for (const std::string& line : split(text, '\n')) {
    if (line.find('-') == std::string::npos) continue;
    for (const std::string& words : captures(line, "\"", literal)) {
      if (words == "-f") continue;  // How many flags of compilers begin.
      std::ranges::copy(captures(words, "-", flag), std::back_inserter(flags));
    }
  }
  return flags;
}

}  // namespace

Tree read_tree(const std::filesystem::path& folder) {
  Tree tree;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".cpp" || entry.path().extension() == ".hpp")
      tree[entry.path().lexically_relative(folder)] = read_text(entry.path());
  }
  return tree;
}

Lines folder_breaches(const Tree& tree) {
  Lines breaches;
  std::set<std::string> present;
  for (const auto& [path, text] : tree) {
    present.insert(folder_of(path));
    const std::string part = folder_of(path) == "frontend" ? folder_of(path, 1) : "";
    if (!holds(stages, folder_of(path)) || (!part.empty() && !holds(frontend_stages, part)))
      breaches.push_back(path + " lies in no stage");
  }
  for (const std::string& stage : stages) {
    if (!present.contains(stage)) breaches.push_back(stage + " is missing");
  }
  return breaches;
}

Lines backward_includes(const Tree& tree) {
  Lines breaches;
  for (const auto& [path, text] : tree) {
    for (const std::string& include : own_includes(text)) {
      const std::string header = within_engine(include);
      const bool in_frontend = folder_of(path) == "frontend" && folder_of(header) == "frontend";
      if (header.empty() || comes_later(stages, folder_of(header), folder_of(path)) ||
          (in_frontend && comes_later(frontend_stages, folder_of(header, 1), folder_of(path, 1))))
        breaches.push_back(fmt::format("{} includes {}", path, include));
    }
  }
  return breaches;
}

Lines include_cycles(const Tree& tree) {
  std::map<std::string, std::set<std::string>> uses;
  for (const auto& [path, text] : tree) {
    for (const std::string& include : own_includes(text))
      uses[module_of(path)].insert(module_of(within_engine(include)));
    uses[module_of(path)].erase(module_of(path));
  }
  Lines cycles, trail;
  std::set<std::string> seen;
  const auto visit = [&](const auto& again, const std::string& module) -> void {
    if (const auto start = std::ranges::find(trail, module); start != trail.end())
      cycles.push_back(joined({start, trail.end()}, " > ") + " > " + module);
    if (!uses.contains(module) || !seen.insert(module).second) return;
    trail.push_back(module);
    for (const std::string& used : uses.at(module)) again(again, used);
    trail.pop_back();
  };
  for (const auto& [module, used] : uses) visit(visit, module);
  return cycles;
}

Lines stray_llvm(const Tree& tree) {
  Lines breaches;
  for (const auto& [path, text] : tree) {
    if (!holds(llvm_users, folder_of(path)) && text.find("#include <llvm") != std::string::npos)
      breaches.push_back(path);
  }
  return breaches;
}

Lines repeated_diagnostic_kinds(const Tree& tree) {
  static const std::regex kind(R"re("([-a-z0-9]+)",\s*Role::)re");
  Lines repeated;
  std::set<std::string> seen;
  for (const auto& [path, text] : tree) {
    if (text.find("Role::") == std::string::npos) continue;
    Lines code = split(text, '\n');
    std::erase_if(code, [](const std::string& line) { return line.starts_with("//"); });
    for (const std::string& name : captures(joined(code, " "), "Role::", kind)) {
      if (!seen.insert(name).second) repeated.push_back(name);
    }
  }
  return repeated;
}

Lines spelt_flags(const Tree& tree, const Lines& flags) {
  Lines breaches;
  for (const auto& [path, text] : tree) {
    for (const std::string& flag : flags_in(text)) {
      if (flag.size() == 2 || holds(flags, flag)) breaches.push_back(fmt::format("{} spells {}", path, flag));
    }
  }
  return breaches;
}

Lines long_flags_in(const Tree& tree) {
  static const std::regex flag("[\", ](--[a-z][-a-z]*)");
  Lines flags;
  for (const auto& [path, text] : tree) {
    for (const std::string& each : captures(text, "--", flag)) add_once(flags, each);
  }
  return flags;
}

}  // namespace cyclecast
