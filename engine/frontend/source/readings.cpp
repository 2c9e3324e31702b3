#include "engine/frontend/source/readings.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "engine/frontend/source/ir.hpp"
#include "engine/program/library_functions.hpp"

namespace cyclecast {
namespace {

std::string callee_of(const llvm::CallInst& call) { return call.getCalledOperand()->getName().str(); }

llvm::CallInst* as_opaque_call(llvm::Value* value) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  const bool is_real = call != nullptr && call->getCalledFunction() != nullptr &&
                       !llvm::isa<llvm::IntrinsicInst>(call) && !piece_of(call);
  return is_real ? call : nullptr;
}

InlineChain user_chain(const llvm::DILocation* location) {
  InlineChain chain;
  for (; location != nullptr; location = location->getInlinedAt()) {
    if (!is_system_header(location->getFilename())) chain.push_back(position_of(location));
  }
  return chain;
}

Expression binary_logarithm(const Expression& value) {
  constexpr int most_bits = 62;
  Expression bits;
  for (int bit = 1; bit <= most_bits; ++bit) bits = bits + is_less((std::int64_t{1} << bit) - 1, value);
  return bits;
}

bool keeps_its_operand(const llvm::Value* value) {
  return llvm::isa<llvm::TruncInst, llvm::SExtInst, llvm::ZExtInst, llvm::FreezeInst>(value);
}

struct Cause {
  llvm::Value* value = nullptr;
  Expression wanted;
};

// For a cast or an operation with one constant: what its operand must be to give this result.
std::optional<Cause> undone(llvm::Value* value, const Expression& result) {
  using Op = llvm::Instruction;
  constexpr std::int64_t largest_constant = 1 << 30, widest_shift = 30;
  if (keeps_its_operand(value)) return Cause{llvm::cast<llvm::User>(value)->getOperand(0), result};
  auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (operation == nullptr) return std::nullopt;
  const bool constant_first = llvm::isa<llvm::ConstantInt>(operation->getOperand(0));
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(operation->getOperand(constant_first ? 0 : 1));
  if (constant == nullptr || constant->isZero() || constant->getValue().abs().ugt(largest_constant))
    return std::nullopt;
  llvm::Value* other = operation->getOperand(constant_first ? 1 : 0);
  const std::int64_t number = constant->getSExtValue();
  const auto code = operation->getOpcode();
  if (code == Op::Add) return Cause{other, result - number};
  if (code == Op::Mul) return Cause{other, result / number};
  if (code == Op::Shl && constant_first) return Cause{other, binary_logarithm(result / number)};
  if (constant_first) return std::nullopt;
  if (code == Op::Sub) return Cause{other, result + number};
  if (code == Op::SDiv || code == Op::UDiv) return Cause{other, result * number};
  if (!operation->isShift() || number < 0 || number > widest_shift) return std::nullopt;
  const std::int64_t factor = std::int64_t{1} << number;
  return Cause{other, code == Op::Shl ? result / factor : result * factor};
}

// A call's result, perhaps cast or scaled, that no variable holds on the way.
bool is_a_nameless_reading(llvm::Value* value) {
  if (!variable_name(value).empty()) return false;
  const auto cause = undone(value, 0);
  return cause ? is_a_nameless_reading(cause->value) : as_opaque_call(value) != nullptr;
}

// A load of what a call such as scanf writes.
bool follows_a_scan(const llvm::Value* value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  return load != nullptr && llvm::any_of(*load->getParent(), [](const llvm::Instruction& instruction) {
           const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
           const auto known = call == nullptr ? std::nullopt : library_function(callee_of(*call));
           return known && known->kind == LibraryFunction::Kind::scans;
         });
}

bool reaches_a_loop(llvm::Value* value, const llvm::LoopInfo& loops) {
  llvm::SmallSetVector<llvm::Value*, 16> reached;
  reached.insert(value);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (llvm::User* user : reached[next]->users()) {
      if (loops.getLoopFor(llvm::cast<llvm::Instruction>(user)->getParent()) != nullptr) return true;
      if (!llvm::isa<llvm::CallInst, llvm::CmpInst>(user) || llvm::isa<llvm::IntrinsicInst>(user))
        reached.insert(user);
    }
  }
  return false;
}

