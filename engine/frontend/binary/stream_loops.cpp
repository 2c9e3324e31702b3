#include "engine/frontend/binary/stream_loops.hpp"

#include <algorithm>

#include "engine/frontend/binary/loop_marks.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string name_of_loop(const MachineLoop& loop) {
  if (!loop.symbol.empty()) return callee_source_name(loop.symbol);
  return loop.label.empty() ? "loop" : loop.label;
}

// A compiler puts narrower versions of a loop round its main one, for the iterations that this leaves over.
void link_versions(std::vector<StreamLoop>& loops, const MachineCode& code) {
  std::vector<VersionMark> marks;
  marks.reserve(loops.size());
  for (const StreamLoop& each : loops) marks.push_back(mark_of(code.loops[each.loop], each.iterations));
  for (std::size_t own = 0; own < loops.size(); ++own) {
    for (std::size_t other = 0; other < loops.size(); ++other) {
      if (marks[other] == marks[own] && loops[other].iterations > loops[own].iterations)
        loops[own].wider_versions.push_back(loops[other].iterations);
    }
  }
}

std::vector<int> chosen_loops(const MachineCode& code, const std::string& file, const std::string& only) {
  std::vector<int> loops = code.marked;
  for (int i = 0; code.marked.empty() && i < std::ssize(code.loops); ++i) {
    if (!code.loops[i].is_function && code.loops[i].inner_loops.empty()) loops.push_back(i);
  }
  if (loops.empty()) {
    throw InputError(
        file +
        ": no loop; to time straight-line code, put it between the comments LLVM-MCA-BEGIN and LLVM-MCA-END");
  }
  if (only.empty()) return loops;
  std::vector<std::string> names;
  for (const int i : loops) add_once(names, name_of_loop(code.loops[i]));
  std::erase_if(loops, [&](int i) {
    const MachineLoop& loop = code.loops[i];
    return only != loop.symbol && only != loop.label && lower_case(only) != lower_case(name_of_loop(loop));
  });
  if (loops.empty())
    throw InputError(
        fmt::format("{}: no function or label '{}' with a loop; {}", file, only, suggest(only, names)));
  return loops;
}

}  // namespace

std::vector<Function> read_stream_loops(const std::filesystem::path& file, const std::string& only,
                                        const Target& target) {
  const auto code = std::make_shared<const MachineCode>(read_assembly(file, target));
  std::vector<StreamLoop> loops;
  for (const int index : chosen_loops(*code, file.string(), only)) {
    const MachineLoop& loop = code->loops[index];
    const int element_bytes = element_bytes_of(loop);
    loops.push_back({index,
                     {is_standard_input(file) ? "stdin" : file.filename(), loop.line},
                     element_bytes,
                     elements_per_trip(loop, element_bytes)});
  }
  if (code->marked.empty()) link_versions(loops, *code);
  std::vector<Function> functions;
  functions.reserve(loops.size());
  for (const StreamLoop& each : loops)
    functions.push_back({name_of_loop(code->loops[each.loop]), code, each});
  return functions;
}

}  // namespace cyclecast
