#include "engine/advice/remarks.hpp"

#include <algorithm>
#include <cstdlib>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// "jacobi.c:5:14: remark: loop not vectorized: ..." lies in the loop if its line does.
bool lies_in(std::string_view remark, const SourceLoop& loop) {
  const std::size_t name = remark.find(loop.first.file + ":");
  if (name == std::string_view::npos || (name > 0 && remark[name - 1] != '/')) return false;
  const long line =
      std::strtol(std::string(remark.substr(name + loop.first.file.size() + 1)).c_str(), nullptr, 10);
  return loop.first.line <= line && line <= std::max(loop.first.line, loop.last.line);
}

}  // namespace

std::string reason_for_scalar(std::string_view remarks, const SourceLoop& loop) {
  for (const std::string_view lead :
       {"not vectorized: ", "remark: the cost-model", "missed: statement clobbers"}) {
    for (const std::string& remark : split(remarks, '\n')) {
      const std::size_t found = remark.find(lead);
      if (found == std::string::npos || !lies_in(remark, loop)) continue;
      std::string_view reason = std::string_view(remark).substr(found + lead.find(": ") + 2);
      for (const std::string_view rest : {" [-R", "; ", ". ", ": "})
        reason = reason.substr(0, reason.find(rest));
      if (reason.ends_with('.')) reason.remove_suffix(1);
      return std::string(trimmed(reason));
    }
  }
  return {};
}

}  // namespace cyclecast
