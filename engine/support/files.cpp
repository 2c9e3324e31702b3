#include "engine/support/files.hpp"

#include <fmt/core.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <random>

#include <cstdio>
#include <memory>
#include "engine/support/error.hpp"
#include "engine/support/interrupt.hpp"
#include "engine/support/running_code.hpp"

namespace cyclecast {
namespace fs = std::filesystem;

namespace {

std::error_code write_in_place(const fs::path& path, std::string_view contents) {
  std::error_code error;
  llvm::raw_fd_ostream out(path.string(), error);
  if (error) return error;
  out << contents;
  out.flush();
  error = out.error();
  out.clear_error();  // LLVM aborts on an error that is left set.
  return error;
}

// The file that a symbolic link leads to, whether it exists or not.
fs::path link_target(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_symlink(path, ignored)) return path;
  return fs::weakly_canonical(fs::absolute(path).parent_path() / fs::read_symlink(path, ignored), ignored);
}

// Renaming a draft over a read-only file would succeed.
void refuse_read_only(const fs::path& file) {
  if (access(file.c_str(), W_OK) != 0 && errno == EACCES && access(file.c_str(), F_OK) == 0)
    throw InputError(file.string() + ": the file is read-only; name another, or make it writable");
}

std::error_code replace_file(const fs::path& path, std::string_view contents) {
  const std::scoped_lock no_interrupt(leftovers().mutex);
  std::error_code ignored;
  const fs::path target = link_target(path);
  const fs::path draft = target.parent_path() / fmt::format(".cyclecast-{:08x}", std::random_device()());
  int descriptor = -1;
  std::error_code error =
      llvm::sys::fs::openFileForWrite(draft.string(), descriptor, llvm::sys::fs::CD_CreateNew);
  if (error) return error;
  error = write_in_place(draft, contents);
  // A network file system may only now report that it is full.
  if (!error && fsync(descriptor) != 0) error = llvm::errnoAsErrorCode();
  close(descriptor);
  if (fs::exists(target, ignored)) fs::permissions(draft, fs::status(target).permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

void check_writable(const fs::path& file) {
  std::error_code ignored;
  if (file.filename().empty() || fs::is_directory(file, ignored)) {
    throw InputError(fmt::format("{}: this names no file; add a file name", file.string()));
  }
  refuse_read_only(file);
  if (!fs::exists(file, ignored) || fs::is_regular_file(file, ignored)) {
    const auto folder = fs::absolute(link_target(file)).parent_path();
    if (access(folder.c_str(), W_OK) == 0) return;
    throw InputError(
        fmt::format("{}: cannot write it: {}; check the folder", file.string(), std::strerror(errno)));
  }
}

static constexpr std::uintmax_t most_text_bytes = 64 << 20;

static void check_text_size(const std::string& name, std::uintmax_t bytes) {
  if (bytes > most_text_bytes)
    throw InputError(name + ": the file is larger than the limit of 64 MiB; split it");
}

static std::string clean_text(const std::string& name, llvm::StringRef text) {
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()})) {
    throw InputError(name + ":1: the file is in UTF-16; save it as UTF-8");
  }
  text.consume_front("\xEF\xBB\xBF");
  std::string clean;
  clean.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text.substr(i + 1).starts_with('\n')) continue;
    clean += text[i] == '\r' ? '\n' : text[i];
  }
  return clean;
}

std::string read_text(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: {}; check the path", path.string(), error.message()));
  check_text_size(path, size);
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer) throw InputError(fmt::format("{}: {}", path.string(), buffer.getError().message()));
  return clean_text(path, (*buffer)->getBuffer());
}

const std::string& standard_input() {
  static const std::string text = [] {
    const auto bytes = std::make_unique_for_overwrite<char[]>(most_text_bytes + 1);
    const std::size_t size = std::fread(bytes.get(), 1, most_text_bytes + 1, stdin);
    check_text_size("stdin", size);
    return clean_text("stdin", {bytes.get(), size});
  }();
  return text;
}

void write_atomically(const fs::path& path, std::string_view contents) {
  std::error_code ignored;
  const bool is_stream = path == "-" || fs::is_other(path, ignored);
  if (!is_stream) refuse_read_only(path);
  if (const auto error = is_stream ? write_in_place(path, contents) : replace_file(path, contents)) {
    throw InputError(fmt::format("{}: cannot write it: {}; check the folder and its free space",
                                 path.string(), error.message()));
  }
}

fs::path real_path(const fs::path& file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(link_target(file)), ignored);
}

fs::path folder_of(const fs::path& file) { return link_target(file).parent_path(); }

fs::path shipped_folder(std::string_view name) {
  // bin/, lib/ or lib/<architecture>/ lie below the prefix.
  const fs::path folder = running_code().parent_path();
  for (const fs::path& prefix : {folder.parent_path(), folder.parent_path().parent_path()}) {
    std::error_code ignored;
    if (fs::is_directory(prefix / "share/cyclecast" / name, ignored))
      return prefix / "share/cyclecast" / name;
  }
  return fs::path(CYCLECAST_SOURCE_DIR) / name;
}

ScratchFolder::ScratchFolder() {
  const std::scoped_lock lock(leftovers().mutex);
  // LLVM's createUniqueDirectory would also replace each % in TMPDIR.
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*ErasedOnReboot=*/true, parent);
  std::string name = fs::path(parent.c_str()) / "cyclecast-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw InputError(fmt::format("cannot make a temporary folder: {}; set TMPDIR to a writable one",
                                 std::strerror(errno)));
  }
  path_ = fs::absolute(name);
  leftovers().paths.insert(path_);
}

ScratchFolder::~ScratchFolder() {
  const std::scoped_lock lock(leftovers().mutex);
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  leftovers().paths.erase(path_);
}

}  // namespace cyclecast
