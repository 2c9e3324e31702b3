#include "cli/prediction_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "engine/explore/comparison.hpp"
#include "engine/frontend/workload/recording.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/timing/progress.hpp"

namespace cyclecast::cli {
namespace {

// Splits KEY=VALUE and hands both to `use`; its complaints get the flag as their place.
template <class Use>
void for_each_pair(std::string_view flag, const std::vector<std::string>& words, std::string_view needed_form,
                   const Use& use) {
  for (const auto& word : words) {
    const auto equals = word.find('=');
    const bool has_key = equals != std::string::npos;
    try {
      if (!needed_form.empty() && (!has_key || equals == 0))
        throw InputError(fmt::format("write {}", needed_form));
      use(std::string(trimmed(has_key ? word.substr(0, equals) : "")), word.substr(has_key ? equals + 1 : 0));
    } catch (const InputError& error) {
      throw error.at(fmt::format("{} {}", flag, word));
    }
  }
}

Choices choices(ChoiceKind kind, std::string_view flag, const std::vector<std::string>& words) {
  Choices result;
  for_each_pair(flag, words, "", [&](const std::string& key, const std::string& value) {
    result[key] = checked_choice(kind, key, parse_number(value));
  });
  return result;
}

// The position of `word` among `names`, which is the first when it is empty.
int named(std::string_view flag, const std::string& word, const std::vector<std::string>& names) {
  if (word.empty()) return 0;
  const auto found = std::ranges::find(names, lower_case(word));
  if (found == names.end()) throw InputError(fmt::format("{} {}: {}", flag, word, suggest(word, names)));
  return static_cast<int>(found - names.begin());
}

int team_cores(std::optional<int> stated, bool wants_all, int ranks, const Machine& machine) {
  if (ranks < 1) throw InputError(fmt::format("--ranks {}: give 1 or more", ranks));
  if (!stated) return wants_all ? whole_machine_for(ranks, machine) : ranks;
  if (*stated % ranks != 0) {
    throw InputError(fmt::format(
        "--cores {}: {} ranks cannot share them equally; give a multiple, or other --ranks", *stated, ranks));
  }
  return *stated;
}

}  // namespace

std::vector<Option> PredictionOptions::shared() {
  return {
      {"-f,--function", "NAME", "The function, as written in the source; default: all with a loop",
       &function},
      {"-p,--param", "NAME=VALUE", "A size by its source name; '*=VALUE' gives all others", &sizes},
      {"--cores", "N|all", "Physical cores to run on; default 1 for each rank", &cores},
      {"--smt", "N", "Threads on each of those cores; default 1", &smt},
      {"--ranks", "R", "Processes that share those cores; default 1, or as recorded", &ranks},
      {"--cold", "", "A first call, not the steady state of repeated calls", &cold},
      {"--compiler", "CC", "The compiler whose instructions count; default clang or flang 22", &compiler},
      {"--compile-commands", "FILE", "Take flags from this compile_commands.json, or 'none'",
       &compile_commands},
      {"--set", "KEY=VALUE", "Override one key of the machine file", &overrides},
      {"--branch", "[LINE=]P", "How often a data-dependent condition holds; default 0.5", &branch},
      {"--mispredict", "[LINE=]R", "Mispredictions per such branch; default: a tenth of its rarer way",
       &mispredict},
      {"--trips", "[LINE=]N", "Mean trips of a while loop, a search or a sparse row", &trips},
      {"--locality", "[ARRAY=]L", "Of indexed accesses: 0 random to 1 in order; default 0.99", &locality},
      {"--span", "ARRAY=N", "Elements that the indices into an array range over", &span},
      {"--call", "NAME=CYCLES", "The cost of one call to a function", &prices},
      {"--cache-model", "MODEL", "analytic (default) or simulate", &cache_model},
      {"--placement", "HOW", "Threads fill NUMA domains in turn (compact, default) or evenly (spread)",
       &placement},
      {"--first-touch", "HOW", "Pages were first written in parallel (default) or serial", &first_touch},
      {"--launch", "HOW", "Kernels on a device are waited (for), queued or in a graph", &launch},
      {"--json", "", "Print JSON", &json},
  };
}

std::vector<Option> PredictionOptions::all(bool machine_required) {
  std::vector<Option> options{
      {"input", "INPUT", "C, C++, Fortran, a listing or a binary, or a workload or recording (.toml)", &input,
       true},
      {"-m,--machine", "MACHINE", "A catalogue name or a machine file", &machine, machine_required}};
  std::ranges::move(shared(), std::back_inserter(options));
  return options;
}

Request PredictionOptions::request(const std::vector<std::string>& compiler_flags) const {
  return {input, function, {compiler, compiler_flags, compile_commands}};
}

Build PredictionOptions::build(const std::vector<std::string>& compiler_flags, const Machine& chosen,
                               const Conditions& conditions, bool asks_compilers) const {
  ProgressBar bar;
  Request asked = request(compiler_flags);
  asked.asks_compilers = asks_compilers;
  asked.progress = bar.callback();
  return build_program(asked, chosen.target, conditions.sizes);
}

std::optional<int> PredictionOptions::stated_cores() const {
  if (cores.empty() || lower_case(cores) == "all") return std::nullopt;
  int number = 0;
  const auto [end, error] = std::from_chars(cores.data(), cores.data() + cores.size(), number);
  if (error != std::errc() || end != cores.data() + cores.size())
    throw InputError(fmt::format("--cores {}: give a whole number, or all", cores));
  return number;
}

void PredictionOptions::reject_whole_programs() const {
  if (recorded_ranks(input)) {
    throw InputError(
        fmt::format("{}: a recording is measured one size at a time; use 'cyclecast measure'", input));
  }
  if (smt > 1) throw InputError("--smt: only one thread on each core can be measured; drop the option");
  if (ranks > 1) throw InputError("--ranks: only one process can be measured; drop the option");
}

Conditions PredictionOptions::conditions(const Machine& chosen) const {
  Conditions result;
  for_each_pair("-p", sizes, "NAME=VALUE", [&](const std::string& name, const std::string& value) {
    result.sizes[name] = parse_size_value(value);
  });
  result.data.branch = choices(ChoiceKind::branch, "--branch", branch);
  result.data.mispredict = choices(ChoiceKind::mispredict, "--mispredict", mispredict);
  result.data.trips = choices(ChoiceKind::trips, "--trips", trips);
  result.data.locality = choices(ChoiceKind::locality, "--locality", locality);
  for_each_pair("--span", span, "ARRAY=ELEMENTS",
                [&](const std::string& array, const std::string& value) { result.data.span[array] = value; });
  for_each_pair("--call", prices, "NAME=CYCLES", [&](const std::string& name, const std::string& value) {
    result.data.prices[name] = parse_price(value);
  });
  result.team.ranks = ranks ? *ranks : recorded_ranks(input).value_or(1);
  result.team.cores = team_cores(stated_cores(), !cores.empty(), result.team.ranks, chosen);
  result.team.smt = smt.value_or(1);
  result.team.placement = static_cast<Placement>(named("--placement", placement, {"compact", "spread"}));
  result.team.first_touch =
      static_cast<FirstTouch>(named("--first-touch", first_touch, {"parallel", "serial"}));
  result.cache_model = static_cast<CacheModel>(named("--cache-model", cache_model, {"analytic", "simulate"}));
  result.cold = cold;
  if (!launch.empty())
    result.launch = static_cast<Launch>(named("--launch", launch, {"waited", "queued", "graph"}));
  return result;
}

}  // namespace cyclecast::cli
