#include <algorithm>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/diagnostics.hpp"
#include "engine/machine/machine_file.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

class MachineFile : public testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& text) {
    write_atomically(folder_.path() / name, text);
    return (folder_.path() / name).string();
  }

  auto loading(const std::string& lines) {
    return [path = write("what-if.toml", "extends = 'xeon-e5-2680'\n" + lines)] { (void)load_machine(path); };
  }

 private:
  ScratchFolder folder_;
};

auto setting(const std::string& assignment) {
  return [assignment] { (void)load_machine("xeon-e5-2680", {assignment}); };
}

TEST(Catalogue, HasThePromisedNames) {
  EXPECT_EQ(joined(catalogue_names(), " "),
            "a64fx axion epyc-7451 epyc-7452 epyc-7543 epyc-7713 epyc-9654 epyc-9755 epyc-9r14 epyc-9r45 "
            "grace graviton3 graviton4 thunderx2 xeon-6148 xeon-6148-snc xeon-6248 xeon-6248-snc xeon-6975p "
            "xeon-6980p xeon-8360y-snc xeon-8375c xeon-8470-snc xeon-8481c xeon-8488c "
            "xeon-e5-2660v2 xeon-e5-2680 xeon-e5-2695v3 xeon-e5-2695v3-cod xeon-e5-2697v4-cod xeon-e5620 "
            "xeon-x5670");
}

TEST(Catalogue, EveryMachineNamesItsSourcesAndLoadsBackEqual) {
  for (const std::string& name : catalogue_names()) {
    const Machine machine = load_machine(name);
    EXPECT_EQ(machine.name, name);
    EXPECT_TRUE(read_machine(Setting::parse(machine_toml(machine), name)) == machine) << name;
    for (std::size_t group = 0; group + 1 < figure_group_names.size(); ++group) {
      const std::string source = provenance_of(machine, static_cast<FigureGroup>(group)).source;
      EXPECT_FALSE(source.empty() || source.starts_with("changed in"))
          << name << ": " << figure_group_names[group];
    }
  }
}

TEST(Catalogue, OnlyMachinesWithDdrMemoryInheritItsStreamLoss) {
  for (const std::string& name : catalogue_names()) {
    EXPECT_EQ(load_machine(name).refinements.stream_loss > 0, name != "a64fx") << name;
  }
}

TEST(Catalogue, SuggestsAName) {
  EXPECT_EQ(load_machine("Xeon-6148").caches.back().size.value, 27.5 * 0x1p20);
  EXPECT_TRUE(refuses([] { (void)load_machine("xeon6148"); }, {"did you mean 'xeon-6148'?"}));
  EXPECT_TRUE(refuses([] { (void)load_machine("node.yml"); }, {"machines import"}));
}

TEST(Catalogue, TheManualHasEveryKey) {
  const std::string manual = read_text(CYCLECAST_SOURCE_DIR "/docs/machine-files.md");
  Machine machine = load_machine("xeon-e5620");
  for (const MachineTable& table : tables_of(machine)) {
    for (const MachineKey& key : table.keys) {
      EXPECT_NE(manual.find("`" + std::string(key.name) + "`"), std::string::npos) << key.name;
    }
  }
}

TEST(Overrides, ChangeOneKeyAndAreReported) {
  const Machine base = load_machine("xeon-6148");
  const Machine machine =
      overridden(base, {"caches.l2.size=2MiB", "clock = 3GHz", "memory.bandwidth.load=200GB/s",
                        "core.issue_width=7", "accelerator=h100", "accelerator.launch_latency=2us"});
  EXPECT_EQ(machine.caches[1].size.value, 0x1p21);
  EXPECT_EQ(machine.clock.value, 3e9);
  EXPECT_EQ(machine.memory.bandwidth.load.value, 200e9);
  EXPECT_EQ(machine.memory.bandwidth.copy, base.memory.bandwidth.copy);
  EXPECT_EQ(machine.core.issue_width, 7);
  EXPECT_TRUE(machine.core.instructions == base.core.instructions);
  EXPECT_EQ(machine.accelerator->launch_latency.value, 2e-6);
  const Diagnostic change = machine_assumptions(machine).back();
  EXPECT_TRUE(change.is(says::changed_machine));
  EXPECT_NE(change.message.text(plain_words).find("clock = 3GHz"), std::string::npos);
}

