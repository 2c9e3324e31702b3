#include "engine/frontend/toolchain/modules.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/frontend/toolchain/language.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace fs = std::filesystem;
namespace {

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

bool uses_module(const fs::path& source, const std::string& name) {
  return std::ranges::count(names_after("use", source), name) > 0;
}

std::optional<fs::path> write_mpi_module(const std::vector<fs::path>& folders, const fs::path& scratch) {
  const auto folder = std::ranges::find_if(folders, [](const fs::path& each) {
    std::error_code ignored;
    return fs::is_regular_file(each / "mpif.h", ignored);
  });
  if (folder == folders.end()) return std::nullopt;
  // Open MPI declares MPI_Sizeof for kinds of real that are one and the same to flang.
  std::vector<std::string> lines = split(read_text(*folder / "mpif.h"), '\n');
  std::erase_if(lines, [](const std::string& line) { return mentions(line, "mpif-sizeof.h"); });
  fs::create_directories(scratch);
  write_atomically(scratch / "mpif.h", joined(lines, "\n") + "\n");
  write_atomically(scratch / "mpi.f90", "      module mpi\n      include 'mpif.h'\n      end module\n");
  return scratch / "mpi.f90";
}

std::vector<fs::path> module_sources(const fs::path& source, const std::vector<fs::path>& folders) {
  if (names_after("use", source).empty()) return {};
  std::map<std::string, fs::path> providers;
  for (const auto& name : names_after("module", source)) providers.emplace(name, fs::absolute(source));
  for (const auto& folder : folders) {
    std::error_code ignored;
    const std::set<fs::path> files(fs::directory_iterator(folder, ignored), {});
    for (const auto& file : files) {
      if (language_by_ending(file) != Language::fortran || !fs::is_regular_file(file, ignored)) continue;
      for (const auto& name : names_after("module", file)) providers.emplace(name, file);
    }
  }
  std::set<fs::path> seen{fs::absolute(source)};
  std::vector<fs::path> ordered;
  add_providers(source, providers, seen, ordered);
  return ordered;
}

}  // namespace cyclecast
