#include "engine/report/plot/gnuplot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/report/printable.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/process.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::plot {
namespace {

// gnuplot runs what stands between backticks, even in a string, and expands @name. It reads octal escapes
// only after both, and up to four digits of one that starts with 0.
std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_special = code < ' ' || std::string_view("\"'`\\@$#").find(byte) != std::string_view::npos;
    literal += is_special ? fmt::format("\\{:04o}", code) : std::string(1, byte);
  }
  return literal + '"';
}

// Terminals turn "&#x41;" and "\U+0041" into a letter, unless a zero-width space breaks them up.
std::string text_literal(std::string_view text) {
  std::string plain = printable(text);
  for (const std::string_view opening : {"&#", "\\U"}) {
    for (auto at = plain.find(opening); at != std::string::npos; at = plain.find(opening, at + 1)) {
      plain.insert(at + 1, "\u200B");
    }
  }
  return string_literal(plain);
}

// The scales make a font's size mean the same number of the chart's pixels in each format.
std::string terminal(const Chart& chart, Format format) {
  const std::string common = fmt::format("noenhanced font 'sans-serif,{}' background 'white'", Label{}.size);
  switch (format) {
    case Format::svg:
      return fmt::format("svg size {},{} fixed {} dashlength 1.6\nset pointsize 1.1", chart.width,
                         chart.height, common);
    case Format::png:
      return fmt::format("pngcairo size {},{} {} fontscale 1.5 linewidth 2\nset pointsize 2.9",
                         2 * chart.width, 2 * chart.height, common);
    case Format::pdf:
      break;
  }
  return fmt::format("pdfcairo size {:.3f}in,{:.3f}in {} fontscale 0.5625 linewidth 1.3\nset pointsize 1.1",
                     chart.width / 96, chart.height / 96, common);
}

std::string axis_commands(char name, const ChartAxis& axis) {
  std::string commands = fmt::format("set {}range [{:e}:{:e}]\n", name, axis.low, axis.high);
  if (axis.logarithmic) commands += fmt::format("set logscale {}\n", name);

  if (axis.ticks.empty()) return commands + fmt::format("unset {}tics\n", name);
  std::vector<std::string> ticks;
  for (const Tick& tick : axis.ticks)
    ticks.push_back(fmt::format("{} {:e}", text_literal(tick.text), tick.value));
  return commands + fmt::format("set {0}tics nomirror out scale 0.5 ({1})\nset grid {0}tics\n", name,
                                joined(ticks, ", "));
}

std::string screen_position(const Chart& chart, Point pixel) {
  return fmt::format("screen {:.5f},{:.5f}", pixel.x / chart.width, pixel.y / chart.height);
}

std::string label_command(const Chart& chart, const Label& label) {
  const char* align = label.align == Align::left ? "left" : label.align == Align::right ? "right" : "center";
  return fmt::format("set label {} at {} {} rotate by {:.0f} font ',{}' textcolor rgb '{}' front\n",
                     text_literal(label.text), screen_position(chart, label.at), align, label.degrees,
                     label.size, label.colour);
}

std::string style_of(const Series& series) {
  const Pen& pen = series.pen;
  const std::string line = fmt::format("linecolor rgb '{}' linewidth {}", pen.colour, pen.width);
  const std::string dash = fmt::format("dashtype {}", static_cast<int>(pen.dash));
  const std::string marker = fmt::format("pointtype {}", static_cast<int>(pen.marker));
  if (!series.boxes.empty()) {
    return fmt::format(
        "using 1:2:1:3:2:4 with boxxyerror fillcolor rgb '{}' fillstyle solid border rgb 'white'",
        pen.colour);
  }
  if (!series.ranges.empty()) return fmt::format("with yerrorbars {} {}", line, marker);
  if (pen.marker == Marker::none) return fmt::format("with lines {} {}", line, dash);
  if (pen.dash == Dash::none) return fmt::format("with points {} {}", line, marker);
  // The interval differs with the marker, so that one line's marks do not hide all of an equal line's.
  constexpr std::size_t most_markers = 16;
  const std::size_t points = std::ranges::max(series.paths, {}, std::ranges::size).size();
  const std::size_t interval =
      points <= most_markers ? 1 : points / (most_markers - static_cast<int>(pen.marker));
  return fmt::format("with linespoints {} {} {} pointinterval {}", line, dash, marker, interval);
}

bool has_data(const Series& series) {
  return !series.boxes.empty() || !series.ranges.empty() ||
         (!series.paths.empty() && !series.paths[0].empty());
}