// The values among which a phi or a select chooses.
std::vector<llvm::Value*> choices_of(llvm::Value* value) {
  if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(value))
    return {choice->getTrueValue(), choice->getFalseValue()};
  auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
  return phi == nullptr ? std::vector<llvm::Value*>()
                        : std::vector<llvm::Value*>(phi->op_begin(), phi->op_end());
}

class ObtainedValues {
 public:
  ObtainedValues(Kernel& kernel, llvm::Function& function, const llvm::LoopInfo& loops, const Places& places)
      : kernel_(kernel), layout_(function.getDataLayout()), loops_(loops), places_(places) {
    for (auto& instruction : llvm::instructions(function)) {
      if (auto* call = as_opaque_call(&instruction)) calls_.push_back(call);
    }
  }

  void add(const SizeVariable& variable) {
    if (!is_size(variable.name)) return;
    seen_.clear();
    trace({variable.value, Expression::size(variable.name)}, variable.name, false);
    if (!variable.loaded_from || depends_on_data(variable.loaded_from->offset)) return;
    kernel_.obtained.push_back({.type = value_type(variable.value->getType(), layout_),
                                .value = Expression::size(variable.name),
                                .holder = variable.loaded_from->array,
                                .offset = variable.loaded_from->offset});
    // As rows in `entries = start[rows]`: any value leads to the same word.
    std::set<std::string> indices;
    variable.loaded_from->offset.collect_sizes(indices);
    for (const std::string& index : indices) {
      if (!is_size(index)) kernel_.sizes.insert(kernel_.sizes.begin(), {.name = index, .usual = 1});
    }
  }

  void add(const Place& place, const std::map<Place, Held>& all) {
    const auto& [type, value] = all.at(place);
    const bool is_input = llvm::isa<llvm::Argument, llvm::GlobalVariable>(place.root);
    const auto address = split_address(value);
    if (type.kind == ValueType::Kind::real || (is_input && address) ||
        meaning_of(place).role == Meaning::Role::descriptor)
      return;
    Obtained obtained{type, address ? address->offset : value, address ? address->array : -1};
    for (Reading& reading : readings_into(place, is_input))
      kernel_.obtained.emplace_back(obtained).reading = std::move(reading);
    const auto holder = is_input || place.offsets.empty() ? all.end() : all.find(place.holder());
    if (const auto start = holder == all.end() ? std::nullopt : split_address(holder->second.value)) {
      obtained.holder = start->array;
      obtained.offset = start->offset + place.offsets.back();
      kernel_.obtained.push_back(std::move(obtained));
    }
  }

 private:
  [[nodiscard]] bool is_size(const std::string& name) const {
    return std::ranges::count(kernel_.sizes, name, &Size::name) > 0;
  }

  // Back to the calls, but not past another size: m may default to n.
  void trace(const Cause& cause, const std::string& name, bool is_one_of_several) {
    if (llvm::isa<llvm::Constant>(cause.value) || !seen_.insert(cause.value).second) return;
    const auto place = places_.holding(cause.value);
    if (const std::string own = place ? meaning_of(*place).name : variable_name(cause.value);
        own != name && is_size(own))
      return;
    std::vector<Reading> readings;
    if (const auto* call = as_opaque_call(cause.value)) {
      readings.push_back(reading_of(*call));
    } else if (place) {
      readings = readings_into(*place, true);
    } else if (const auto earlier = undone(cause.value, cause.wanted)) {
      trace(*earlier, name, is_one_of_several);
    }
    for (llvm::Value* choice : choices_of(cause.value)) trace({choice, cause.wanted}, name, true);
    for (Reading& reading : readings) {
      reading.replaces_default = is_one_of_several;
      kernel_.obtained.push_back({value_type(cause.value->getType(), layout_), cause.wanted, -1, reading});
    }
  }

  [[nodiscard]] Reading reading_of(const llvm::CallInst& call) const {
    Reading reading{.callee = callee_of(call), .origin = user_chain(call.getDebugLoc().get()), .alike = 0};
    for (const llvm::CallInst* other : calls_) {
      if (other == &call) reading.rank = reading.alike;
      if (std::ranges::equal(user_chain(other->getDebugLoc().get()), reading.origin, {}, &Position::line,
                             &Position::line) &&
          is_same_function(callee_of(*other), reading.callee))
        ++reading.alike;
    }
    return reading;
  }

