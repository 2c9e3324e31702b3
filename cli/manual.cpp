#include "cli/manual.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ostream>

#include "engine/machine/catalogue.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::cli {
namespace {

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

// Inner subcommands come right after their parent, named "parent inner".
std::vector<Subcommand> flattened(std::span<const Subcommand> subcommands, const std::string& prefix = "") {
  std::vector<Subcommand> all;
  for (const Subcommand& subcommand : subcommands) {
    all.push_back(subcommand);
    all.back().name = prefix + subcommand.name;
    std::ranges::move(flattened(subcommand.subcommands, all.back().name + " "), std::back_inserter(all));
  }
  return all;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";  // A dot or a quote that starts a line would be a request.
  static const std::map<char, std::string> codes{{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}};
  for (const char letter : text)
    escaped += codes.contains(letter) ? codes.at(letter) : std::string(1, letter);
  return escaped;
}

void write_man_section(std::ostream& out, const Subcommand& subcommand) {
  out << fmt::format(".SS cyclecast {}\n{}.\n.PP\n.EX\n{}\n.EE\n", subcommand.name, roff(subcommand.summary),
                     roff(subcommand.example));
  for (const Option& option : subcommand.options) {
    const std::string flags = is_positional(option) ? "" : joined(split(option.names, ','), ", ") + " ";
    out << fmt::format(".TP\n\\fB{}\\fR\\fI{}\\fR\n{}.\n", roff(flags), roff(option.value),
                       roff(option.help));
  }
}

std::string completion_case(const Subcommand& subcommand) {
  std::vector<std::string> flags{"--help"}, words = names_of(subcommand.subcommands);
  for (const Option& option : subcommand.options) {
    if (!is_positional(option)) std::ranges::move(split(option.names, ','), std::back_inserter(flags));
    if (is_positional(option) && option.value == "MACHINE") words.emplace_back("$machines");
  }
  return fmt::format("    *' {} '*) flags='{}' words=\"{}\" ;;\n", subcommand.name, joined(flags, " "),
                     joined(words, " "));
}

}  // namespace

void write_man_page(std::ostream& out, std::span<const Subcommand> subcommands, std::string_view version) {
  out << ".TH CYCLECAST 1 \"\" \"" << version << R"(" "User Commands"
.SH NAME
cyclecast \- predict how long loop kernels run
.SH SYNOPSIS
.B cyclecast
.I SUBCOMMAND
.RI [ OPTION ]...
.RB [ \-\-
.IR "COMPILER FLAGS" ]
.SH DESCRIPTION
Cyclecast reads unmodified C, C++, Fortran or assembly and a machine file. It gives each loop's run time by the
ECM and roofline models, in seconds and in cycles per cache line of work (cy/CL), with its bottleneck and its
scaling over cores. Results go to standard output, progress and errors to standard error.
.SH SUBCOMMANDS
)";
  for (const Subcommand& subcommand : flattened(subcommands)) write_man_section(out, subcommand);
  out << R"(.SH EXIT STATUS
.TP
0
Done.
.TP
1
Something could not be modelled or measured. The report is still printed.
.TP
2
Bad usage or input.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns off colour, which only a terminal gets.
.TP
.B TMPDIR
Where the compilers' output goes. It is removed at the end.
.SH FILES
.TP
.IR PREFIX /share/cyclecast
The catalogue of machines and the shipped kernels.
.TP
.IR PREFIX /share/doc/cyclecast
The manual.
)";
}

void write_bash_completion(std::ostream& out, std::span<const Subcommand> subcommands) {
  out << "_cyclecast() {\n  local flags words machines='" << joined(catalogue_names(), " ") << "'\n"
      << "  case \" ${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n    *' -- '*) return ;;\n";
  std::vector<Subcommand> inner_first = flattened(subcommands);
  std::ranges::reverse(inner_first);
  for (const Subcommand& subcommand : inner_first) out << completion_case(subcommand);
  out << "    *) flags='--help --version --generate' words='" << joined(names_of(subcommands), " ")
      << R"bash(' ;;
  esac
  [[ $3 == -m || $3 == --machine ]] && words=$machines
  [[ $2 == -* ]] && words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _cyclecast cyclecast
)bash";
}

}  // namespace cyclecast::cli
