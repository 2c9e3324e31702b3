#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cyclecast {

// The file's text without a byte-order mark and with LF line ends. Throws InputError if it is missing or past
// the size limit.
[[nodiscard]] std::string read_text(const std::filesystem::path& path);

[[nodiscard]] inline bool is_standard_input(const std::filesystem::path& path) {
  return path == "-" || path == "/dev/stdin";
}

// As read_text gives it; the same on every call.
[[nodiscard]] const std::string& standard_input();

// Replaces the file in one step, so that a failure leaves the old one whole. Throws InputError, also for a
// read-only file.
void write_atomically(const std::filesystem::path& path, std::string_view contents);

// For before a long run whose result goes to this file. Throws InputError.
void check_writable(const std::filesystem::path& file);

// The one name of a file that need not exist yet: absolute, and without symbolic links.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& file);

// Where the paths inside this file start from: its folder, or for a symbolic link its target's.
[[nodiscard]] std::filesystem::path folder_of(const std::filesystem::path& file);

// A folder that ships with the program ("machine_models", "kernels", "validation"): in the installed tree
// beside the running code, else in the source tree.
[[nodiscard]] std::filesystem::path shipped_folder(std::string_view name);

// A temporary folder, removed with its contents on destruction or on an interrupt.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cyclecast