std::string data_of(const Chart& chart) {
  std::string data;
  for (const Series& series : chart.series) {
    if (!has_data(series)) continue;
    data += fmt::format("# {}\n", text_literal(series.title));
    for (const Box& box : series.boxes) {
      data += fmt::format("{:g} {:g} {:g} {:g}\n", box.left, box.bottom, box.right, box.top);
    }
    for (const Whisker& range : series.ranges) {
      data += fmt::format("{:g} {:g} {:g} {:g}\n", range.x, range.y, range.low, range.high);
    }
    for (const auto& path : series.paths) {
      if (&path != &series.paths.front()) data += '\n';
      for (const Point& point : path) data += fmt::format("{:.9g} {:g}\n", point.x, point.y);
    }
    data += "\n\n";
  }
  return data;
}

std::string script_of(const Chart& chart, Format format, const std::string& data_file) {
  std::string script =
      fmt::format("set encoding utf8\nset terminal {}\nset clip two\n", terminal(chart, format));
  script +=
      fmt::format("set margins at screen {:.5f}, at screen {:.5f}, at screen {:.5f}, at screen {:.5f}\n",
                  chart.frame.left / chart.width, chart.frame.right / chart.width,
                  chart.frame.bottom / chart.height, chart.frame.top / chart.height);
  script += fmt::format("set border {} back linecolor rgb '{}'\n",
                        (chart.x.ticks.empty() ? 0 : 1) + (chart.y.ticks.empty() ? 0 : 2), colour::dark);
  if (!chart.x.ticks.empty()) script += "set grid back noytics linetype 1 linecolor rgb '#EAEAEA'\n";
  script += axis_commands('x', chart.x) + axis_commands('y', chart.y);
  script += fmt::format("set key at {} left top Left reverse samplen 3 spacing 1.1\n",
                        screen_position(chart, legend_corner(chart)));
  for (const Label& label : chart.labels) {
    if (!label.text.empty()) script += label_command(chart, label);
  }

  // A name that starts with '<' would be a command.
  script += fmt::format("data = {}\n", string_literal("./" + data_file));
  std::vector<std::string> plots;
  int index = 0;
  for (const Series& series : chart.series) {
    const std::string title = series.title.empty() ? "notitle" : "title " + text_literal(series.title);
    if (has_data(series)) {
      plots.push_back(fmt::format("data index {} {} {}", index++, style_of(series), title));
    } else if (series.pen.dash == Dash::none && !series.title.empty()) {
      plots.push_back(fmt::format("keyentry {} {}", style_of(series), title));
    }
  }
  return script + "plot " + (index == 0 ? "NaN notitle" : joined(plots, ", \\\n     ")) + '\n';
}

// gnuplot escapes < in a text, but not >, and XML forbids "]]>".
std::string with_escaped_text(std::string_view svg) {
  std::string escaped;
  bool in_tag = false;
  for (const char byte : svg) {
    escaped += byte == '>' && !in_tag ? "&gt;" : std::string_view(&byte, 1);
    if (byte == '<' || byte == '>') in_tag = byte == '<';
  }
  return escaped;
}

}  // namespace

Format format_of(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".svg") return Format::svg;
  if (ending == ".png") return Format::png;
  if (ending == ".pdf") return Format::pdf;
  throw InputError(file.string() + ": the ending chooses the picture's format; use .svg, .png or .pdf");
}

void require_gnuplot() {
  if (!find_program("gnuplot")) {
    throw InputError(
        "plots and pages need gnuplot, which is not on the PATH; install it (gnuplot-nox on Debian)");
  }
}

std::string drawn(const Chart& chart, Format format) {
  const ScratchFolder scratch;
  write_atomically(scratch.path() / "chart.dat", data_of(chart));
  write_atomically(scratch.path() / "chart.gp", script_of(chart, format, "chart.dat"));
  Outcome outcome =
      run({.arguments = {"gnuplot", "--default-settings", "chart.gp"}, .folder = scratch.path()});
  if (!outcome.succeeded() || outcome.output.empty()) {
    throw InputError(fmt::format("gnuplot failed; use version 5.4 or later, built with cairo\n{}",
                                 trimmed(outcome.errors)));
  }
  return format == Format::svg ? with_escaped_text(outcome.output) : std::move(outcome.output);
}

void save(const Chart& chart, const std::filesystem::path& file, bool keep_script) {
  const Format format = format_of(file);
  if (keep_script) {
    write_atomically(file.string() + ".dat", data_of(chart));
    write_atomically(file.string() + ".gp", script_of(chart, format, file.filename().string() + ".dat"));
  }
  write_atomically(file, drawn(chart, format));
}

}  // namespace cyclecast::plot
