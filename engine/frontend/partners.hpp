// The other sources of a compilation database that define what a source calls. Once they are linked to it,
// their functions are followed like its own.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "engine/frontend/compiled.hpp"

namespace cyclecast {

class Partners {
 public:
  // Adds those that define a callee whose code these functions lack. False if there is none. A callee that
  // several sources define, or one that does not compile, stays unknown.
  bool add_for(const std::vector<CompiledFunction>& callers, const BuildOptions& options,
               const Target& target);

  // Each gives its argument linked with the partners' counterparts, in a file beside it. They throw
  // InputError.
  [[nodiscard]] std::filesystem::path object(const std::filesystem::path& own, const Compiler& compiler,
                                             const Target& target) const;
  [[nodiscard]] std::filesystem::path serial_ir(const std::filesystem::path& own) const;
  [[nodiscard]] std::optional<std::filesystem::path> openmp_ir(
      std::optional<std::filesystem::path> own) const;
  // `own`, and those of the partners' other files.
  [[nodiscard]] std::vector<OffloadDirective> offloads(std::vector<OffloadDirective> own) const;

 private:
  struct Partner {
    std::filesystem::path source;
    std::shared_ptr<const Unit> unit;  // Null if it does not compile.
    std::vector<std::string> symbols;  // Of its functions.
    std::filesystem::path serial_ir;
    std::optional<std::filesystem::path> openmp_ir;
    bool linked = false;
  };

  [[nodiscard]] static Partner compiled(const std::filesystem::path& source, const BuildOptions& options,
                                        const Target& target);

  std::vector<Partner> candidates_;
};

}  // namespace cyclecast
