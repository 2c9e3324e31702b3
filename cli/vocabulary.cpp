#include "cli/vocabulary.hpp"

#include <algorithm>
#include <map>

#include "engine/explore/comparison.hpp"
#include "engine/frontend/workload/vocabulary.hpp"

namespace cyclecast::cli {
namespace {

std::string flag_of(const std::string& option) {
  static const std::map<std::string, std::string> others{
      {"param", "-p"}, {"function", "-f"}, {"machine", "-m"}, {"flags", "--"}, {"command", "cyclecast"}};
  return others.contains(option) ? others.at(option) : "--" + option;
}

// A name from the source, such as grid.size() or axpy<double>, needs quotes in a shell.
std::string quote_for(const OptionUse& use) {
  const auto is_special = [](const std::string& name) {
    return name.find_first_of("[]()<>*' ") != std::string::npos;
  };
  if (use.key == "*" || (use.option == "function" && is_special(use.value))) return "'";
  return is_special(use.key) ? "\"" : "";
}

}  // namespace

std::string flag_words(const OptionUse& use) {
  const std::string setting = use.key.empty() ? use.value : use.key + "=" + use.value;
  if (setting.empty()) return flag_of(use.option);
  return fmt::format("{0} {1}{2}{1}", flag_of(use.option), quote_for(use), setting);
}

Vocabulary words_for(const Program& program) {
  return program.order == CallOrder::in_turn && !program.run ? workload_words(flag_words) : flag_words;
}

Vocabulary words_for(const Comparison& comparison) {
  const auto is_workload = [](const ComparedCase& one) {
    if (!one.exhibit) return true;
    const Program& program = *one.exhibit->explanation.prediction.program;
    return program.order == CallOrder::in_turn && !program.run;
  };
  return std::ranges::all_of(comparison.cases, is_workload) ? workload_words(flag_words) : flag_words;
}

}  // namespace cyclecast::cli
