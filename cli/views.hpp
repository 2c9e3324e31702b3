// --plot and --html, for every subcommand that has them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "engine/report/plot/chart.hpp"

namespace cyclecast {}  // namespace cyclecast

namespace cyclecast::cli {

class Views {
 public:
  // The pictures that --plot-kind may name, the default first.
  Views(std::vector<std::string> kinds, bool has_page) : kinds_(std::move(kinds)), has_page_(has_page) {}

  [[nodiscard]] std::vector<Option> added_to(std::vector<Option> options);
  // For the start of a run, so that a long one does not end in a refusal. `others` are the run's other
  // outputs. Throws InputError.
  void check(std::vector<std::string> others = {}) const;

  [[nodiscard]] bool wanted() const { return !plot_.empty() || !html_.empty(); }
  [[nodiscard]] bool names_kind() const { return !kind_.empty(); }

  // Calls only those that the options ask for.
  void write(const std::function<plot::Chart(const std::string& kind)>& chart,
             const std::function<std::string()>& page = {}) const;

 private:
  [[nodiscard]] std::string kind() const;

  std::vector<std::string> kinds_;
  bool has_page_;
  std::string plot_, kind_, html_;
  bool keep_script_ = false;
};

}  // namespace cyclecast::cli
