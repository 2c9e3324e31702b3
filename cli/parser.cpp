#include "cli/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iostream>

#include "cli/manual.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::cli {
namespace {

struct OptionAdder {
  CLI::App& app;
  const Option& option;

  CLI::Option* operator()(bool* target) const { return app.add_flag(option.names, *target, option.help); }
  CLI::Option* operator()(std::vector<std::string>* target) const {
    return app.add_option(option.names, *target, option.help)
        ->allow_extra_args(!option.names.starts_with('-'));
  }
  template <class Value>
  CLI::Option* operator()(Value* target) const {
    return app.add_option(option.names, *target, option.help);
  }
};

void add_subcommand(CLI::App& parent, const Subcommand& subcommand) {
  CLI::App& app = *parent.add_subcommand(subcommand.name, subcommand.summary);
  app.footer("Example:\n  " + subcommand.example);
  for (const auto& option : subcommand.options) {
    CLI::Option& added = *std::visit(OptionAdder{app, option}, option.target);
    added.required(option.required);
    if (!option.value.empty()) added.type_name(option.value);
  }
  for (const auto& inner : subcommand.subcommands) add_subcommand(app, inner);
}

const Subcommand* chosen(const CLI::App& app, const std::vector<Subcommand>& subcommands) {
  for (const auto& subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    const Subcommand* inner = chosen(*app.get_subcommand(subcommand.name), subcommand.subcommands);
    return inner != nullptr ? inner : &subcommand;
  }
  return nullptr;
}

// CLI11 would only say that the word was not expected.
void reject_mistyped(const std::vector<Subcommand>& subcommands, const std::vector<std::string>& words) {
  if (words.empty() || words.front().starts_with('-')) return;
  const std::vector<std::string> names = names_of(subcommands);
  if (std::ranges::find(names, words.front()) == names.end()) {
    throw InputError("unknown subcommand '" + words.front() + "'; " + suggest(words.front(), names));
  }
}

void reject_extras(const CLI::App& app, const std::string& name) {
  for (const CLI::App* inner : app.get_subcommands()) reject_extras(*inner, name + " " + inner->get_name());
  if (app.remaining().empty()) return;
  const std::string word = app.remaining().front();
  if (!word.starts_with('-')) {
    throw InputError("'" + word + "' was not expected; '" + name + " --help' shows what is");
  }
  if (!word.starts_with("--")) {
    throw InputError("unknown option '" + word + "'; flags for the compiler go last, after --");
  }
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& long_name : option->get_lnames()) known.push_back("--" + long_name);
  }
  throw InputError("unknown option '" + word + "'; " + suggest(split(word, '=').front(), known));
}

void generate(const std::string& what, const std::vector<Subcommand>& subcommands) {
  if (what == "man") {
    write_man_page(std::cout, subcommands, "cyclecast " CYCLECAST_VERSION);
  } else if (what == "bash") {
    write_bash_completion(std::cout, subcommands);
  } else {
    throw InputError("--generate " + what + ": " + suggest(what, {"man", "bash"}));
  }
}

}  // namespace

ExitStatus dispatch(const std::vector<Subcommand>& subcommands, std::vector<std::string> words) {
  for (const Subcommand& launcher : subcommands) {
    if (launcher.launches && words.size() > 1 && words[0] == launcher.name && !words[1].starts_with('-'))
      return launcher.run({words.begin() + 1, words.end()});
  }
  const auto dashes = std::ranges::find(words, "--");
  const std::vector<std::string> compiler_flags(dashes + (dashes == words.end() ? 0 : 1), words.end());
  words.erase(dashes, words.end());
  reject_mistyped(subcommands, words);

  CLI::App app("Predicts how long loop kernels run, with the ECM and roofline models.", "cyclecast");
  app.set_version_flag("--version", "cyclecast " CYCLECAST_VERSION " (LLVM " CYCLECAST_LLVM_VERSION ")");
  app.get_formatter()->column_width(34);
  app.require_subcommand(0, 1)->allow_extras();
  std::string to_generate;
  app.add_option("--generate", to_generate, "Print the man page or the bash completion")
      ->type_name("man|bash");
  app.footer("Words after -- go to the compiler. 'cyclecast SUBCOMMAND --help' has an example.");
  for (const auto& subcommand : subcommands) add_subcommand(app, subcommand);
  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    app.parse(words);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return done;
  } catch (const CLI::ParseError& error) {
    reject_extras(app, app.get_name());  // A mistyped option is the likely cause of a missing one.
    throw InputError(std::string(error.what()) + "; --help shows the options and an example");
  }
  reject_extras(app, app.get_name());
  if (const Subcommand* subcommand = chosen(app, subcommands)) return subcommand->run(compiler_flags);
  if (to_generate.empty()) {
    std::cerr << app.help();
    return bad_input;
  }
  generate(to_generate, subcommands);
  return done;
}

}  // namespace cyclecast::cli
