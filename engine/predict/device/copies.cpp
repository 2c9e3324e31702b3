#include "engine/predict/device/copies.hpp"

#include <algorithm>

#include "engine/predict/device/diagnostics.hpp"
#include "engine/program/size_names.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

class CopyFinder {
 public:
  CopyFinder(CallPlan& plan, const BoundKernel& bound, const CallSetting& setting)
      : plan_(plan), bound_(bound), kernel_(bound.kernel), setting_(setting) {}

  void run(const std::vector<OffloadRegion>& regions) {
    std::set<int> kept;
    for (const DirectiveVisit& visit : kernel_.directive_visits) {
      if (kernel_.offloads[visit.directive].stands_alone()) pass(visit, kept);
    }
    for (int number = 0; number < std::ssize(kernel_.offloads); ++number) {
      const OffloadDirective& directive = kernel_.offloads[number];
      const bool is_elsewhere =
          !directive.computes && !directive.updates &&
          std::ranges::count(kernel_.directive_visits, number, &DirectiveVisit::directive) == 0 &&
          std::ranges::count(regions, &directive, &OffloadRegion::directive) == 0;
      if (!is_elsewhere || (!setting_.is_among_others && !directive.declares)) continue;
      for (const MappedArray& mapped : directive.arrays) {
        for (const int array : arrays_named(mapped.name, nullptr)) {
          if (kept.insert(array).second) add_once(plan_.resident, plan_.arrays[array]);
        }
      }
    }
    std::vector<std::set<int>> present;  // By region.
    for (const OffloadRegion& region : regions) {
      std::set<int> there = kept;
      for (std::size_t outer = 0; outer < present.size(); ++outer) {
        if (std::ranges::includes(regions[outer].loops, region.loops))
          there.insert(present[outer].begin(), present[outer].end());
      }
      enter(region, there);
      present.push_back(std::move(there));
    }
  }

 private:
  // The rows that it points to go with an array. A callee may know a record by another name, but not its
  // member.
  [[nodiscard]] std::vector<int> arrays_named(const std::string& name, const DirectiveVisit* visit) const {
    const int known = visit != nullptr && visit->arrays.contains(name) ? visit->arrays.at(name) : -1;
    std::vector<int> arrays;
    for (int array = 0; array < std::ssize(kernel_.arrays); ++array) {
      const Array& own = kernel_.arrays[array];
      if ((known >= 0 ? array == known : means(name, own.name.substr(0, own.name.find('\'')))) ||
          std::ranges::count(arrays, own.row_table) > 0)
        arrays.push_back(array);
    }
    const std::size_t member = name.find_first_of(">.%");
    return arrays.empty() && member != std::string::npos ? arrays_named(name.substr(member + 1), nullptr)
                                                         : arrays;
  }

  void pass(const DirectiveVisit& visit, std::set<int>& kept) {
    const OffloadDirective& directive = kernel_.offloads[visit.directive];
    const Passes passes = passes_of(visit, bound_);
    const Position place{directive.file, directive.lines.first};
    if (passes.assumed_share)
      add_once(plan_.diagnostics, says::directive_reached(place, place.line, *passes.assumed_share));
    if (passes.times <= 0) return;
    const double times = passes.times * share_of(directive, passes.is_conditional);
    for (const MappedArray& mapped : directive.arrays) {
      const std::size_t before = plan_.transfers.size();
      for (const int array : arrays_named(mapped.name, &visit)) {
        add_transfers(directive, &visit, mapped, array, times);
        if (directive.keeps_data) kept.insert(array);
      }
      const bool is_array = mapped.has_section || visit.arrays.contains(mapped.name);
      if (is_array && (mapped.to_device || mapped.from_device) && times > 0 &&
          plan_.transfers.size() == before)
        add_once(plan_.diagnostics, says::unsized_copy(place, mapped.name, place.line));
    }
  }

  double share_of(const OffloadDirective& directive, bool is_conditional) {
    if (!is_conditional) return 1;
    const Position place{directive.file, directive.condition_line};
    const double share = directive.condition_share.value_or(
        choice_at(bound_.data.branch, place).value_or(bound_.data.assumed_odds));
    add_once(plan_.diagnostics, says::directive_condition(place, place.line, share));
    return share;
  }

