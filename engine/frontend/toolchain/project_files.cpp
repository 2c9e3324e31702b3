#include "engine/frontend/toolchain/project_files.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace fs = std::filesystem;
namespace {

std::vector<std::string> command_words(const llvm::json::Object& entry) {
  std::vector<std::string> words;
  if (const auto* arguments = entry.getArray("arguments")) {
    for (const auto& argument : *arguments) words.emplace_back(argument.getAsString().value_or(""));
    return words;
  }
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> tokens;
  llvm::cl::TokenizeGNUCommandLine(entry.getString("command").value_or(""), saver, tokens);
  return {tokens.begin(), tokens.end()};
}

// Only flags that shape the code are taken, so a database cannot make the compiler load or write anything.
std::vector<std::string> code_flags(const std::vector<std::string>& words, const fs::path& folder) {
  std::vector<std::string> flags;
  for (std::size_t i = 1; i < words.size(); ++i) {
    llvm::StringRef word = words[i];
    const auto operand = [&] { return word.empty() && i + 1 < words.size() ? words[++i] : word.str(); };
    if (word == "-include-pch") continue;
    for (const char* flag : {"-I", "-isystem", "-iquote", "-idirafter", "-include"}) {
      if (word.consume_front(flag)) flags.insert(flags.end(), {flag, (folder / operand()).string()});
    }
    for (const char* flag : {"-D", "-U"}) {
      if (word.consume_front(flag)) flags.push_back(flag + operand());
    }
    if (starts_with_any(word, {"-O", "-std=", "-cpp", "-f", "-mprefer-"}) &&
        !starts_with_any(word,
                         {"-flto", "-fplugin", "-fpass-plugin", "-fmodule", "-fdeps", "-fprofile", "-fsave",
                          "-fdump", "-fopt-info", "-fsanitize", "-fdiagnostics", "-fcolor"})) {
      flags.push_back(word.str());
    }
  }
  return flags;
}

std::optional<RecordedFlags> look_up(const fs::path& source, const fs::path& database) {
  auto parsed = llvm::json::parse(read_text(database));
  const std::string problem = parsed ? "it is not a list" : llvm::toString(parsed.takeError());
  if (!parsed || parsed->getAsArray() == nullptr) {
    throw InputError(Phrase::of("{0}: {1}; generate it again, or pass <compile-commands none>",
                                database.string(), problem));
  }
  for (const auto& value : *parsed->getAsArray()) {
    const auto* entry = value.getAsObject();
    if (entry == nullptr) continue;
    const fs::path folder = database.parent_path() / entry->getString("directory").value_or("").str();
    std::error_code ignored;
    if (fs::equivalent(folder / entry->getString("file").value_or("").str(), source, ignored)) {
      return RecordedFlags{database, code_flags(command_words(*entry), folder)};
    }
  }
  return std::nullopt;
}

// The names after `keyword` at the start of a line.
std::vector<std::string> names_after(llvm::StringRef keyword, const fs::path& file) {
  std::vector<std::string> names;
  for (const auto& line : split(lower_case(read_text(file)), '\n')) {
    llvm::StringRef rest = llvm::StringRef(line).ltrim();
    if (!rest.consume_front(keyword) || rest.find_first_of(" \t,:") != 0) continue;
    if (const auto colons = rest.find("::"); colons != llvm::StringRef::npos) rest = rest.substr(colons + 2);
    names.emplace_back(rest.ltrim().take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }));
  }
  return names;
}

void add_providers(const fs::path& user, const std::map<std::string, fs::path>& providers,
                   std::set<fs::path>& seen, std::vector<fs::path>& ordered) {
  for (const auto& name : names_after("use", user)) {
    const auto provider = providers.find(name);
    if (provider == providers.end() || !seen.insert(provider->second).second) continue;
    add_providers(provider->second, providers, seen, ordered);
    ordered.push_back(provider->second);
  }
}

}  // namespace

std::optional<RecordedFlags> recorded_flags(const fs::path& source, const fs::path& database) {
  constexpr auto name = "compile_commands.json";
  std::error_code ignored;
  if (database == "none") return std::nullopt;
  if (!database.empty()) {
    auto found =
        look_up(source, fs::absolute(fs::is_directory(database, ignored) ? database / name : database));
    if (!found) {
      throw InputError(
          Phrase::of("{0}: no entry for {1}; add the file to the build, or give its flags after <flags>",
                     database.string(), source.string()));
    }
    return found;
  }
  for (fs::path folder = fs::absolute(source).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    for (const fs::path& candidate : {folder / name, folder / "build" / name}) {
      if (fs::is_regular_file(candidate, ignored)) return look_up(source, candidate);
    }
  }
  return std::nullopt;
}

std::vector<fs::path> module_sources(const fs::path& source, const std::vector<fs::path>& folders) {
  if (names_after("use", source).empty()) return {};
  std::map<std::string, fs::path> providers;
  for (const auto& name : names_after("module", source)) providers.emplace(name, source);
  for (const auto& folder : folders) {
    std::error_code ignored;
    const std::set<fs::path> files(fs::directory_iterator(folder, ignored), {});
    for (const auto& file : files) {
      const std::string ending = lower_case(file.extension().string());
      if (ending != ".f" && ending != ".for" && !ending.starts_with(".f9") && !ending.starts_with(".f0"))
        continue;
      for (const auto& name : names_after("module", file)) providers.emplace(name, file);
    }
  }
  std::set<fs::path> seen{source};
  std::vector<fs::path> ordered;
  add_providers(source, providers, seen, ordered);
  return ordered;
}

}  // namespace cyclecast
