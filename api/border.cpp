#include "api/border.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <regex>
#include <sstream>

#include "api/vocabulary.hpp"
#include "cli/vocabulary.hpp"
#include "engine/explore/comparison.hpp"
#include "engine/predict/findings.hpp"
#include "engine/report/labels.hpp"
#include "engine/report/prediction_report.hpp"

namespace cyclecast::border {
namespace {

api::Diagnostic public_diagnostic(const Diagnostic& diagnostic, const Vocabulary& words) {
  return {.kind = std::string(diagnostic.kind->name),
          .role = std::string(name_of(diagnostic.kind->role)),
          .file = diagnostic.place.file,
          .line = diagnostic.place.line,
          .message = diagnostic.message.text(words),
          .cure = diagnostic.cure.text(words)};
}

// Its first line reads "place: what is wrong; the cure". A compiler's output may follow.
api::Diagnostic parts_of_input_error(const std::string& text) {
  constexpr std::size_t longest_place = 4096;
  static const std::regex file_and_line(R"(([^\s:][^:\n]*\.\w+)(?::(\d{1,9})(?::\d+)?)?: )");
  api::Diagnostic parts{"bad-input", "error"};
  const std::string start = text.substr(0, longest_place);
  std::smatch place;
  if (std::regex_search(start, place, file_and_line, std::regex_constants::match_continuous)) {
    parts.file = place[1];
    parts.line = place[2].matched ? std::stoi(place[2]) : 0;
  }
  const std::string rest = text.substr(parts.file.empty() ? 0 : place.length());
  const std::size_t end = std::min(rest.size(), rest.find('\n')), cure = rest.substr(0, end).find("; ");
  parts.message = rest.substr(0, cure);
  if (cure != std::string::npos) parts.cure = rest.substr(cure + 2);
  return parts;
}

template <class Read>
auto read_each(const char* option, const auto& given, const Read& read) {
  std::map<std::string, decltype(read("", given.begin()->second))> values;
  for (const auto& [key, value] : given) {
    try {
      values[key] = read(key, value);
    } catch (const InputError& error) {
      throw error.at(OptionUse{option, key, fmt::format("{}", value)});
    }
  }
  return values;
}

std::optional<Launch> launch_named(const std::string& name) {
  const std::vector<std::string> names{"waited", "queued", "graph"};
  if (name.empty()) return std::nullopt;
  if (std::ranges::count(names, name) == 0)
    throw InputError(Phrase::of("<launch {0}>: {1}", name, suggest(name, names)));
  return Launch(std::ranges::find(names, name) - names.begin());
}

DataOptions data_of(const api::Conditions& conditions) {
  const auto choices = [](const char* option, ChoiceKind kind, const Choices& given) {
    return read_each(option, given,
                     [&](const std::string& key, double value) { return checked_choice(kind, key, value); });
  };
  return {.branch = choices("branch", ChoiceKind::branch, conditions.branch),
          .mispredict = choices("mispredict", ChoiceKind::mispredict, conditions.mispredict),
          .trips = choices("trips", ChoiceKind::trips, conditions.trips),
          .locality = choices("locality", ChoiceKind::locality, conditions.locality),
          .span = conditions.span,
          .prices = read_each("call", conditions.prices, [](const std::string&, const std::string& price) {
            return parse_price(price);
          })};
}

}  // namespace

Vocabulary words_of(const api::Input& input) {
  if (!input.words) return library_words;
  return [words = input.words](const OptionUse& use) { return words({use.option, use.key, use.value}); };
}

Request request_of(const api::Input& input) {
  return {input.file, input.function, {input.compiler, input.flags, input.compile_commands}};
}

Conditions engine_conditions(const api::Conditions& conditions, const Machine& machine) {
  for (const auto& [name, value] : conditions.sizes) {
    if (!std::isfinite(value)) throw InputError("the size '" + name + "' is not finite; give a number");
  }
  if (conditions.ranks < 1) throw InputError(Phrase::of("<ranks {0}>: give 1 or more", conditions.ranks));
  const int cores =
      conditions.cores == api::all_cores ? whole_machine_for(conditions.ranks, machine) : conditions.cores;
  if (cores % conditions.ranks != 0)
    throw InputError(Phrase::of("<cores {0}>: {1} ranks cannot share them equally; give a multiple", cores,
                                conditions.ranks));
  return {.sizes = conditions.sizes,
          .data = data_of(conditions),
          .team = {cores, conditions.spread ? Placement::spread : Placement::compact,
                   conditions.serial_first_touch ? FirstTouch::serial : FirstTouch::parallel,
                   conditions.ranks, conditions.smt},
          .cold = conditions.cold,
          .cache_model = conditions.simulate ? CacheModel::simulate : CacheModel::analytic,
          .launch = launch_named(conditions.launch)};
}

api::Result times_of(const Prediction& prediction, const Vocabulary& words) {
  api::Result result;
  if (prediction.total.seconds) result.seconds = prediction.total.seconds->value;
  if (prediction.sized) result.modelled_seconds = prediction.total.modelled.value;
  for (const LoopPrediction& predicted : prediction.loops) {
    api::Loop& loop = result.loops.emplace_back(predicted.site.function, predicted.site.position.line);
    if (!predicted.modelled()) {
      loop.unsupported = predicted.result.unknown().sentence().text(words);
      continue;
    }
    const Timing& timing = predicted.result->timing;
    if (predicted.runs()) loop.cycles_per_cl = timing.cycles.value;
    if (prediction.sized) loop.seconds = timing.seconds.value;
    loop.bottleneck = timing.bottleneck.name;
  }
  return result;
}

api::Result whole_result(const Explanation& explanation, const Vocabulary& words) {
  const Prediction& prediction = explanation.prediction;
  const auto ends = [](const Range& range) { return std::pair(range.low.value, range.high.value); };
  api::Result result = times_of(prediction, words);
  std::ostringstream json;
  write_prediction_json(json, explanation, cli::words_for(*prediction.program));
  result.json = json.str();
  result.assumptions = sentences(prediction.diagnostics, Role::assumption, words);
  if (result.seconds) result.seconds_range = ends(explanation.ranges.total);
  for (std::size_t i = 0; i < result.loops.size(); ++i) {
    const LoopPrediction& predicted = prediction.loops[i];
    api::Loop& loop = result.loops[i];
    loop.assumptions = sentences(predicted.diagnostics, Role::assumption, words);
    if (!predicted.modelled())
      loop.diagnostics.push_back(public_diagnostic(predicted.result.unknown(), words));
    for (const Diagnostic& diagnostic : predicted.diagnostics)
      loop.diagnostics.push_back(public_diagnostic(diagnostic, words));
    if (loop.seconds) loop.seconds_range = ends(explanation.ranges.loops[i]);
  }
  for (const Finding& finding : findings_of(prediction))
    result.diagnostics.push_back(public_diagnostic(finding.diagnostic, words));
  return result;
}

api::Error public_error(const Failure& failure, const Vocabulary& words) {
  api::Error error(failure.phrase.text(words));
  const auto* unsupported = dynamic_cast<const Unsupported*>(&failure);
  error.diagnostics = {unsupported != nullptr ? public_diagnostic(unsupported->unknown, words)
                                              : parts_of_input_error(error.what())};
  return error;
}

}  // namespace cyclecast::border
