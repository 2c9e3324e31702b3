#include "api/reports.hpp"

#include <sstream>

#include "cli/vocabulary.hpp"
#include "engine/report/advice_report.hpp"
#include "engine/report/comparison_report.hpp"
#include "engine/report/plot/gnuplot.hpp"
#include "engine/report/plot/kinds.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/sweep_report.hpp"

namespace cyclecast::api {

struct Report::Forms {
  bool complete = true;
  Vocabulary words;
  std::function<void(std::ostream&)> json, text;
  plot::Kinds kinds;
  std::function<plot::Chart(const std::string& kind, bool was_named)> chart;
};

namespace {

std::string written(const std::function<void(std::ostream&)>& write) {
  std::ostringstream out;
  write(out);
  return out.str();
}

}  // namespace

bool Report::complete() const { return forms_->complete; }
std::string Report::json() const { return written(forms_->json); }
std::string Report::text() const { return written(forms_->text); }
std::vector<std::string> Report::plot_kinds() const { return forms_->kinds; }

std::string Report::svg(const std::string& kind) const {
  return border::with_public_errors(forms_->words, [&] {
    plot::require_gnuplot();
    return plot::drawn(forms_->chart(plot::kind_among(forms_->kinds, kind), !kind.empty()),
                       plot::Format::svg);
  });
}

}  // namespace cyclecast::api

namespace cyclecast::border {
namespace {

api::Report with_forms(api::Report::Forms forms) {
  return api::Report(std::make_shared<const api::Report::Forms>(std::move(forms)));
}

Vocabulary program_words(const Explanation& explanation) {
  return cli::words_for(*explanation.prediction.program);
}

}  // namespace

api::Report report_of(Exhibit exhibit, const Vocabulary& words) {
  const auto kept = std::make_shared<const Exhibit>(std::move(exhibit));
  return with_forms(
      {kept->explanation.prediction.complete(), words,
       [kept](std::ostream& out) {
         write_prediction_json(out, kept->explanation, program_words(kept->explanation));
       },
       [kept, words](std::ostream& out) { write_prediction_text(out, kept->explanation, words); },
       plot::prediction_kinds(),
       [kept](const std::string& kind, bool) { return plot::chart_of(*kept, kind); }});
}

api::Report report_of(Advice advice, const Build& build, const Vocabulary& words) {
  const auto kept = std::make_shared<const Advice>(std::move(advice));
  const auto exhibit = std::make_shared<const Exhibit>(exhibit_of(kept->explanation, build, {}));
  return with_forms(
      {kept->explanation.prediction.complete(), words,
       [kept](std::ostream& out) { write_advice_json(out, *kept, program_words(kept->explanation)); },
       [kept, words](std::ostream& out) { write_advice_text(out, *kept, words); }, plot::advice_kinds(),
       [kept, exhibit](const std::string& kind, bool) { return plot::chart_of(*kept, *exhibit, kind); }});
}

api::Report report_of(Sweep sweep, const Vocabulary& words) {
  const auto kept = std::make_shared<const Sweep>(std::move(sweep));
  return with_forms(
      {kept->failures.empty(), words,
       [kept](std::ostream& out) { write_sweep_json(out, *kept, program_words(kept->first.explanation)); },
       [kept, words](std::ostream& out) { write_sweep_text(out, *kept, words, {}); }, plot::sweep_kinds(),
       [kept](const std::string& kind, bool was_named) { return plot::chart_of(*kept, kind, was_named); }});
}

api::Report report_of(Comparison comparison, const Vocabulary& words) {
  const auto kept = std::make_shared<const Comparison>(std::move(comparison));
  return with_forms({kept->complete(), words,
                     [kept](std::ostream& out) { write_comparison_json(out, *kept, cli::words_for(*kept)); },
                     [kept, words](std::ostream& out) { write_comparison_text(out, *kept, words, {}); },
                     plot::comparison_kinds(),
                     [kept](const std::string&, bool) { return plot::comparison_chart(*kept); }});
}

}  // namespace cyclecast::border
