#include "engine/frontend/toolchain/database.hpp"

#include <llvm/Support/JSON.h>

#include <algorithm>
#include <set>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::toolchain {
namespace fs = std::filesystem;
namespace {

struct Entry {
  std::string directory, file, command;
  Words arguments;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM calls it by this name.
bool fromJSON(const llvm::json::Value& value, Entry& entry, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.mapOptional("directory", entry.directory) && object.map("file", entry.file) &&
         object.mapOptional("command", entry.command) && object.mapOptional("arguments", entry.arguments);
}

[[noreturn]] void refuse(const fs::path& database, const std::string& problem) {
  throw InputError(
      Phrase::of("{0}: {1}; generate it again, or pass <compile-commands none>", database.string(), problem));
}

// What may stand before the compiler: a launcher, its options, or a variable of the environment.
bool precedes_compiler(const std::string& word) {
  return word.starts_with('-') || mentions(word, "=") ||
         Flag{fs::path(word).filename()}.is(
             "s?ccache|buildcache|distcc|icecc|env|nice|time|cmake|scorep|nvcc_wrapper|cyclecast|wrap");
}

void read_command(const Entry& entry, RecordedCommand& recorded) {
  Words words = entry.arguments.empty() ? command_words(entry.command) : entry.arguments;
  // CMake writes these maps of C++ modules only while it builds.
  std::erase_if(words, [](const auto& word) { return word.starts_with('@') && word.ends_with(".modmap"); });
  const auto compiler = std::ranges::find_if_not(words, precedes_compiler);
  if (compiler == words.end()) refuse(recorded.database, "the entry for " + entry.file + " has no command");
  recorded.compiler = *compiler;
  recorded.arguments = with_response_files({compiler + 1, words.end()}, recorded.folder);
  for (const std::string& word : recorded.arguments) {
    if (word.starts_with('@'))
      refuse(recorded.database, "its response file " + word.substr(1) + " is missing");
  }
}

std::optional<RecordedCommand> look_up(const fs::path& source, const fs::path& database, bool named) {
  auto entries = llvm::json::parse<std::vector<Entry>>(read_text(database), "entries");
  if (!entries) refuse(database, llvm::toString(entries.takeError()));
  const fs::path home = folder_of(database);
  std::optional<RecordedCommand> recorded;
  std::set<fs::path> fortran_folders, others;
  for (const Entry& entry : *entries) {
    const fs::path file = home / entry.directory / entry.file;
    if (language_by_ending(file) == Language::fortran) fortran_folders.insert(file.parent_path());
    std::error_code ignored;
    const bool is_wanted = fs::equivalent(file, source, ignored);
    if (!is_wanted) others.insert(file.lexically_normal());
    if (recorded || !is_wanted) continue;
    recorded = {database, named, home / entry.directory};
    read_command(entry, *recorded);
  }
  if (!recorded) return std::nullopt;
  recorded->fortran_folders.assign(fortran_folders.begin(), fortran_folders.end());
  recorded->other_sources.assign(others.begin(), others.end());
  return recorded;
}

}  // namespace

std::optional<RecordedCommand> recorded_command(const fs::path& source, const fs::path& database) {
  constexpr auto name = "compile_commands.json";
  std::error_code ignored;
  if (database == "none") return std::nullopt;
  if (!database.empty()) {
    auto found =
        look_up(source, fs::absolute(fs::is_directory(database, ignored) ? database / name : database), true);
    if (!found) {
      throw InputError(
          Phrase::of("{0}: no entry for {1}; add the file to the build, or give its flags after <flags>",
                     database.string(), source.string()));
    }
    return found;
  }
  for (fs::path folder = fs::absolute(source).lexically_normal().parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    for (const fs::path& candidate : {folder / name, folder / "build" / name}) {
      if (fs::is_regular_file(candidate, ignored)) return look_up(source, candidate, false);
    }
  }
  return std::nullopt;
}

}  // namespace cyclecast::toolchain
