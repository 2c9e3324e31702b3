#include "engine/frontend/stored_code.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <sstream>

#include "engine/frontend/archive.hpp"
#include "engine/frontend/source/own_code.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/process.hpp"
#include "engine/support/running_code.hpp"

namespace cyclecast {
namespace {

std::string stamp_of(const std::filesystem::path& file) {
  std::error_code ignored;
  return fmt::format("{} {} {}\n", file.string(), file_size(file, ignored),
                     last_write_time(file, ignored).time_since_epoch().count());
}

std::string stamps_of(const std::vector<std::string>& programs) {
  std::string stamps;
  for (const std::string& program : programs) stamps += stamp_of(find_program(program).value_or(""));
  return stamps;
}

// Empty for a user without a home. LLVM prunes only files whose names start like this.
std::filesystem::path entry_for(const std::string& key) {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder)) return {};
  return std::filesystem::path(folder.c_str()) / "cyclecast" /
         ("llvmcache-" + source_hash(stamp_of(running_code()) + key));
}

}  // namespace

std::optional<StoredCode> stored_code(const std::string& key) {
  const auto file = llvm::MemoryBuffer::getFile(entry_for(key).string());
  if (!file) return std::nullopt;
  const auto [checksum, bytes] = (*file)->getBuffer().split('\n');
  if (checksum != source_hash(bytes)) return std::nullopt;
  std::istringstream stream(bytes.str());
  StoredCode code;
  std::string stamps;
  archive::Reader{stream}(code, stamps);
  if (stamps != stamps_of(code.compilers)) return std::nullopt;
  return code;
}

void store_code(const std::string& key, const StoredCode& code) {
  const std::filesystem::path entry = entry_for(key);
  if (entry.empty()) return;
  std::ostringstream stream;
  archive::Writer{stream}(code, stamps_of(code.compilers));
  std::error_code ignored;
  create_directories(entry.parent_path(), ignored);
  llvm::CachePruningPolicy policy;  // It drops what was not used for a week.
  policy.MaxSizeBytes = 1 << 30;
  llvm::pruneCache(entry.parent_path().string(), policy);
  try {
    write_atomically(entry, source_hash(stream.view()) + "\n" + stream.str());
  } catch (const InputError&) {
    return;  // As on a cluster whose nodes cannot write to the home folder.
  }
}

}  // namespace cyclecast
