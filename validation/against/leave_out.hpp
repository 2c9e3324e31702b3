// Accuracy on rows that no constant was fitted to, and what each refinement earns.
//
// Some keys of the catalogue were chosen to match published runs. Here each group of rows is predicted with
// the values that suit the other groups best. A calibrated machine keeps its own, since they saw no row.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "validation/against/score.hpp"

namespace cyclecast {

enum class LeftOut {
  machine,  // The values come from the other machines' rows.
  family    // They come from the same machine's other kinds of kernel.
};

struct RunSource {
  std::string name;
  std::vector<RecordedRun> runs;
};

struct LeftOutGroup {
  std::string source, name;  // The name is "all" for a whole source.
  ScoredGroup::Cores cores = ScoredGroup::Cores::any;
  int rows = 0;
  ErrorSpread fitted, left_out;
  double in_range = 0;  // The share of the measurements, for the machines as they are.
};

struct Earning {
  std::string refinement;
  // By source: how much the mean of the left-out errors' logarithms would grow without it.
  std::vector<double> gains;
  int helped = 0, harmed = 0;  // Groups.
};

struct LeftOutScore {
  std::vector<std::string> sources;
  std::vector<LeftOutGroup> groups;
  std::vector<Earning> earnings;
  std::vector<Phrase> failures;  // Of the rows that could not be predicted.
};

[[nodiscard]] LeftOutScore score_left_out(const std::vector<RunSource>& sources, LeftOut left_out,
                                          const ScoreOptions& options, const Progress& progress = {});

void write_left_out_text(std::ostream& out, const LeftOutScore& score, const Vocabulary& words);
void write_left_out_json(std::ostream& out, const LeftOutScore& score, const Vocabulary& words);

}  // namespace cyclecast
