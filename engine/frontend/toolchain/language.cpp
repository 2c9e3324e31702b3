#include "engine/frontend/toolchain/language.hpp"

#include <map>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

std::optional<Language> language_by_ending(const std::filesystem::path& file) {
  static const std::map<std::string, Language> endings{
      {".c", Language::c},         {".h", Language::c},         {".cc", Language::cxx},
      {".cpp", Language::cxx},     {".cxx", Language::cxx},     {".c++", Language::cxx},
      {".hpp", Language::cxx},     {".hh", Language::cxx},      {".f", Language::fortran},
      {".for", Language::fortran}, {".f90", Language::fortran}, {".f95", Language::fortran},
      {".f03", Language::fortran}, {".f08", Language::fortran}, {".s", Language::assembly},
      {".asm", Language::assembly}};
  if (file.extension() == ".C") return Language::cxx;
  const auto found = endings.find(lower_case(file.extension().string()));
  return found == endings.end() ? std::nullopt : std::optional(found->second);
}

Language language_of(const std::filesystem::path& file) {
  if (const auto language = language_by_ending(file)) return *language;
  throw InputError(
      file.string() +
      ": unknown kind of file; give C (.c), C++ (.cpp), Fortran (.f90), assembly (.s, .txt), an ELF binary "
      "or a workload (.toml)");
}

}  // namespace cyclecast
