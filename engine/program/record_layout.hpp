// How a compiler laid out derived types.
#pragma once

#include <cstdint>

#include <map>
#include <string>

namespace cyclecast {

struct RecordLayout {
  std::int64_t bytes = 0;
  std::map<std::string, std::int64_t> offsets;  // By member.
};

// By the type's name, which several modules may use.
using RecordLayouts = std::multimap<std::string, RecordLayout>;

}  // namespace cyclecast
