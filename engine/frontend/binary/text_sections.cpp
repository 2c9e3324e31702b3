#include "engine/frontend/binary/text_sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_marked_regions = 10'000;

class SectionLinker {
 public:
  SectionLinker(TextSections text, const Target& target, const std::filesystem::path& file)
      : text_(std::move(text)), file_(file), listing_{.target = target, .symbols = text_.symbols} {}

  Listing link() {
    for (auto& section : text_.sections) {
      const int first = int(listing_.instructions.size());
      add_regions(section, first);
      if (section.instructions.empty()) continue;
      resolve_jumps(section, first);
      add_functions(section, first);
      std::ranges::move(section.instructions, std::back_inserter(listing_.instructions));
    }
    if (listing_.instructions.empty())
      throw InputError(file_.string() + ": there is no instruction in it; give a file with a loop");
    if (listing_.regions.empty() && is_bare_body())
      listing_.regions.push_back({"", 0, int(listing_.instructions.size())});
    return std::move(listing_);
  }

 private:
  [[noreturn]] void fail(const MarkerComment& marker, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", file_.string(), marker.line, problem));
  }

  // Instructions with neither a jump back nor a return, as llvm-mca takes them.
  [[nodiscard]] bool is_bare_body() const {
    for (int index = 0; const auto& each : listing_.instructions) {
      if (each.flow == Flow::leave || each.flow == Flow::jump || (each.target >= 0 && each.target <= index))
        return false;
      ++index;
    }
    return listing_.functions.size() == 1;
  }

  void resolve_jumps(TextSection& section, int first) {
    std::map<int, int> places;
    for (const auto& label : section.labels) places[label.symbol] = label.instruction;
    for (auto& instruction : section.instructions) {
      const int symbol = std::exchange(instruction.target, -1);
      if (symbol < 0) continue;
      const auto place = places.find(symbol);
      const auto& name = text_.symbols[symbol].name;
      if (instruction.flow != Flow::call && place != places.end()) {
        instruction.target = place->second < int(section.instructions.size()) ? first + place->second : -1;
        jumped_to_.insert(symbol);
      }
      const bool tail_call =
          instruction.flow == Flow::jump && !name.starts_with(".L") && place == places.end();
      if (instruction.flow == Flow::call || tail_call) instruction.shown.callee = name;
    }
  }

  [[nodiscard]] bool starts_function(const TextSection& section, const TextLabel& label) const {
    if (text_.functions.contains(label.symbol)) return true;
    if (text_.symbols[label.symbol].name.starts_with(".L")) return false;
    if (label.instruction == 0) return true;
    const Flow before = section.instructions[label.instruction - 1].flow;
    const bool falls_in = before == Flow::next || before == Flow::call || before == Flow::branch;
    return !jumped_to_.contains(label.symbol) && (text_.globals.contains(label.symbol) || !falls_in);
  }

  void add_functions(TextSection& section, int first) {
    auto& functions = listing_.functions;
    const int count = int(section.instructions.size());
    functions.push_back({file_.stem().string(), first, first + count});
    bool named = false;
    for (const auto& label : section.labels) {
      if (label.instruction >= count) continue;
      auto& instruction = section.instructions[label.instruction];
      const auto& name = text_.symbols[label.symbol].name;
      if (jumped_to_.contains(label.symbol)) {
        instruction.label = name;
        instruction.line = label.line;
      }
      if (!starts_function(section, label) || (named && functions.back().begin == first + label.instruction))
        continue;
      functions.back().end = first + label.instruction;
      if (label.instruction == 0) functions.pop_back();
      functions.push_back({name, first + label.instruction, first + count});
      named = true;
    }
  }

  // An end closes the open region of its name, else the latest. One left open runs to the end of its section.
  void add_regions(const TextSection& section, int first) {
    std::vector<std::pair<MarkerComment, int>> open;
    const auto close = [&](const std::pair<MarkerComment, int>& begin, int end) {
      if (begin.second >= end)
        fail(begin.first, "the marked region holds no instruction; put the markers round a loop");
      listing_.regions.push_back({begin.first.name, first + begin.second, first + end});
    };
    for (const auto& [marker, instruction] : section.markers) {
      if (listing_.regions.size() + open.size() > most_marked_regions)
        fail(marker, fmt::format("more than {} marked regions; split the file", most_marked_regions));
      if (marker.begins) {
        open.emplace_back(marker, instruction);
        continue;
      }
      // A compiler copies the end marker into each way out of a region.
      if (open.empty() && !listing_.regions.empty()) continue;
      if (open.empty()) fail(marker, "this marker ends a region that never began; add the begin marker");
      auto begin = std::ranges::find(open, marker.name, [](const auto& each) { return each.first.name; });
      if (begin == open.end()) --begin;
      close(*begin, instruction);
      open.erase(begin);
    }
    for (const auto& begin : open) close(begin, int(section.instructions.size()));
  }

  TextSections text_;
  const std::filesystem::path& file_;
  Listing listing_;
  std::set<int> jumped_to_;
};

}  // namespace

Listing link_sections(TextSections text, const Target& target, const std::filesystem::path& file) {
  return SectionLinker(std::move(text), target, file).link();
}

}  // namespace cyclecast