TEST(Overrides, OneBandwidthReplacesEveryMix) {
  EXPECT_TRUE(load_machine("xeon-6148", {"memory.bandwidth=200GB/s"}).memory.bandwidth ==
              ByMix<BytesPerSecond>{.load = {200e9}});
}

TEST(Overrides, AreCheckedLikeFiles) {
  EXPECT_TRUE(refuses(setting("clock"), {"KEY=VALUE"}));
  EXPECT_TRUE(refuses(setting("clok=3GHz"), {"set (clok=3GHz)", "did you mean 'clock'?"}));
  EXPECT_TRUE(refuses(setting("caches.L4.size=1GiB"), {"unknown key"}));
  EXPECT_TRUE(refuses(setting("core.isue_width=4"), {"issue_width"}));
  EXPECT_TRUE(refuses(setting("memory.bandwidth=0GB/s"), {"zero"}));
  EXPECT_TRUE(refuses(setting("topology.domains_per_socket=9"), {"8 cores"}));
  EXPECT_TRUE(refuses(setting("accelerator.bandwidth=1TB/s"), {"set (accelerator = h100)"}));
}

TEST_F(MachineFile, AWhatIfIsAFewLinesAndLosesTheSourceOfWhatItChanges) {
  const Machine machine = load_machine(write("big L3.toml",
                                             "\xEF\xBB\xBF"
                                             "Extends = 'xeon-e5-2680'\r\n[Caches.l3]\r\nSIZE = '80MB'\r\n"));
  EXPECT_EQ(machine.name, "big L3");
  EXPECT_EQ(machine.caches[2].size.value, 80 * 0x1p20);
  EXPECT_EQ(machine.caches[2].shared_by, 8);
  EXPECT_EQ(provenance_of(machine, FigureGroup::caches).standing, Standing::estimated);
  EXPECT_EQ(provenance_of(machine, FigureGroup::memory).standing, Standing::published);
  EXPECT_NE(machine_assumptions(machine).front().message.text(plain_words).find("caches"), std::string::npos);
}

TEST_F(MachineFile, MayBeCalledAsItsBase) {
  const Machine machine = load_machine(write("grace.toml", "extends = ['grace', 'accelerators/h100']"));
  EXPECT_EQ(machine.topology.cores(), 72);
  EXPECT_TRUE(machine.accelerator);
}

TEST_F(MachineFile, BadValuesNameTheirLine) {
  EXPECT_TRUE(refuses(loading("clock = '2 GB/s'"), {"what-if.toml:2: clock", "GHz"}));
  EXPECT_TRUE(
      refuses(loading("[memory]\nbandwith = '2 GB/s'"), {"what-if.toml:3", "did you mean 'bandwidth'?"}));
  EXPECT_TRUE(refuses(loading("line = '48 B'"), {"what-if.toml:2", "power of two"}));
  EXPECT_TRUE(refuses(loading("caches.L1.victim = true"), {"what-if.toml:2", "first cache"}));
  EXPECT_TRUE(refuses(loading("caches.L4.size = '1 GiB'"), {"what-if.toml:2", "'bandwidth' is missing"}));
  EXPECT_TRUE(refuses(loading("target.cpu = 'sandybrige'"), {"did you mean 'sandybridge'?"}));
  EXPECT_TRUE(refuses(loading("format = 2"), {"what-if.toml:2", "upgrade"}));
}

TEST_F(MachineFile, CyclesAndEndlessChainsAreRefused) {
  write("b.toml", "extends = 'a'");
  EXPECT_TRUE(
      refuses([&] { (void)load_machine(write("a.toml", "extends = 'b.toml'")); }, {"b.toml:1", "cycle"}));
  std::string last = write("0.toml", "extends = 'grace'");
  for (int i = 1; i < 40; ++i)
    last = write(std::to_string(i) + ".toml", "extends = '" + std::to_string(i - 1) + "'");
  EXPECT_TRUE(refuses([&] { (void)load_machine(last); }, {"32 files deep"}));
}

TEST_F(MachineFile, KeepsACalibrationsRecord) {
  Machine machine = load_machine("epyc-7452");
  machine.description = "a \"quoted\"\nhost";
  machine.spreads["memory.bandwidth.load"] = 0.14;
  machine.residuals["all links overlap"] = 0.02;
  EXPECT_TRUE(load_machine(write("host.toml", machine_toml(machine))) == machine);
}

}  // namespace
}  // namespace cyclecast
