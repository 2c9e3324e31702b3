#include "engine/frontend/source/gfortran_inputs.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/frontend/source/fortran_types.hpp"
#include "engine/program/array_descriptor.hpp"

namespace cyclecast {
namespace {

constexpr ValueType word_type{ValueType::Kind::integer, 8};

bool same_home(const Home& a, const Home& b) {
  return a.argument == b.argument && a.global == b.global && a.offsets == b.offsets;
}

Home shifted(Home home, std::int64_t distance) {
  home.offsets.back() += distance;
  return home;
}

// A scalar's place in an object, and the type of what it points to.
struct Spot {
  std::int64_t offset = 0;
  const llvm::DIType* pointee = nullptr;
};

class OffsetMap {
 public:
  OffsetMap(llvm::Function& function, const std::function<const RecordLayouts&()>& layouts)
      : function_(function), layouts_(layouts) {}

  [[nodiscard]] std::optional<Home> moved(Home home) const {
    llvm::Value* root = function_.getParent()->getNamedGlobal(home.global);
    if (home.argument >= 0) root = function_.getArg(home.argument);
    const llvm::DIType* type = root == nullptr ? nullptr : declared_type(root);
    for (std::int64_t& offset : home.offsets) {
      const auto spot = within(type, offset);
      if (!spot) return std::nullopt;
      offset = spot->offset;
      type = spot->pointee;
    }
    return home;
  }

 private:
  [[nodiscard]] const RecordLayout* layout_of(const llvm::DICompositeType& record) const {
    const auto [first, last] = layouts_().equal_range(record.getName().str());
    const auto found = std::find_if(first, last, [&](const auto& named) {
      return llvm::all_of(record.getElements(), [&](const llvm::DINode* member) {
        return named.second.offsets.contains(llvm::cast<llvm::DIType>(member)->getName().str());
      });
    });
    return found == last ? nullptr : &found->second;
  }

  // Of a descriptor, only the start has a counterpart.
  [[nodiscard]] std::optional<Spot> within(const llvm::DIType* type, std::int64_t offset) const {
    if (const auto* array = as_fixed_array(type)) return within(array->getBaseType(), offset);
    if (const auto* record = as_record(type)) return within_records(*record, offset);
    const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
    const auto* array = as_described_array(type);
    if (pointer == nullptr && array == nullptr) return Spot{offset};
    if (offset != 0) return std::nullopt;
    return Spot{0, array != nullptr ? array->getBaseType() : pointer->getBaseType()};
  }

  [[nodiscard]] std::optional<Spot> within_records(const llvm::DICompositeType& record,
                                                   std::int64_t offset) const {
    const auto bytes = static_cast<std::int64_t>(record.getSizeInBits() / 8);
    const RecordLayout* layout = layout_of(record);
    if (layout == nullptr || bytes == 0 || offset < 0) return std::nullopt;
    const llvm::DIDerivedType* member = nullptr;
    for (const llvm::DINode* element : record.getElements()) {
      const auto* each = llvm::cast<llvm::DIDerivedType>(element);
      if (std::cmp_less_equal(each->getOffsetInBits() / 8, offset % bytes)) member = each;
    }
    if (member == nullptr) return std::nullopt;
    auto spot = within(member->getBaseType(), offset % bytes - std::int64_t(member->getOffsetInBits() / 8));
    if (spot) spot->offset += offset / bytes * layout->bytes + layout->offsets.at(member->getName().str());
    return spot;
  }

  llvm::Function& function_;
  const std::function<const RecordLayouts&()>& layouts_;
};

struct Bounds {
  Expression lower, extent, stride;  // The stride is in elements.
};

void add_gfortran_descriptor(std::vector<Input>& inputs, const Input& data, const Expression& element_bytes,
                             const std::vector<Bounds>& dimensions) {
  namespace field = gfortran_descriptor;
  const auto add = [&](const std::string& name, std::int64_t offset, const Expression& value,
                       ValueType type = word_type) {
    inputs.push_back({data.name + "." + name, shifted(data.home, offset), type, value});
  };
  inputs.push_back(data);
  add("element_bytes", field::element_bytes, element_bytes);
  add("span", field::span, element_bytes);
  add("rank", field::rank, std::ssize(dimensions), {ValueType::Kind::integer, 1});
  Expression offset;
  for (int d = 0; d < std::ssize(dimensions); ++d) {
    const auto& [lower, extent, stride] = dimensions[d];
    add("stride" + std::to_string(d + 1), field::stride(d), stride);
    add("lower" + std::to_string(d + 1), field::lower(d), lower);
    add("size" + std::to_string(d + 1), field::upper(d), lower + extent - 1);
    offset = offset - lower * stride;
  }
  add("offset", field::offset, offset);
}

class InputMover {
 public:
  InputMover(const Kernel& kernel, const OffsetMap& offsets) : kernel_(kernel), offsets_(offsets) {}

