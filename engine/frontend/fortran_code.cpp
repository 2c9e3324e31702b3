#include "engine/frontend/fortran_code.hpp"

#include <algorithm>

#include "engine/frontend/binary/listing.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// What flang calls _QFhostPname, and _QFhostEname for a saved variable, gfortran calls name.N.
bool is_local_namesake(const std::string& symbol, const std::string& flang_symbol) {
  const std::string prefix = flang_symbol.substr(flang_symbol.find_last_of("PE") + 1) + ".";
  return symbol.starts_with(prefix) &&
         symbol.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
}

bool is_in_a_procedure(const std::string& flang_symbol) {
  return flang_symbol.starts_with("_Q") && mentions(flang_symbol, "F");
}

bool has_code_of(const MachineLoop& code, const Kernel& kernel) {
  return std::ranges::any_of(code.instructions, [&](const Instruction& instruction) {
    return std::ranges::any_of(kernel.loops, [&](const SourceLoop& loop) {
      const Position& own = loop.context.empty() ? loop.first : loop.context.back();
      return !instruction.origin.empty() && instruction.origin.back().line == own.line;
    });
  });
}

std::optional<std::string> procedure_in(const MachineCode& code, const Kernel& kernel) {
  const auto found = std::ranges::find_if(code.loops, [&](const MachineLoop& loop) {
    if (!is_in_a_procedure(kernel.symbol)) return loop.symbol == gfortran_symbol(kernel.symbol);
    return is_local_namesake(loop.symbol, kernel.symbol) && has_code_of(loop, kernel);
  });
  return found == code.loops.end() ? std::nullopt : std::optional(found->symbol);
}

void rename_global(std::string& global, const MachineCode& code) {
  if (!is_in_a_procedure(global)) {
    global = gfortran_symbol(global);
    return;
  }
  std::vector<std::string> namesakes;
  for (const auto& [symbol, address] : code.decoded->listing.addresses) {
    if (is_local_namesake(symbol, global)) namesakes.push_back(symbol);
  }
  if (namesakes.size() == 1) global = namesakes.front();
}

// Each changes more of the user's build than the one before. gfortran 12 has no attribute against inlining,
// so its main inliner goes, and the early one takes over for all but the procedures that others can call.
std::vector<std::vector<std::string>> ways_to_keep(const Kernel& kernel, const MachineCode& code) {
  if (!is_in_a_procedure(kernel.symbol)) return {{"-fkeep-static-functions"}};
  std::vector<std::string> hosts{"MAIN__"};
  for (const MachineLoop& loop : code.loops) {
    if (!mentions(loop.symbol, ".")) add_once(hosts, loop.symbol);
  }
  return {{"-fkeep-static-functions", "-fno-ipa-sra", "-fno-ipa-cp", "-fdisable-ipa-inline",
           "-fdisable-tree-einline=" + joined(hosts, ","), "--param=early-inlining-insns=200"},
          {"-fkeep-static-functions", "-fno-ipa-sra", "-fno-ipa-cp", "-fno-inline"}};
}

}  // namespace

std::shared_ptr<const MachineCode> FortranCode::variant(const std::vector<std::string>& flags) {
  auto& code = variants_[flags];
  if (!code) code = std::make_shared<const MachineCode>(read_object(compiler_.object(flags), target_));
  return code;
}

std::shared_ptr<const MachineCode> FortranCode::adopt_from_flang(const Kernel& kernel) {
  if (!kernel.is_static) return code_;
  if (!exported_)
    exported_ = std::make_shared<const MachineCode>(
        read_object(compiler_.object_with_contained_procedures(), target_));
  return exported_;
}

std::shared_ptr<const MachineCode> FortranCode::adopt(Kernel& kernel) {
  if (!compiler_.is_gcc()) return adopt_from_flang(kernel);
  auto code = code_;
  auto symbol = procedure_in(*code, kernel);
  for (const auto& flags : ways_to_keep(kernel, *code_)) {
    if (symbol) break;
    kernel.exported = false;
    code = variant(flags);
    symbol = procedure_in(*code, kernel);
  }
  kernel.symbol = symbol.value_or(kernel.symbol);
  for (Input& input : kernel.inputs) rename_global(input.home.global, *code);
  for (Array& array : kernel.arrays) {
    if (array.home) rename_global(array.home->global, *code);
  }
  return code;
}

}  // namespace cyclecast
