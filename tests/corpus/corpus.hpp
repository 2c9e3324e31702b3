// The kernels of corpus.toml, planned at the sizes with which their programs call them.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/predict/plan.hpp"

namespace cyclecast::testing {

struct CorpusKernel {
  std::string function;
  Nests nests;
  std::vector<PlannedLoop> loops;
  std::set<int> counted_by_data;  // Those loops whose iterations no size tells.
};

[[nodiscard]] std::vector<std::string> corpus_files();
[[nodiscard]] std::vector<CorpusKernel> corpus_kernels(const std::string& file);

// By line: how often a run of the file's program, built by gcc without optimisation, takes each branch.
[[nodiscard]] std::map<int, std::set<double>> branch_counts(const std::string& file);

}  // namespace cyclecast::testing