  // With bind(c), gfortran takes the standard's descriptors, as flang always does.
  std::vector<Input> run(bool binds_c) && {
    for (const Input& input : kernel_.inputs) {
      if (fields_.contains(&input) ||
          (input.home.argument >= 0 && input.home.argument == kernel_.static_chain))
        continue;
      const auto home = binds_c && input.home.argument >= 0 ? input.home : offsets_.moved(input.home);
      if (!home) continue;
      Input moved = input;
      moved.home = *home;
      if (starts_descriptor(input) && !(binds_c && input.home.argument >= 0)) {
        add_descriptor(input, moved);
      } else {
        inputs_.push_back(std::move(moved));
      }
    }
    return std::move(inputs_);
  }

 private:
  [[nodiscard]] const Input* beside(const Input& data, std::int64_t distance) const {
    const Home home = shifted(data.home, distance);
    const auto found =
        std::ranges::find_if(kernel_.inputs, [&](const Input& each) { return same_home(each.home, home); });
    return found == kernel_.inputs.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool starts_descriptor(const Input& input) const {
    const Input* rank = input.home.offsets.empty() ? nullptr : beside(input, flang_descriptor::rank);
    return rank != nullptr && rank->name == input.name + ".rank" && rank->type.bytes == 1;
  }

  // The fields of a descriptor follow its start among the inputs, and none is missing.
  void add_descriptor(const Input& data, const Input& moved) {
    namespace field = flang_descriptor;
    const auto take = [&](std::int64_t offset) {
      return (*fields_.insert(beside(data, offset)).first)->value;
    };
    const Expression element_bytes = take(field::element_bytes);
    std::vector<Bounds> dimensions(take(field::rank).value());
    for (int d = 0; d < std::ssize(dimensions); ++d)
      dimensions[d] = {take(field::lower(d)), take(field::extent(d)), take(field::stride(d)) / element_bytes};
    add_gfortran_descriptor(inputs_, moved, element_bytes, dimensions);
  }

  const Kernel& kernel_;
  const OffsetMap& offsets_;
  std::set<const Input*> fields_;
  std::vector<Input> inputs_;
};

// For a result that is an array of explicit shape, flang passes the elements and gfortran a descriptor. Its
// code reads only the first stride, and works out the rest.
void describe_array_result(Kernel& kernel, llvm::Function& function) {
  if (function.arg_empty() || kernel.inputs.empty()) return;
  const auto records = llvm::findDVRDeclares(function.getArg(0));
  if (records.empty() || records.front()->getVariable()->isParameter() ||
      as_fixed_array(records.front()->getVariable()->getType()) == nullptr)
    return;
  Input data = kernel.inputs.front();
  data.home.offsets = {0};
  kernel.inputs.front().array = -1;
  kernel.inputs.push_back(data);
  kernel.inputs.push_back(
      {data.name + ".stride1", shifted(data.home, gfortran_descriptor::stride(0)), word_type, 1});
  if (data.array >= 0) kernel.arrays[data.array].home = data.home;
}

}  // namespace

void move_inputs_for_gfortran(Kernel& kernel, llvm::Function& function,
                              const std::function<const RecordLayouts&()>& layouts) {
  const OffsetMap offsets(function, layouts);
  const bool binds_c = !kernel.symbol.starts_with("_Q") && !kernel.symbol.ends_with('_');
  kernel.inputs = InputMover(kernel, offsets).run(binds_c);
  for (Array& array : kernel.arrays) {
    if (const auto home = array.home ? offsets.moved(*array.home) : std::nullopt) array.home = home;
  }
  describe_array_result(kernel, function);
}

}  // namespace cyclecast
