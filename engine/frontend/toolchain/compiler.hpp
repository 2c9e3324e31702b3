// Runs the compilers.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/frontend/toolchain/remarks.hpp"
#include "engine/machine/target.hpp"
#include "engine/support/diagnostic.hpp"
#include "engine/support/process.hpp"

namespace cyclecast {

enum class Language { c, cxx, fortran, assembly };

// From the file's ending. Throws InputError for one that is not known.
[[nodiscard]] Language language_of(const std::filesystem::path& file);

struct BuildOptions {
  std::string compiler;  // Empty: clang or flang 22.
  std::vector<std::string> flags;
  std::filesystem::path compile_commands;  // Empty: looked for from the source's folder upwards.
  std::vector<std::string> keep;  // C and C++ functions to keep out of line, each behind a global pointer.
};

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
  // Unoptimised LLVM IR without OpenMP: the accesses.
  [[nodiscard]] std::filesystem::path serial_ir(const std::vector<std::string>& extra_flags = {}) const;
  // LLVM IR with OpenMP's runtime calls; empty if the source cannot have any.
  [[nodiscard]] std::optional<std::filesystem::path> openmp_ir() const;

  [[nodiscard]] const std::filesystem::path& source() const { return source_; }
  [[nodiscard]] Language language() const { return language_; }
  [[nodiscard]] const std::string& program() const { return program_; }
  [[nodiscard]] const std::vector<std::string>& flags() const { return flags_; }  // Of object().
  [[nodiscard]] bool is_gcc() const { return is_gcc_; }
  [[nodiscard]] bool uses_openmp() const;
  [[nodiscard]] const Diagnostics& assumptions() const { return assumptions_; }

 private:
  void choose_program(const std::string& wanted);
  [[nodiscard]] std::vector<std::string> gcc_target_flags();
  [[noreturn]] void report_failure(const std::string& program, const Outcome& outcome) const;
  [[nodiscard]] std::filesystem::path compile(const std::string& program, std::vector<std::string> flags,
                                              const std::string& output) const;
  [[nodiscard]] std::filesystem::path ir(const std::vector<std::string>& extra_flags,
                                         const std::string& output) const;

  std::filesystem::path source_, input_, scratch_;
  Language language_;
  Target target_;
  std::string program_;
  std::vector<std::string> flags_, user_flags_, input_flags_;
  Diagnostics assumptions_;
  std::vector<std::filesystem::path> modules_;  // Fortran sources to compile first.
  bool is_gcc_ = false, mentions_openmp_ = false;
};

}  // namespace cyclecast
