#include "engine/frontend/toolchain/module_store.hpp"

namespace cyclecast {

std::filesystem::path ModuleStore::folder(const std::string& key, const Make& make) {
  std::unique_lock lock(mutex_);
  auto made = folders_[key];
  if (!made.valid()) {
    const auto fill = [make, path = scratch_.path() / std::to_string(folders_.size())] {
      std::filesystem::create_directories(path);
      make(path);
      return path;
    };
    made = folders_[key] = std::async(std::launch::deferred, fill).share();
  }
  lock.unlock();
  return made.get();
}

}  // namespace cyclecast
