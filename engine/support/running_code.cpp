#include "engine/support/running_code.hpp"

#include <dlfcn.h>
#include <link.h>

namespace cyclecast {

std::filesystem::path running_code() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&running_code), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  std::error_code ignored;
  return std::filesystem::canonical(*object->l_name != '\0' ? object->l_name : "/proc/self/exe", ignored);
}

}  // namespace cyclecast
