#include "api/vocabulary.hpp"

#include <map>

namespace cyclecast {
namespace {

struct Member {
  std::string name;
  bool is_list = false;
};

std::string only_in_the_program(const OptionUse& use) {
  return use.option == "command" ? "cyclecast " + use.value : plain_words(use) + " of the cyclecast program";
}

}  // namespace

std::string library_words(const OptionUse& use) {
  static const std::map<std::string, Member> members{{"machine", {"Input::machine"}},
                                                     {"function", {"Input::function"}},
                                                     {"compiler", {"Input::compiler"}},
                                                     {"flags", {"Input::flags", true}},
                                                     {"set", {"Input::overrides", true}},
                                                     {"param", {"Conditions::sizes", true}},
                                                     {"cores", {"Conditions::cores"}},
                                                     {"cold", {"Conditions::cold"}},
                                                     {"launch", {"Conditions::launch"}},
                                                     {"smt", {"Conditions::smt"}},
                                                     {"ranks", {"Conditions::ranks"}},
                                                     {"branch", {"Conditions::branch", true}},
                                                     {"mispredict", {"Conditions::mispredict", true}},
                                                     {"trips", {"Conditions::trips", true}},
                                                     {"locality", {"Conditions::locality", true}},
                                                     {"span", {"Conditions::span", true}},
                                                     {"call", {"Conditions::prices", true}},
                                                     {"placement", {"Conditions::spread"}},
                                                     {"first-touch", {"Conditions::serial_first_touch"}},
                                                     {"compile-commands", {"Input::compile_commands"}},
                                                     {"plot-kind", {"kind"}}};
  if (!members.contains(use.option)) return only_in_the_program(use);
  const Member& member = members.at(use.option);
  const std::string setting = use.key.empty() ? use.value : use.key + "=" + use.value;
  if (setting.empty()) return member.name;
  return member.is_list ? setting + " in " + member.name : member.name + " = " + setting;
}

}  // namespace cyclecast
