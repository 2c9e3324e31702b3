#include "validation/wrapping/build_step.hpp"

#include <algorithm>
#include <ranges>

#include "engine/support/text.hpp"

namespace cyclecast::wrapping {
namespace fs = std::filesystem;
using toolchain::Flag, toolchain::Flags;
namespace {

constexpr const char* makes_no_object =
    "-(E|S|M|MM|r|###|fsyntax-only|emit-llvm|dumpversion|dumpfullversion|dumpmachine|dumpspecs|show.*|"
    "-?print-.*|-version|-help.*|-showme.*|-precompile)";
constexpr const char* shapes_no_code =
    "[^-].*|-(c|o|x|v|s|l.*|L.*|M.*|W.*|w|g.*|Xlinker|pipe|pedantic.*|shared|static.*|rdynamic|pie|no-pie|"
    "save-temps.*|fuse-ld=.*|flto.*|fdiagnostics-.*|fcolor-.*|fdeps-.*)";

bool is_input(const Flag& flag) { return !flag.name.starts_with('-') || flag.name == "-"; }

// Autoconf's, CMake's and Meson's, which may be linked by other means.
bool is_configure_check(const Flag& flag) {
  const fs::path file = fs::current_path() / (is_input(flag) ? flag.name : flag.operand);
  return (is_input(flag) || flag.name == "-o") &&
         (file.stem() == "conftest" || std::ranges::any_of(file, [](const fs::path& part) {
            return part == "CMakeScratch" || part == "CMakeTmp" || part == "meson-private" ||
                   part.string().starts_with("CompilerId");
          }));
}

std::optional<Language> language_in(const fs::path& file, const std::string& forced,
                                    const std::string& compiler) {
  if (forced == "c") return Language::c;
  if (forced == "c++") return Language::cxx;
  if (forced.starts_with("f77") || forced.starts_with("f95")) return Language::fortran;
  const std::string ending = lower_case(file.extension().string());
  if ((!forced.empty() && forced != "none") || ending.starts_with(".h")) return std::nullopt;
  const auto language = language_by_ending(file);
  const std::string driver = fs::path(compiler).filename();
  const bool all_is_cxx = mentions(driver, "++") || mentions(driver, "cxx") || driver == "mpiCC";
  if (language == Language::c && all_is_cxx) return Language::cxx;
  return language == Language::assembly ? std::nullopt : language;
}

bool is_header(const Flag& flag) {
  return (flag.name == "-x" && flag.operand.ends_with("-header")) ||
         (is_input(flag) && flag.is(R"(.*\.(h|hh|hpp|hxx))"));
}

}  // namespace

bool BuildStep::has(const char* pattern) const {
  return std::ranges::any_of(flags, [&](const Flag& flag) { return flag.is(pattern); });
}

bool BuildStep::uses_openmp() const {
  const auto last = std::ranges::find_if(flags.rbegin(), flags.rend(),
                                         [](const Flag& flag) { return flag.is("-[fq](no-)?openmp(=.*)?"); });
  return last != flags.rend() && last->name != "-fno-openmp";
}

fs::path BuildStep::object_of(const StepSource& source) const {
  for (const Flag& flag : std::views::reverse(flags)) {
    if (flag.name.starts_with("-o")) return flag.name.substr(2) + flag.operand;
  }
  return source.file.filename().replace_extension(".o");
}

Flags BuildStep::code_flags() const {
  Flags kept;
  for (const Flag& flag : flags) {
    if (flag.name.starts_with("-Wp,-D") || flag.name.starts_with("-Wp,-U")) {
      const auto words = split(flag.name, ',');
      toolchain::append(kept, toolchain::flags_in({words.begin() + 1, words.end()}));
    } else if (!flag.is(shapes_no_code) && !flag.name.starts_with("-o")) {
      kept.push_back(flag);
    }
  }
  return with_absolute_paths(std::move(kept));
}

Flags with_absolute_paths(Flags flags) {
  for (Flag& flag : flags) {
    if (flag.name == "-module-dir") flag.name = "-J";
    const bool is_sought = (flag.name == "-include" || flag.name == "-imacros") && !fs::exists(flag.operand);
    if ((flag.names_headers() && !is_sought) || flag.name == "-J")
      flag.operand = fs::current_path() / flag.operand;
  }
  return flags;
}

BuildStep build_step_of(const toolchain::Words& command) {
  const auto words = toolchain::with_response_files({command.begin() + 1, command.end()}, fs::current_path());
  BuildStep step{.compiler = command.front(), .flags = toolchain::flags_in(words)};
  const bool reads_a_pipe = std::ranges::count(step.flags, "-", &Flag::name) > 0;
  if (step.has(makes_no_object) || reads_a_pipe || std::ranges::none_of(step.flags, is_input) ||
      std::ranges::any_of(step.flags, is_configure_check))
    return step;

  std::string forced;
  for (std::size_t place = 0; place < step.flags.size(); ++place) {
    const Flag& flag = step.flags[place];
    if (flag.name.starts_with("-x")) forced = flag.name.substr(2) + flag.operand;
    const auto language = is_input(flag) ? language_in(flag.name, forced, step.compiler) : std::nullopt;
    if (language) step.sources.push_back({place, flag.name, *language});
  }
  if (step.sources.empty() && std::ranges::any_of(step.flags, is_header)) return step;
  step.kind = step.has("-c") ? BuildStep::Kind::compile : BuildStep::Kind::link;
  return step;
}

}  // namespace cyclecast::wrapping
