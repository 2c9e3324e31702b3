#include "engine/predict/profile.hpp"

#include <algorithm>
#include <array>

namespace cyclecast {
namespace {

ProfileRow function_row(const KernelPrediction& kernel, const Prediction& prediction) {
  ProfileRow row{.name = kernel.name, .kind = "function", .calls = static_cast<double>(kernel.calls)};
  for (const int index : kernel.loops) {
    const LoopPrediction& loop = prediction.loops[index];
    if (!loop.runs()) continue;
    row.seconds += loop.seconds();
    if (loop.result->core.estimated) row.estimated += loop.seconds();
    const auto known = std::ranges::find(row.loops, loop.site.position, &ProfiledLoop::position);
    ProfiledLoop& own =
        known != row.loops.end() ? *known : row.loops.emplace_back(loop.site.position, Seconds{}, index);
    own.seconds += loop.seconds();
    if (loop.seconds() > prediction.loops[own.longest].seconds()) own.longest = index;
  }
  std::ranges::stable_sort(row.loops, std::greater(), &ProfiledLoop::seconds);
  if (!row.loops.empty())
    row.bound = name_of(prediction.loops[row.loops.front().longest].result->timing.bound);
  return row;
}

}  // namespace

std::vector<ProfileRow> profile_of(const Prediction& prediction, const Ranges& ranges) {
  constexpr std::array kinds{"library", "page-faults", "allocation", "messages"};
  std::vector<ProfileRow> rows;
  rows.reserve(prediction.kernels.size() + prediction.extras.size());
  for (const KernelPrediction& kernel : prediction.kernels) rows.push_back(function_row(kernel, prediction));
  for (const TimedExtra& extra : prediction.extras)
    rows.push_back({extra.name, kinds.at(static_cast<std::size_t>(extra.kind)), extra.count, extra.seconds});
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i].range = i < ranges.kernels.size() ? ranges.kernels[i] : ranges.extras[i - ranges.kernels.size()];
  std::erase_if(rows, [](const ProfileRow& row) { return row.seconds.value <= 0; });
  for (ProfileRow& row : rows) row.share = row.seconds / prediction.total.modelled;
  std::ranges::stable_sort(rows, std::greater(), &ProfileRow::seconds);
  return rows;
}

}  // namespace cyclecast
