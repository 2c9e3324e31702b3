// Fortran module files, made once for all the sources that use them.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>

#include "engine/support/files.hpp"

namespace cyclecast {

class ModuleStore {
 public:
  using Make = std::function<void(const std::filesystem::path& folder)>;

  // The folder that `make` filled when this key was first asked for. Safe from several threads.
  [[nodiscard]] std::filesystem::path folder(const std::string& key, const Make& make);

 private:
  ScratchFolder scratch_;
  std::mutex mutex_;
  std::map<std::string, std::shared_future<std::filesystem::path>> folders_;
};

}  // namespace cyclecast
