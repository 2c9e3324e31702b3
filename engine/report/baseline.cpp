#include "engine/report/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/report/prediction_json.hpp"
#include "engine/report/printable.hpp"
#include "engine/report/slowdown_causes.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

struct SavedPrediction::Saved {
  std::string file;
  Json json;
};

namespace {

constexpr const char* save_again = "save it with '<command predict> ... <json>'";

InputError bad_baseline(const std::string& file, const std::string& fault) {
  return InputError(Phrase(file + ": " + fault + "; ") + Phrase::of(save_again));
}

struct SavedKernel {
  std::string name;
  std::optional<double> time;
  std::vector<Json> loops;
};

std::vector<SavedKernel> kernels_in(const Json& prediction, bool in_seconds) {
  std::vector<SavedKernel> kernels;
  for (const Json& kernel : prediction.at("kernels")) {
    SavedKernel& saved = kernels.emplace_back(kernel.at("name"));
    if (const Json time = kernel.value(in_seconds ? "seconds" : "cycles_per_cl", Json()); !time.is_null())
      saved.time = time.get<double>();
    for (const Json& loop : kernel.at("loops"))
      saved.loops.push_back(prediction.at("loops").at(loop.get<std::size_t>()));
    // The second loop of a listing's function has its line in its name.
    const std::size_t colon = saved.name.rfind(':');
    if (saved.loops.empty() || colon == std::string::npos ||
        saved.name.substr(colon + 1) != saved.loops.front().at("line").dump())
      continue;
    const std::string stem = saved.name.substr(0, colon);
    const auto is_its = [&](const SavedKernel& other) {
      return other.name == stem || other.name.starts_with(stem + ":") ||
             other.name.starts_with(stem + ", loop ");
    };
    saved.name = fmt::format("{}, loop {}", stem, std::ranges::count_if(kernels, is_its));
  }
  return kernels;
}

void check_conditions(const std::string& file, const Json& before, const Json& after) {
  const auto refuse_other = [&](const std::string& what, const Json& old, const Json& now) {
    if (old != now)
      throw bad_baseline(file,
                         fmt::format("it was predicted for {} {}, not {}", what, old.dump(), now.dump()));
  };
  for (const char* key : {"machine", "cores", "ranks"})
    refuse_other(key, before.value(key, after.at(key)), after.at(key));
  for (const auto& [name, value] : after.at("sizes").items())
    refuse_other(name + " =", before.at("sizes").value(name, value), value);
  if (before.at("sizes").empty() != after.at("sizes").empty() && before.at("commands").empty())
    refuse_other("the sizes", before.at("sizes"), after.at("sizes"));
}

KernelChange change_of(const SavedKernel& before, const SavedKernel& after, double most_percent) {
  constexpr double rounding = 1e-9;
  KernelChange change{after.name, KernelChange::Kind::within_limit, before.time, after.time};
  if (before.time && !after.time) {
    change.kind = KernelChange::Kind::unmodelled;
    for (const Json& loop : after.loops) {
      if (loop.contains("reason"))
        change.causes.push_back(
            fmt::format("line {}: {}", loop.at("line").get<int>(), loop.at("reason").get<std::string>()));
    }
  } else if (before.time && *after.time > *before.time * (1 + most_percent / 100 + rounding)) {
    change.kind = KernelChange::Kind::slower;
    change.causes = slowdown_causes(before.loops, after.loops);
  }
  return change;
}

std::string time_text(const GateResult& gate, double time) {
  return gate.in_seconds ? readable(Seconds{time}) : fmt::format("{:.3g} cy/CL", time);
}

}  // namespace

bool GateResult::fails() const { return std::ranges::any_of(kernels, &KernelChange::fails); }

SavedPrediction::SavedPrediction(const std::filesystem::path& file) {
  Saved saved{file.string()};
  try {
    saved.json = Json::parse(read_text(file));
  } catch (const Json::exception& error) {
    const std::string_view words = error.what();
    throw bad_baseline(saved.file,
                       fmt::format("this is not JSON ({})", trimmed(words.substr(words.find(']') + 1))));
  }
  if (!saved.json.is_object() || !saved.json.contains("kernels") || !saved.json.contains("loops") ||
      saved.json.contains("points"))
    throw bad_baseline(saved.file, "this is not a prediction");
  if (saved.json.value("schema", Json()) != 1)
    throw bad_baseline(saved.file, "this release does not know its schema");
  saved_ = std::make_shared<const Saved>(std::move(saved));
}

