#include "engine/frontend/source/openmp.hpp"

#include <llvm/IR/Module.h>

#include <algorithm>
#include <set>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/directives.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/openmp_calls.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

CalledLine start_of(const SourceLoop& loop) {
  CalledLine place{loop.context, loop.first.file, loop.first.line};
  std::erase_if(place.context, [](const Position& call) { return call.line == 0; });
  return place;
}

bool in_one_function(const CalledLine& a, const CalledLine& b) {
  return a.context == b.context && a.file == b.file;
}

bool leads_to(const Home& holder, const Home& home) {
  return holder.argument == home.argument && holder.global == home.global &&
         std::ranges::mismatch(holder.offsets, home.offsets).in1 == holder.offsets.end();
}

class DirectiveMarker {
 public:
  DirectiveMarker(Kernel& kernel, const Directives& found)
      : kernel_(kernel),
        found_(found),
        // Code that opens regions itself is not called from inside one.
        may_be_orphaned_(found.regions.size() == 1 && kernel.symbol != "main" && kernel.symbol != "_QQmain") {
  }

  void mark() {
    kernel_.regions = found_.regions;
    add_once(kernel_.diagnostics, found_.diagnostics);
    for (int index = 0; index < std::ssize(kernel_.loops); ++index) mark_loop(index);
    for (int index = 0; index < std::ssize(kernel_.loops); ++index) note_if_unshared(index);
    for (const PlacedEvent& event : found_.events) add_event(event);
    std::set<std::string> named;
    const auto collect = [&](const Clause& clause) { clause.value_or(0).collect_sizes(named); };
    for (const ParallelRegion& region : kernel_.regions) {
      collect(region.active);
      collect(region.threads);
    }
    for (const SourceLoop& loop : kernel_.loops) collect(loop.sharing.value_or(LoopSharing{}).chunk);
    for (const Size& size : found_.sizes) {
      if (named.contains(size.name)) add_size(size);
    }
  }

 private:
  [[nodiscard]] const KeptLoop* kept(const SourceLoop& loop) const {
    const auto found = std::ranges::find(found_.kept_loops, start_of(loop), &KeptLoop::place);
    return found == found_.kept_loops.end() ? nullptr : &*found;
  }

  // The last one above the loop, with no other loop between them.
  [[nodiscard]] const LoopDirective* directive_above(const SourceLoop& loop) const {
    const CalledLine start = start_of(loop);
    const LoopDirective* last = nullptr;
    for (const LoopDirective& directive : found_.directives) {
      const int line = directive.place.line;
      if (in_one_function(directive.place, start) && loop.function_line <= line && line <= start.line &&
          (last == nullptr || line > last->place.line))
        last = &directive;
    }
    const auto lies_between = [&](const SourceLoop& other) {
      return other.first.line >= last->place.line && other.first.line < start.line &&
             in_one_function(start_of(other), start);
    };
    return last == nullptr || std::ranges::any_of(kernel_.loops, lies_between) ? nullptr : last;
  }

  // A compiler replaces the loops that it shares by one of its own, on the directive's line.
  [[nodiscard]] bool is_replaced(const SourceLoop& loop) const {
    const auto& directives = found_.directives;
    return loop.library_call.empty() &&
           (kept(loop) == nullptr ||
            std::ranges::find(directives, start_of(loop), &LoopDirective::place) != directives.end());
  }

  [[nodiscard]] SourceLoop* shared_loop_round(const SourceLoop& loop) const {
    for (int outer = loop.parent; outer >= 0; outer = kernel_.loops[outer].parent) {
      if (kernel_.loops[outer].sharing) return &kernel_.loops[outer];
    }
    return nullptr;
  }

  [[nodiscard]] bool has_team(int region) const { return region > 0 || may_be_orphaned_; }

