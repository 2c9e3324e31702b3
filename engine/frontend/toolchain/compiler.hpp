// Runs the compilers.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/frontend/toolchain/invocation.hpp"
#include "engine/frontend/toolchain/remarks.hpp"
#include "engine/machine/target.hpp"
#include "engine/program/offload_directives.hpp"
#include "engine/support/diagnostic.hpp"
#include "engine/support/process.hpp"

namespace cyclecast {

// The global that points to the nth kept function.
[[nodiscard]] std::string keep_symbol(std::size_t n);

// The three compilations of one source file. They may run side by side, and throw InputError.
class Compiler {
 public:
  // Writes only into `scratch`.
  Compiler(const std::filesystem::path& source, const BuildOptions& options, const Target& target,
           std::filesystem::path scratch);

  // What the user's compiler and flags produce, position-independent and with debug information.
  [[nodiscard]] std::filesystem::path object(const std::vector<std::string>& extra_flags = {}) const;
  // The compiler's reasons for leaving loops scalar, the more telling first.
  [[nodiscard]] std::vector<Remark> missed_vectorisations() const;
  // Of flang: as object(), but each contained procedure keeps code of its own, as if others could call it.
  [[nodiscard]] std::filesystem::path object_with_contained_procedures() const;
  // Of gfortran: where it makes one.
  [[nodiscard]] std::vector<Position> array_temporaries() const;
  // Unoptimised LLVM IR without OpenMP: the accesses.
  [[nodiscard]] std::filesystem::path serial_ir(const std::vector<std::string>& extra_flags = {}) const;
  // LLVM IR with OpenMP's runtime calls; empty if the source cannot have any.
  [[nodiscard]] std::optional<std::filesystem::path> openmp_ir() const;

  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  [[nodiscard]] Language language() const { return invocation_.language; }
  [[nodiscard]] const std::string& program() const { return invocation_.program; }
  [[nodiscard]] std::vector<std::string> flags() const {
    return toolchain::words_of(invocation_.flags);
  }  // Of object().
  [[nodiscard]] bool is_gcc() const { return invocation_.is_gcc; }
  [[nodiscard]] bool uses_openmp() const;
  [[nodiscard]] const std::vector<OffloadDirective>& offloads() const { return offloads_; }
  [[nodiscard]] const Diagnostics& assumptions() const { return invocation_.assumptions; }

 private:
  [[noreturn]] void report_failure(const std::string& program, const Outcome& outcome) const;
  std::string execute(Command command, const std::vector<std::string>& files) const;
  // Puts the files of the modules that the source uses into the command's folder.
  void provide_modules(Command command, bool for_flang) const;
  // Gives the compiler's warnings.
  std::string translate(const std::string& program, toolchain::Flags flags,
                        const std::vector<std::string>& extra_flags, const std::filesystem::path& input,
                        const std::string& output) const;
  [[nodiscard]] std::filesystem::path compile(const std::string& program, toolchain::Flags flags,
                                              const std::vector<std::string>& extra_flags,
                                              const std::string& output) const;
  [[nodiscard]] std::filesystem::path ir(const std::vector<std::string>& extra_flags,
                                         const std::string& output) const;

  std::filesystem::path source_, input_, scratch_;
  Target target_;
  toolchain::Invocation invocation_;
  std::vector<std::string> input_flags_;
  std::vector<std::filesystem::path> modules_;  // Fortran sources to compile first.
  std::shared_ptr<ModuleStore> module_store_;
  std::optional<std::filesystem::path> mpi_module_;  // For flang.
  std::vector<OffloadDirective> offloads_;
  bool mentions_openmp_ = false;
};

}  // namespace cyclecast
