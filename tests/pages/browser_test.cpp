#include <fmt/core.h>

#include "tests/pages/inputs.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

// Loads each page in a frame and reports what the browser made of it, with the texts of its pictures that
// overlap or are cut off.
constexpr std::string_view inspector = R"(<!DOCTYPE html><body><script>
const corners = text => {
  const box = text.getBBox(), inset = box.height * 0.15;
  const [left, right, top, bottom] = [box.x, box.x + box.width, box.y + inset, box.y + box.height - inset];
  return [[left, top], [right, top], [right, bottom], [left, bottom]].map(
      ([x, y]) => new DOMPoint(x, y).matrixTransform(text.getScreenCTM()));
};
const separated = (a, b) => a.some((p, i) => {
  const q = a[(i + 1) % 4];
  return b.every(r => (q.x - p.x) * (r.y - p.y) <= (q.y - p.y) * (r.x - p.x));
});
const faults = svg => {
  const frame = svg.getBoundingClientRect();
  const outside = p => p.x < frame.left || p.x > frame.right || p.y < frame.top || p.y > frame.bottom;
  const texts = [...svg.querySelectorAll('text')].map(text => [text.textContent, corners(text)]);
  return texts.flatMap(([name, a], i) => a.some(outside) ? [name] : texts.slice(0, i)
      .filter(([, b]) => !separated(a, b) && !separated(b, a)).map(([other]) => name + ' / ' + other));
};
const inspect = page => {
  page.querySelectorAll('details').forEach(fold => fold.open = true);
  const all = query => [...page.querySelectorAll(query)];
  return {title: page.title, first: page.querySelector('h1 + *').className, text: page.body.innerText,
          pictures: all('figure svg, summary .bar').length, faults: all('figure svg').flatMap(faults),
          active: all('script, link, img, iframe, [src], a[href]').length,
          drawn: all('svg text').map(text => text.textContent), marked: all('.marked').map(row => row.innerText)};
};
onload = () => document.body.innerText = encodeURIComponent(JSON.stringify(
    [...document.querySelectorAll('iframe')].map(frame => inspect(frame.contentDocument))));
</script>)";

class Browser : public Typing {
 protected:
  [[nodiscard]] nlohmann::json loaded(const std::vector<std::string>& pages) const {
    std::string html(inspector);
    for (const std::string& page : pages) html += fmt::format("<iframe width=1200 src='{}'></iframe>", page);
    const Outcome outcome = sandbox.run(
        {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files", "--user-data-dir=profile",
         "--dump-dom", "file://" + sandbox.write("inspector.html", html)},
        {"HOME=" + sandbox.path().string()});
    EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
    std::string text;
    for (auto at = outcome.output.find("<body>") + 6; at < outcome.output.find("</body>"); ++at) {
      const bool is_coded = outcome.output[at] == '%';
      text += is_coded ? static_cast<char>(std::stoi(outcome.output.substr(at + 1, 2), nullptr, 16))
                       : outcome.output[at];
      at += is_coded ? 2 : 0;
    }
    auto reports = nlohmann::json::parse(text);
    EXPECT_EQ(reports.size(), pages.size());
    for (const auto& report : reports) {
      EXPECT_EQ(report["first"], "verdict");
      EXPECT_GT(report["pictures"], 0);
      EXPECT_EQ(report["faults"], nlohmann::json::array()) << report["title"];
      EXPECT_EQ(report["active"], 0);
    }
    return reports;
  }
};

TEST_F(Browser, ShowsTheLagrangeRemapKernelsLegibly) {
  const std::string workload = "'" CYCLECAST_SOURCE_DIR "/kernels/lagrange_remap/workload.toml'";
  ASSERT_TRUE(ended(type("advise " + workload + " -m xeon-e5-2680 --html advice.html"), 0));
  const auto page = loaded({"advice.html"})[0];
  EXPECT_GE(page["pictures"], 5);
  EXPECT_THAT(page["drawn"].dump(), ::testing::AllOf(HasSubstr("K9 velocity remap"), HasSubstr("mass_flux")));
}

TEST_F(Browser, OpensAProfileIntoLoopsAndSourceLines) {
  std::string recording =
      "format = 2\n[[unit]]\nsource = 'sums.c'\ncompiler = 'clang-22'\nflags = ['-O2']\n[[phase]]\nrepeats = "
      "10\n";
  for (const char* function : {"sum", "scale"})
    recording += fmt::format(
        "[[phase.call]]\nfunction = '{}'\nunit = 0\noperations = 4e6\nsizes = {{ length = 1e6 }}\n",
        function);
  sandbox.write("run.toml", recording);
  ASSERT_TRUE(ended(type("predict run.toml -m xeon-e5-2680 --html run.html"), 0));
  const auto page = loaded({"run.html"})[0];
  EXPECT_THAT(page["text"].get<std::string>(),
              ::testing::AllOf(HasSubstr("s += x[i];  // </td><script>"), HasSubstr("x[i] *= 3")));
  EXPECT_LT(file("run.html").size(), 100'000);
}

TEST_F(Browser, ShowsTheRecurrenceAndKeepsNamesAsText) {
  const std::vector<std::string> names{"=<script>alert(1)</script>", "\"a\" 'b' `touch ran`"};
  sandbox.write("odd.toml", fmt::format("format = 1\nname = '''</title>{0}'''\n"
                                        "[[call]]\nname = '''{0}'''\nsource = 'sums.c'\nfunction = 'sum'\n"
                                        "[[call]]\nname = '''{1}'''\nsource = 'sums.c'\nfunction = 'scale'\n",
                                        names[0], names[1]));
  const std::string rest = " -m xeon-e5-2680 -p length=1e6 --html ";
  for (const std::string command : {"predict", "compare sums.c", "advise"}) {
    ASSERT_TRUE(ended(type(command + " odd.toml" + rest + command.substr(0, 3) + ".html"), 0));
  }
  for (const auto& page : loaded({"pre.html", "com.html", "adv.html"})) {
    const std::string text = page["text"];
    for (const std::string& name : names) {
      EXPECT_THAT(text, HasSubstr(name));
      EXPECT_THAT(page["drawn"].get<std::vector<std::string>>(), ::testing::Contains(name));
    }
    EXPECT_THAT(text, ::testing::AllOf(HasSubstr("</td><script>"), HasSubstr("Port pressure"),
                                       HasSubstr("Assumptions")));
    EXPECT_THAT(page["marked"].dump(), HasSubstr("vaddsd"));
  }
  EXPECT_TRUE(ended(type("sweep odd.toml -m xeon-e5-2680 -p length=10:20:2 --csv"), 0,
                    {",'=<script>", ",\"\"\"a\"\" 'b' `touch ran`\","}));
  EXPECT_FALSE(sandbox.list().contains("ran"));
}

}  // namespace
}  // namespace cyclecast