  [[nodiscard]] Bytes bytes_of(const OffloadDirective& directive, const DirectiveVisit* visit,
                               const MappedArray& mapped, int array) const {
    const auto [first, end] = bound_.extent_of(array, true);
    const auto touched = double(end - first);
    const auto in_kernel = [&](const Expression& part) {
      const bool is_known =
          visit != nullptr && part.kind() == Expression::Kind::size && visit->sizes.contains(part.name());
      return is_known ? std::optional(visit->sizes.at(part.name())) : std::nullopt;
    };
    const auto elements =
        mapped.elements ? mapped.elements->replaced(in_kernel).bound(bound_.sizes).constant() : std::nullopt;
    const bool is_table = std::ranges::count(kernel_.arrays, array, &Array::row_table) > 0;
    if (!elements || is_table) return {touched};
    // An element may be a record of several numbers, so a region's section is no less than its loops touch.
    return {
        std::max(double(*elements) * kernel_.arrays[array].element.bytes, directive.updates ? 0 : touched)};
  }

  void add_transfers(const OffloadDirective& directive, const DirectiveVisit* visit,
                     const MappedArray& mapped, int array, double times) {
    const Bytes bytes = bytes_of(directive, visit, mapped, array);
    for (const bool to_device : {true, false}) {
      if (!(to_device ? mapped.to_device : mapped.from_device) || bytes.value <= 0 || times <= 0) continue;
      plan_.transfers.push_back({plan_.array_names[plan_.arrays[array]],
                                 bytes,
                                 times * double(setting_.count),
                                 directive.updates ? Transfer::Cause::update : Transfer::Cause::region,
                                 {directive.file, directive.lines.first},
                                 to_device});
    }
  }

  // By array: whether they store to it.
  [[nodiscard]] std::map<int, bool> arrays_in(const OffloadRegion& region) const {
    std::map<int, bool> arrays;
    for (const int loop : region.loops) {
      for (const SourceAccess& access : kernel_.loops[loop].accesses) arrays[access.array] |= access.stores;
    }
    return arrays;
  }

  // A small array of the function's own, such as a stencil's values: each thread has one.
  [[nodiscard]] bool is_scratch(int array) const {
    constexpr std::int64_t most_bytes = 4096;  // A judgement: more would not be given to every thread.
    const auto [first, end] = bound_.extent_of(array, true);
    return !kernel_.arrays[array].home && end - first <= most_bytes;
  }

  void enter(const OffloadRegion& region, std::set<int>& there) {
    const OffloadDirective& directive = *region.directive;
    const std::set<int> before = there;
    // For those that it names in a way that leads to no array.
    std::optional<MappedArray> others = directive.all_present ? std::optional(MappedArray{}) : std::nullopt;
    for (const MappedArray& mapped : directive.arrays) {
      const std::vector<int> arrays = arrays_named(mapped.name, region.visit);
      const auto is_scalar = [&](const Input& input) {
        return input.array < 0 && means(mapped.name, input.name);
      };
      const bool may_be_array = mapped.has_section || (!mapped.to_device && !mapped.from_device &&
                                                       std::ranges::none_of(kernel_.inputs, is_scalar));
      if (arrays.empty() && may_be_array)
        others = {.to_device = mapped.to_device || (others && others->to_device),
                  .from_device = mapped.from_device || (others && others->from_device)};
      for (const int array : arrays) {
        if (!before.contains(array)) add_transfers(directive, region.visit, mapped, array, region.entries);
        there.insert(array);
      }
    }
    for (const auto& [array, is_stored] : arrays_in(region)) {
      if (is_stored && is_scratch(array)) continue;
      if ((!others && !directive.computes) || !there.insert(array).second) continue;
      MappedArray implied = others.value_or(MappedArray{.to_device = true, .from_device = true});
      implied.from_device &= is_stored;
      add_transfers(directive, nullptr, implied, array, region.entries);
      if (!others)
        add_once(plan_.diagnostics, says::implicit_copy({directive.file, directive.lines.first},
                                                        kernel_.arrays[array].name, directive.lines.first));
      if (!implied.to_device && !implied.from_device) add_once(plan_.resident, plan_.arrays[array]);
    }
  }

  CallPlan& plan_;
  const BoundKernel& bound_;
  const Kernel& kernel_;
  const CallSetting& setting_;
};

}  // namespace

void add_copies(CallPlan& plan, const BoundKernel& bound, const std::vector<OffloadRegion>& regions,
                const CallSetting& setting) {
  CopyFinder(plan, bound, setting).run(regions);
}

}  // namespace cyclecast
