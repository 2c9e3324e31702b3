#include "engine/program/symbol_names.hpp"

#include "engine/support/text.hpp"

namespace cyclecast {

std::string callee_source_name(const std::string& symbol) {
  std::string name = symbol.substr(0, symbol.find('.'));  // Drops ".constprop.0" and the like.
  if (auto base = demangled_base_name(name)) return *base;
  const std::string_view end_of_module = name.starts_with("_Q") ? "P" : "_MOD_";  // flang, gfortran
  if (const auto at = name.rfind(end_of_module); at != std::string::npos)
    return name.substr(at + end_of_module.size());
  if (name.ends_with('_')) name.pop_back();
  return name;
}

std::string gfortran_symbol(const std::string& flang_symbol) {
  if (flang_symbol == "_QQmain") return "MAIN__";
  const auto name = flang_symbol.find_first_of("PE", 3);
  if (!flang_symbol.starts_with("_QM") || name == std::string::npos) return flang_symbol;
  return "__" + flang_symbol.substr(3, name - 3) + "_MOD_" + flang_symbol.substr(name + 1);
}

}  // namespace cyclecast
