#include "cli/views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "engine/report/plot/gnuplot.hpp"
#include "engine/report/plot/kinds.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::cli {
namespace {

// In "compare --html a.c b.c", the name of the page was forgotten.
void check_page_name(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".html" || ending == ".htm" || !std::filesystem::is_regular_file(file, ignored)) return;
  const std::string old = read_text(file);
  if (!old.empty() && !old.starts_with("<!DOCTYPE html>")) {
    throw InputError(
        fmt::format("--html {}: this would replace a file that is no page; name a FILE.html", file.string()));
  }
}

void check_outputs(const std::vector<std::string>& files) {
  std::set<std::filesystem::path> taken;
  for (const std::string& file : files) {
    check_writable(file);
    std::error_code ignored;
    if (file != "-" && !std::filesystem::is_other(file, ignored) && !taken.insert(real_path(file)).second)
      throw InputError(file + ": two outputs would go to this file; give each its own");
  }
}

}  // namespace

std::vector<Option> Views::added_to(std::vector<Option> options) {
  if (has_page_) options.push_back({"--html", "FILE", "Also write one self-contained page", &html_});
  options.push_back({"--plot", "FILE", "Also draw a picture: .svg, .png or .pdf", &plot_});
  if (kinds_.size() > 1) {
    options.push_back({"--plot-kind", "KIND", "Which picture: " + joined(kinds_, ", "), &kind_});
  }
  options.push_back(
      {"--keep-plot-files", "", "Keep gnuplot's script and data as FILE.gp and FILE.dat", &keep_script_});
  return options;
}

std::string Views::kind() const { return plot::kind_among(kinds_, kind_); }

void Views::check(std::vector<std::string> others) const {
  if (plot_.empty() && (names_kind() || keep_script_)) {
    throw InputError("--plot-kind and --keep-plot-files are about a picture; add --plot FILE");
  }
  if (!plot_.empty()) {
    (void)plot::format_of(plot_);
    (void)kind();
  }
  others.insert(others.end(), {plot_, html_});
  if (keep_script_) others.insert(others.end(), {plot_ + ".gp", plot_ + ".dat"});
  std::erase(others, "");
  check_outputs(others);
  if (!html_.empty()) check_page_name(html_);
  if (wanted()) plot::require_gnuplot();
}

void Views::write(const std::function<plot::Chart(const std::string& kind)>& chart,
                  const std::function<std::string()>& page) const {
  if (!plot_.empty()) plot::save(chart(kind()), plot_, keep_script_);
  if (!html_.empty()) write_atomically(html_, page());
}

}  // namespace cyclecast::cli
