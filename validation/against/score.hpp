// Predictions set against runs that were measured elsewhere. Nothing is run here.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "validation/against/predictor.hpp"
#include "validation/timing/progress.hpp"

namespace cyclecast {

struct ScoredRun {
  RecordedRun run;
  std::optional<double> predicted;
  double error = 0;  // (predicted - measured) / measured.
  std::string bottleneck;
  Phrase reason;  // Why there is no prediction.
  Ends<double> range;
};

// Of absolute errors, as shares.
struct ErrorSpread {
  double median = 0, percentile_90 = 0;
};

struct ScoredGroup {
  std::string name;  // A machine, "all", or "all with a peer".
  enum class Cores { one, several, any } cores = Cores::any;
  int rows = 0;
  ErrorSpread errors;
  std::optional<ErrorSpread> peer_errors;  // If every row has a peer.
  double in_range = 0;                     // The share of the measurements.
};

struct Score {
  std::vector<ScoredRun> runs;
  std::vector<ScoredGroup> groups;  // The last has every predicted row.

  [[nodiscard]] bool complete() const;
};

[[nodiscard]] ErrorSpread spread_of(std::vector<double> errors);
[[nodiscard]] bool is_on(const RecordedRun& run, ScoredGroup::Cores cores);

// A row that cannot be predicted gets a reason, and the others are still scored.
[[nodiscard]] Score score_runs(const std::vector<RecordedRun>& runs, const ScoreOptions& options,
                               const Progress& progress = {});
[[nodiscard]] std::vector<ScoredGroup> summarise(const std::vector<ScoredRun>& runs);

void write_score_text(std::ostream& out, const Score& score, const Vocabulary& words);
void write_score_json(std::ostream& out, const Score& score, const Vocabulary& words);

}  // namespace cyclecast