GateResult SavedPrediction::judge(const Explanation& explanation, double most_percent) const try {
  const Json now = prediction_json(explanation, plain_words);
  check_conditions(saved_->file, saved_->json, now);
  GateResult gate{saved_->file, most_percent, explanation.prediction.sized};
  std::vector<SavedKernel> before = kernels_in(saved_->json, gate.in_seconds);
  const std::size_t saved_kernels = before.size();
  const std::vector<SavedKernel> after = kernels_in(now, gate.in_seconds);
  // One kernel can only be the other, whatever it is called now.
  if (before.size() == 1 && after.size() == 1) before.front().name = after.front().name;
  for (const SavedKernel& kernel : after) {
    const auto old = std::ranges::find(before, kernel.name, &SavedKernel::name);
    gate.kernels.push_back(old == before.end()
                               ? KernelChange{kernel.name, KernelChange::Kind::added, {}, kernel.time}
                               : change_of(*old, kernel, most_percent));
    if (old != before.end()) before.erase(old);
  }
  if (before.size() == saved_kernels) throw bad_baseline(saved_->file, "it has none of this input's kernels");
  for (const SavedKernel& kernel : before)
    gate.kernels.push_back({kernel.name, KernelChange::Kind::removed, kernel.time});
  return gate;
} catch (const Json::exception& error) {
  throw bad_baseline(saved_->file, fmt::format("this is not a whole prediction ({})", error.what()));
}

void write_gate_text(std::ostream& out, const GateResult& gate) {
  const auto failures = std::ranges::count_if(gate.kernels, &KernelChange::fails);
  const std::string verdict = failures == 0   ? "no kernel is"
                              : failures == 1 ? "1 kernel is"
                                              : fmt::format("{} kernels are", failures);
  out << printable(fmt::format("Against {}: {} more than {:g}% slower{}", gate.baseline, verdict,
                               gate.most_percent, failures == 0 ? "." : ", or without a time."))
      << '\n';
  for (const KernelChange& kernel : gate.kernels) {
    std::string text;
    if (kernel.kind == KernelChange::Kind::slower) {
      const std::string growth =
          *kernel.before > 0 ? fmt::format("{:.1f}% ", 100 * (*kernel.after / *kernel.before - 1)) : "";
      text = fmt::format("{}slower, {} from {}", growth, time_text(gate, *kernel.after),
                         time_text(gate, *kernel.before));
    }
    if (kernel.kind == KernelChange::Kind::unmodelled) text = "can no longer be modelled";
    if (kernel.kind == KernelChange::Kind::added) text = "new, and not compared";
    if (kernel.kind == KernelChange::Kind::removed) text = "gone, and not compared";
    if (!text.empty()) out << "  " << printable(kernel.name + ": " + text) << '\n';
    for (const std::string& cause : kernel.causes) out << "    - " << printable(cause) << '\n';
  }
}

void write_gate_json(std::ostream& out, const Explanation& explanation, const GateResult& gate,
                     const Vocabulary& words) {
  const auto kernel_change_json = [](const KernelChange& kernel) -> Json {
    constexpr std::array kinds{"ok", "slower", "unsupported", "added", "removed"};
    return {{"name", kernel.name},
            {"status", kinds[int(kernel.kind)]},
            {"before", or_null(kernel.before)},
            {"after", or_null(kernel.after)},
            {"causes", kernel.causes}};
  };
  Json json = prediction_json(explanation, words);
  json["baseline"] = {{"file", gate.baseline},
                      {"max_slowdown", gate.most_percent},
                      {"passed", !gate.fails()},
                      {"kernels", array_of(gate.kernels, kernel_change_json)}};
  write_json(out, json);
}

}  // namespace cyclecast
