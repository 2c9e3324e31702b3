#include "engine/frontend/workload/workload.hpp"

#include <gmock/gmock.h>

#include "engine/program/size_expression.hpp"
#include "engine/support/files.hpp"
#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::int64_t size_of(std::string_view text) {
  return parse_size_expression(text).bound({{"n", 10}, {"grid.nx", 7}, {"g%ny", 3}, {"extent[0]", 2}}).at({});
}

TEST(SizeExpression, FollowsArithmetic) {
  EXPECT_EQ(size_of("2 + 3 * n"), 32);
  EXPECT_EQ(size_of("(2+3)*n"), 50);
  EXPECT_EQ(size_of("n - 3 - 2"), 5);
  EXPECT_EQ(size_of("100 / n / 3"), 3);
  EXPECT_EQ(size_of(" -n * -2\t"), 20);
  EXPECT_EQ(size_of("grid.nx * g%ny + extent[0]"), 23);
  EXPECT_EQ(size_of("1_000 + 2.5e3 + 1E+2+1"), 3601);
}

TEST(SizeExpression, RefusesWhatItCannotRead) {
  for (const char* text : {"", "n +", "(n", "n)", "2n", "n m", "1.5", "n % 2", "n%2", "n ^ 2", "n / 0",
                           "1e300", "1,000", "4000000000 * 4000000000"}) {
    EXPECT_TRUE(refuses([&] { return parse_size_expression(text); }, {";"})) << text;
  }
  EXPECT_TRUE(refuses([] { return parse_size_expression(std::string(100'000, '(')); }, {"at most 500"}));
}

class WorkloadFile : public testing::Test {
 protected:
  Workload read(const std::string& text) {
    write_atomically(folder() / "k.c", "");
    write_atomically(folder() / "w.toml", text);
    return read_workload(folder() / "w.toml");
  }
  // `top` starts on line 2.
  Workload read(const std::string& top, const std::string& call) {
    return read("format = 1\n" + top + "\n[[call]]\nsource = 'k.c'\nfunction = 'f'\n" + call);
  }
  [[nodiscard]] const std::filesystem::path& folder() const { return scratch_.path(); }

 private:
  ScratchFolder scratch_;
};

TEST_F(WorkloadFile, ReadsEveryKey) {
  const Workload workload = read(R"(name = "Step"
compiler = "gcc"
flags = ["-O2", "-Iinc", "-isystem", "/opt/x"]
setup = "k.c"
updates = "2 * n"
branch = 0.25
mispredict = { "k.c:7" = 0.1, "*" = 0 }
prices = { exp = "40 cy", f = 7 }
[sizes]
n = 1e3
grid.nx = "n + 2"
periodic = true
[values]
dt = 0.5)",
                                 R"(name = "K1"
flags = ["-DX"]
count = "n / 10"
serial = true
arrays = { out = "b", grid.u = "u" }
sizes = { axis = -1 }
values = { s = 2 }
trips = { 12 = 27 }
locality = { x = 1 }
span = { x = "n", y = 64 })");
  EXPECT_EQ(workload.program.title, "Step");
  EXPECT_EQ(workload.compiler, "gcc");
  EXPECT_THAT(workload.flags, ElementsAre("-O2", "-I" + (folder() / "inc").string(), "-isystem", "/opt/x"));
  EXPECT_EQ(workload.setup, folder() / "k.c");
  EXPECT_EQ(workload.program.updates, Expression::size("n") * 2);
  EXPECT_THAT(workload.program.sizes,
              ElementsAre(Pair("n", 1000), Pair("grid.nx", Expression::size("n") + 2), Pair("periodic", 1)));
  EXPECT_THAT(workload.program.values, ElementsAre(Pair("dt", 0.5)));
  EXPECT_THAT(workload.program.data.branch, ElementsAre(Pair("", 0.25)));
  EXPECT_THAT(workload.program.data.mispredict, ElementsAre(Pair("", 0), Pair("k.c:7", 0.1)));
  EXPECT_THAT(workload.program.data.prices, ElementsAre(Pair("exp", Cycles{40}), Pair("f", Cycles{7})));

  const Call& call = workload.program.calls.at(0);
  EXPECT_EQ(call.name, "K1");
  EXPECT_EQ(workload.callees.at(0).source, folder() / "k.c");
  EXPECT_THAT(call.place, testing::EndsWith("w.toml:16"));
  EXPECT_THAT(workload.callees.at(0).flags, ElementsAre("-DX"));
  EXPECT_EQ(call.count, Expression::size("n") / 10);
  EXPECT_TRUE(call.serial);
  EXPECT_THAT(call.arrays, ElementsAre(Pair("grid.u", "u"), Pair("out", "b")));
  EXPECT_THAT(call.sizes, ElementsAre(Pair("axis", -1)));
  EXPECT_THAT(call.values, ElementsAre(Pair("s", 2)));
  EXPECT_THAT(call.data.trips, ElementsAre(Pair("12", 27)));
  EXPECT_THAT(call.data.locality, ElementsAre(Pair("x", 1)));
  EXPECT_THAT(call.data.span, ElementsAre(Pair("x", "n"), Pair("y", "64")));
}

TEST_F(WorkloadFile, FillsInDefaultsAndReadsAWindowsFile) {
  const Workload workload = read(
      "\xEF\xBB\xBF"
      "Format = 1\r\nSource = 'k.c'\r\n[Sizes]\r\nN = 4\r\n[[Call]]\r\nFunction = 'f'\r\n");
  EXPECT_EQ(workload.program.title, "w");
  EXPECT_THAT(workload.program.sizes, ElementsAre(Pair("N", 4)));
  EXPECT_EQ(workload.program.calls.at(0).name, "f");
  EXPECT_EQ(workload.callees.at(0).source, folder() / "k.c");
  EXPECT_EQ(workload.program.calls.at(0).count, 1);
}

TEST_F(WorkloadFile, NamesThePlaceAndTheCure) {
  const std::vector<std::array<std::string, 4>> cases{
      {"flgas = []", "", "w.toml:2", "did you mean 'flags'?"},
      {"", "cuont = 2", "w.toml:6", "did you mean 'count'?"},
      {"", "count = -1", "w.toml:6", "from 0"},
      {"", "count = '1 - 2'", "w.toml:6", "at least 0"},
      {"flags = '-O2'", "", "w.toml:2", "must be a list"},
      {"flags = ['-O2 -g']", "", "w.toml:2", "several flags"},
      {"setup = 'none.c'", "", "w.toml:2", "no file"},
      {"[sizes]\na = 'b'\nb = 1", "", "w.toml:3", "move it above"},
      {"[sizes]\na = 'a + 1'", "", "w.toml:3", "by itself"},
      {"[sizes]\na = 2.5", "", "w.toml:3", "whole number"},
      {"[sizes]\na = 'b +'", "", "w.toml:3", "a number or a name"},
      {"[sizes]\na.b = 1\n'a.b' = 2", "", "w.toml:4", "twice"},
      {"[values]\ndt = nan", "", "w.toml:3", "finite"},
      {"[branch]\n7 = 1.5", "", "w.toml:3", "between 0 and 1"},
      {"[trips]\nloop = 3", "", "w.toml:3", "not a source line"},
      {"[prices]\nexp = '3 ns'", "", "w.toml:3", "cycles per call"},
      {"", "arrays = { x = 3 }", "w.toml:6", "text"},
      {"", "span = { x = 0 }", "w.toml:6", "from 1"},
      {"", "name = ''", "w.toml:6", "empty"}};
  for (const auto& one : cases) {
    EXPECT_TRUE(refuses([&] { return read(one[0], one[1]); }, {one[2], one[3]})) << one[0] << one[1];
  }
}

TEST_F(WorkloadFile, RefusesOtherFiles) {
  EXPECT_TRUE(refuses([&] { return read(""); }, {"'format' is missing"}));
  EXPECT_TRUE(refuses([&] { return read("format = 2\nnew = 1"); }, {"w.toml:1", "newer"}));
  EXPECT_TRUE(refuses([&] { return read("format = 1"); }, {"'call' is missing"}));
  EXPECT_TRUE(refuses([&] { return read("format = 1\n[call]\nfunction = 'f'"); }, {"[[call]]"}));
  EXPECT_TRUE(
      refuses([&] { return read("format = 1\nextends = 'grace'"); }, {"machine file", "the option machine"}));
  std::string many = "format = 1\nsource = 'k.c'\n";
  for (int call = 0; call <= 1000; ++call) many += "[[call]]\nfunction = 'f'\n";
  EXPECT_TRUE(refuses([&] { return read(many); }, {"1 to 1000 calls"}));
}

TEST(ShippedWorkloads, AllLoad) {
  int loaded = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(shipped_folder("kernels"))) {
    if (entry.path().extension() != ".toml") continue;
    EXPECT_FALSE(read_workload(entry.path()).program.sizes.empty()) << entry.path();
    ++loaded;
  }
  EXPECT_GE(loaded, 13);
}

}  // namespace
}  // namespace cyclecast