  // `alone`: only calls that are given its very address, and not that of an object round it.
  [[nodiscard]] std::vector<Reading> readings_into(const Place& place, bool alone) const {
    if (place.offsets.empty()) {
      const auto* call = as_opaque_call(place.root);
      return call == nullptr ? std::vector<Reading>() : std::vector{reading_of(*call)};
    }
    std::vector<Reading> readings;
    for (const llvm::CallInst* call : calls_) {
      const auto known = library_function(callee_of(*call));
      const bool scans = known && known->kind == LibraryFunction::Kind::scans;
      // What else a loop hands a variable to is more likely to use it than to set it.
      if (!scans && (known || call->onlyReadsMemory() || loops_.getLoopFor(call->getParent()) != nullptr))
        continue;
      int number = -1;  // Among the general registers that pass arguments.
      for (const llvm::Use& argument : call->args()) {
        const bool has_own_register =
            call->paramHasAttr(argument.getOperandNo(), llvm::Attribute::StructRet) &&
            call->getModule()->getTargetTriple().isAArch64();
        if (!argument->getType()->isIntOrPtrTy() || has_own_register) continue;
        ++number;
        const auto given = argument->getType()->isPointerTy() ? places_.at(argument) : std::nullopt;
        if (!given || given->holder() != place.holder()) continue;
        const std::int64_t offset = place.offsets.back() - given->offsets.back();
        if (offset < 0 || (offset > 0 && (scans || alone))) continue;
        readings.push_back(reading_of(*call));
        readings.back().argument = number;
        readings.back().offset = offset;
      }
    }
    return readings;
  }

  Kernel& kernel_;
  const llvm::DataLayout& layout_;
  const llvm::LoopInfo& loops_;
  const Places& places_;
  std::vector<llvm::CallInst*> calls_;  // Of code that is not visible.
  llvm::SmallPtrSet<llvm::Value*, 16> seen_;
};

}  // namespace

void add_obtained(Kernel& kernel, const Symbols& symbols, llvm::Function& function,
                  const llvm::LoopInfo& loops, const Places& places) {
  ObtainedValues obtained(kernel, function, loops, places);
  for (const auto& [place, held] : symbols.held()) obtained.add(place, symbols.held());
  for (const SizeVariable& variable : symbols.variables()) obtained.add(variable);
}

bool is_read(llvm::Value* value) {
  llvm::SmallSetVector<llvm::Value*, 16> causes;
  causes.insert(value);
  bool has_call = false;
  for (std::size_t next = 0; next < causes.size(); ++next) {
    llvm::Value* cause = causes[next];
    const auto earlier = undone(cause, 0);
    // Arithmetic on an earlier choice is a counter's.
    if (earlier && llvm::isa<llvm::BinaryOperator>(cause) && !choices_of(earlier->value).empty())
      return false;
    if (earlier) causes.insert(earlier->value);
    causes.insert_range(choices_of(cause));
    has_call |= as_opaque_call(cause) != nullptr || follows_a_scan(cause);
  }
  return has_call;
}

bool is_a_status(llvm::Value* value, const llvm::LoopInfo& loops) {
  llvm::Value* source = value;
  while (keeps_its_operand(source)) source = llvm::cast<llvm::User>(source)->getOperand(0);
  const auto* call = as_opaque_call(source);
  if (call == nullptr) return false;
  const auto known = library_function(callee_of(*call));
  const bool reports = known ? known->kind != LibraryFunction::Kind::parses
                             : llvm::is_contained({"fread", "fwrite", "read", "write"}, callee_of(*call));
  return reports && !reaches_a_loop(source, loops);
}

void isolate_scaled_readings(llvm::Function& function) {
  for (auto& instruction : llvm::instructions(function)) {
    const auto cause = keeps_its_operand(&instruction) ? std::nullopt : undone(&instruction, 0);
    if (!cause || variable_name(&instruction).empty() || !is_a_nameless_reading(cause->value)) continue;
    auto* barrier = new llvm::FreezeInst(&instruction, "", std::next(instruction.getIterator()));
    instruction.replaceUsesWithIf(barrier, [&](const llvm::Use& use) { return use.getUser() != barrier; });
  }
}

}  // namespace cyclecast