  void mark_loop(int index) {
    SourceLoop& loop = kernel_.loops[index];
    if (SourceLoop* shared = shared_loop_round(loop)) {
      loop.region = shared->region;
      LoopSharing& sharing = *shared->sharing;
      const bool is_next = loop.depth == shared->depth + sharing.collapsed &&
                           kernel_.loops[loop.parent].inner_loops.size() == 1;
      if (is_next && !sharing.by_hand && is_replaced(loop)) ++sharing.collapsed;
    } else if (const auto* directive = is_replaced(loop) ? directive_above(loop) : nullptr) {
      if (!has_team(directive->region)) return;
      loop.region = directive->region;
      loop.sharing = directive->sharing;
      shared_by_.try_emplace(static_cast<int>(directive - found_.directives.data()), index);
    } else if (const KeptLoop* own = kept(loop); own != nullptr && has_team(own->region)) {
      if (own->divided_by_team && !own->alone) loop.sharing = LoopSharing{.by_hand = true};
      if (own->region > 0 || loop.sharing) loop.region = own->region;
    }
  }

  void note_if_unshared(int index) {
    SourceLoop& loop = kernel_.loops[index];
    const KeptLoop* own = kept(loop);
    if (own != nullptr && own->region > 0 && !own->alone && loop.inner_loops.empty() && !loop.sharing &&
        shared_loop_round(loop) == nullptr)
      add_once(kernel_.diagnostics, says::unshared_loop(loop.position, loop.position.line));
  }

  void add_event(const PlacedEvent& placed) {
    TeamEvent event{.kind = placed.kind, .when = placed.when};
    if (placed.loop) {
      const auto round = std::ranges::find(kernel_.loops, *placed.loop, start_of);
      if (round == kernel_.loops.end()) return;  // It is listed with a callee, or never runs.
      event.within = static_cast<int>(round - kernel_.loops.begin());
    }
    if (shared_by_.contains(placed.after)) event.after = shared_by_[placed.after];
    kernel_.regions[placed.region].events.push_back(std::move(event));
  }

  void add_size(Size size) {
    if (std::ranges::find(kernel_.sizes, size.name, &Size::name) != kernel_.sizes.end()) return;
    const auto own = std::ranges::find(found_.inputs, size.name, &Input::name);
    for (Input input : found_.inputs) {
      if (own == found_.inputs.end() || !leads_to(input.home, own->home)) continue;
      input.array = -1;
      const auto is_same = [&](const Input& other) {
        return leads_to(other.home, input.home) && leads_to(input.home, other.home);
      };
      if (std::ranges::none_of(kernel_.inputs, is_same)) kernel_.inputs.push_back(std::move(input));
    }
    size.only_in_clauses = true;
    size.implied.reset();
    kernel_.sizes.insert(kernel_.sizes.begin(), std::move(size));
  }

  Kernel& kernel_;
  const Directives& found_;
  bool may_be_orphaned_;
  std::map<int, int> shared_by_;  // From a directive to its loop.
};

bool starts_or_shares_work(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return name.starts_with("__kmpc_fork") || name.starts_with("__kmpc_for_static_init") ||
         name.starts_with("__kmpc_dispatch_init");
}

}  // namespace

struct OpenMpSource::Module {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> ir;
};

OpenMpSource::OpenMpSource(const std::optional<std::filesystem::path>& openmp_ir) {
  if (!openmp_ir) return;
  auto module = std::make_shared<Module>();
  module->ir = read_module(*openmp_ir, module->context);
  if (llvm::none_of(*module->ir, starts_or_shares_work)) return;
  follow_first_thread(*module->ir);
  module_ = std::move(module);
}

void OpenMpSource::add_directives(Kernel& kernel) const {
  kernel.has_directives = module_ != nullptr;
  llvm::Function* function = module_ ? module_->ir->getFunction(kernel.symbol) : nullptr;
  try {
    if (function != nullptr && !function->isDeclaration()) {
      const Directives found = read_directives(*function);
      DirectiveMarker(kernel, found).mark();
    }
  } catch (const Unsupported& reason) {
    add_once(kernel.diagnostics, reason.unknown);
  }
  // No caller supplies what the OpenMP library answers.
  std::erase_if(kernel.inputs, [](const Input& input) { return input.home.global.starts_with('~'); });
}

}  // namespace cyclecast
