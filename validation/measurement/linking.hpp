// Turns the objects of a build into libraries that a child process can call.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/frontend/build.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {

struct LinkedSymbol {
  enum class Section { code, constant, initialised, zeroed };
  Section section = Section::code;
  std::uint64_t offset = 0, bytes = 0;
};

struct Library {
  std::filesystem::path file;
  std::map<std::string, LinkedSymbol> symbols;  // All that it defines, static ones too.
  std::set<std::string> unresolved;             // Variables that the linker found in no other library.
};

// Calls `function` `repeats` times. Each argument has a slot; that of an object passed by value points to it.
using Caller = void(void* function, const std::uint64_t* slots, std::uint64_t repeats);

struct LinkedCode {
  // Links each unit's object as it is, and compiles `setup` unless that is empty. A variable that nothing
  // defines becomes zeroed memory, as large as `extents` has it. Throws InputError.
  LinkedCode(const Build& build, const std::filesystem::path& setup,
             const std::map<std::string, std::int64_t>& extents);

  ScratchFolder scratch;
  std::vector<Library> libraries;  // One for each unit, then the set-up's and the stand-in variables'.
  std::vector<int> library_of;     // By the program's calls.
  bool has_setup = false;
  std::filesystem::path callers;  // Has a Caller for each of the program's calls.
};

// Loading runs the user's constructors, so this is for a child process.
class LoadedCode {
 public:
  struct Global {
    std::byte* address = nullptr;
    LinkedSymbol symbol;
  };

  explicit LoadedCode(const LinkedCode& linked);  // Throws Unsupported.

  // As the call's code sees it. Empty if the compiler did away with it.
  [[nodiscard]] std::optional<Global> global(int call, const std::string& symbol) const;
  [[nodiscard]] Caller* caller(int call) const;
  // From any of the libraries or what they need; null if there is none.
  [[nodiscard]] void* find(const std::string& symbol) const;

 private:
  const LinkedCode& linked_;
  SharedObject callers_;
  std::vector<std::optional<SharedObject>> libraries_;
};

}  // namespace cyclecast
