#include "engine/report/page/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/report/plot/gnuplot.hpp"
#include "engine/report/printable.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 sans-serif; color: #1a1a1a; background: white; max-width: 68rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; }
h2 { font-size: 1.25rem; margin-top: 2.2rem; border-bottom: 1px solid #ccc; }
h3 { font-size: 1rem; margin-bottom: 0.3rem; }
.verdict { background: #eaf4fb; border-left: 6px solid #0072b2; padding: 0.2rem 1rem; }
.answer { font-size: 1.25rem; font-weight: bold; }
.warning { background: #fdf0e6; border-left: 6px solid #d55e00; padding: 0.4rem 1rem; }
figure { margin: 1.5rem 0; break-inside: avoid; }
figure svg { max-width: 100%; height: auto; }
figcaption { color: #444; font-size: 0.9rem; }
.scrolls, pre { overflow-x: auto; margin: 0.8rem 0; }
table { border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.2rem 0.6rem; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid #888; }
tr:nth-child(odd) td { background: #f5f5f5; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
pre, .listing { font: 0.8rem/1.35 monospace; }
.listing td, .listing th { padding: 0 0.45rem; }
.listing th.number { white-space: normal; word-break: break-all; min-width: 5ch; vertical-align: bottom; }
.listing tr.marked td { background: #fcf6b8; font-weight: bold; }
.code { white-space: pre; }
details { margin: 0.5rem 0; }
details > :not(summary) { margin-left: 1.2rem; }
summary { cursor: pointer; }
details.row { margin: 0.15rem 0; }
details.row > details.row { margin-left: 0; }
.row > summary { display: grid; grid-template-columns: minmax(8rem, 22rem) minmax(3rem, 1fr) 4.5rem 2.8rem 7.5rem;
                 gap: 0.6rem; align-items: center; font-size: 0.9rem; }
.row > summary:hover { background: #f0f0f0; }
.row > summary > :first-child { overflow-wrap: anywhere; }
.row > summary > :first-child::before { content: "\25B8\A0"; }
.row[open] > summary > :first-child::before { content: "\25BE\A0"; }
.row .row > summary > :first-child { padding-left: 1.2rem; }
.bar { height: 1rem; min-width: 1px; background: #0072b2; }
.row .row .bar { height: 0.6rem; background: #56b4e9; }
</style>
)";

std::string escaped(std::string_view text) {
  std::string html;
  static const std::map<char, std::string> entities{
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
  for (const char c : printable(text)) html += entities.contains(c) ? entities.at(c) : std::string(1, c);
  return html;
}

// Without the XML declaration, and the title that a browser would show as a tooltip.
std::string inline_svg(std::string svg) {
  svg.erase(0, svg.find("<svg"));
  constexpr std::string_view opening = "<title>", closing = "</title>";
  for (auto at = svg.find(opening); at != std::string::npos; at = svg.find(opening, at)) {
    svg.erase(at, svg.find(closing, at) + closing.size() - at);
  }
  return svg;
}

}  // namespace

Page::Page(std::string_view title) : title_(escaped(title)) { element("h1", title); }

void Page::element(std::string_view tag, std::string_view text, std::string_view attributes) {
  body_ += fmt::format("<{0}{1}>{2}</{0}>\n", tag, attributes, escaped(text));
}

void Page::verdict(std::string_view answer, const std::vector<std::string>& sentences) {
  body_ += "<section class=\"verdict\">\n";
  element("p", answer, " class=\"answer\"");
  for (const std::string& sentence : sentences) paragraph(sentence);
  body_ += "</section>\n";
}

void Page::heading(std::string_view text) { element("h2", text); }
void Page::subheading(std::string_view text) { element("h3", text); }
void Page::warning(std::string_view text) { element("p", text, " class=\"warning\""); }

void Page::paragraph(std::string_view text) {
  if (!text.empty()) element("p", text);
}

void Page::list(const std::vector<std::string>& items) {
  body_ += "<ul>\n";
  for (const std::string& item : items) element("li", item);
  body_ += "</ul>\n";
}

void Page::preformatted(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  std::ranges::transform(lines, lines.begin(), escaped);
  body_ += "<pre>" + joined(lines, "\n") + "</pre>\n";
}

void Page::rows(const Table& table, const std::vector<std::size_t>& marked_rows, std::size_t code_column) {
  for (std::size_t index = 0; index < table.rows().size(); ++index) {
    const auto& row = table.rows()[index];
    if (row.empty()) continue;
    body_ += std::ranges::count(marked_rows, index) > 0 ? "<tr class=\"marked\">" : "<tr>";
    for (std::size_t column = 0; column < table.rows().front().size(); ++column) {
      const bool is_number = table.alignment().at(column) == 'r';
      element(index == 0 ? "th" : "td", column < row.size() ? row[column] : "",
              is_number               ? " class=\"number\""
              : column == code_column ? " class=\"code\""
                                      : "");
    }
    body_ += "</tr>\n";
  }
}

void Page::table(const Table& table) {
  body_ += "<div class=\"scrolls\"><table>\n";
  rows(table, {}, std::string::npos);
  body_ += "</table></div>\n";
}

void Page::listing(const Table& table, const std::vector<std::size_t>& marked_rows) {
  body_ += "<div class=\"scrolls\"><table class=\"listing\">\n";
  rows(table, marked_rows, table.alignment().find('l'));
  body_ += "</table></div>\n";
}

void Page::picture(const plot::Chart& chart, std::string_view caption) {
  body_ += fmt::format("<figure aria-label=\"{}\">\n", escaped(chart.title));
  body_ += inline_svg(plot::drawn(chart, plot::Format::svg));
  if (!caption.empty()) element("figcaption", caption);
  body_ += "</figure>\n";
}

void Page::begin_fold(std::string_view summary, bool open) {
  body_ += open ? "<details open>" : "<details>";
  element("summary", summary);
}

void Page::begin_bar(const Bar& bar) {
  body_ += "<details class=\"row\"><summary>";
  element("span", bar.name);
  element("span", "", fmt::format(R"( class="bar" style="width: {:.1f}%")", 100 * bar.length));
  element("span", bar.time, " class=\"number\"");
  element("span", bar.share, " class=\"number\"");
  element("span", bar.nature);
  body_ += "</summary>\n";
}

void Page::end_fold() { body_ += "</details>\n"; }

std::string Page::html() const {
  return fmt::format("{}<title>{}</title>\n</head>\n<body>\n{}</body>\n</html>\n", page_head, title_, body_);
}

}  // namespace cyclecast
