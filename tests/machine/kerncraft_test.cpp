#include "engine/machine/kerncraft.hpp"

#include "engine/machine/catalogue.hpp"
#include "engine/support/text.hpp"
#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

// An invented machine, with the syntax and the slips of real files.
const std::string sample = R"(model name: ~
model type: Test
  Lake
clock: 2.0 GHz
cacheline size: 64 B
sockets: 2
cores per socket: 4
NUMA domains per socket: 2
in-core model: !!omap
  - OSACA: SKX
FLOPs per cycle:
  DP: {ADD: INFORMATION_REQUIRED, total: INFORMATION_REQUIRED}
memory hierarchy:
- level: L1
  cache per group: {
    'sets': 64, 'ways': 8, # 32 kB
    'write_allocate': True}
  size per group: 32.00 kB
  upstream throughput: [architecture code analyzer, ['2D', '3D']]
- level: L2
  cache per group: {sets: 1024, ways: 16, victims_to: L3}
  upstream throughput: [48 B/cy, half-duplex]
  transfers overlap: true
- level: L3
  cache per group: {sets: 4096, ways: 11, write_allocate: false}
  cores per group: 3
  upstream throughput: [16 B/cy, full-duplex]
- level: MEM
  upstream throughput: [full socket memory bandwidth, half-duplex]
  penalty cycles per cacheline load: 0.5
benchmarks:
  measurements:
    L1:
      1:
        cores: &counts [1, 2, 3, 4]
    MEM:
      1:
        cores: *counts
        results:
          load: [12 GB/s, 22.00
              GB/s, 33 GB/s, 44 GB/s]
          copy: [8 GB/s, 14 GB/s, 21 GB/s, 28 GB/s]
          triad: [10 GB/s, 16 GB/s, 24 GB/s, 32 GB/s]
          daxpy: [12 GB/s, 21 GB/s, 31 GB/s, 42 GB/s]
)";

ImportedMachine imported(const std::string& from = "", const std::string& to = "") {
  std::string text = sample;
  return import_kerncraft(text.replace(text.find(from), from.size(), to), "test.yml");
}

TEST(Kerncraft, CarriesOverCachesAndLinks) {
  const Machine machine = imported().machine;
  EXPECT_EQ(machine.description, "Test Lake");
  EXPECT_EQ(machine.target.cpu, "skylake-avx512");
  EXPECT_TRUE(machine.core == load_machine("xeon-6148").core);
  ASSERT_EQ(machine.caches.size(), 3);
  EXPECT_EQ(machine.caches[0].size.value, 32768);
  EXPECT_EQ(machine.caches[1].bandwidth.value, 48);
  EXPECT_TRUE(machine.caches[1].overlap && !machine.caches[1].victim);
  EXPECT_TRUE(machine.caches[2].victim && machine.caches[2].duplex == Duplex::full);
  EXPECT_EQ(machine.caches[2].shared_by, 2);
}

TEST(Kerncraft, TakesOneDomainsBandwidthAndAddsWriteAllocates) {
  const Memory memory = imported().machine.memory;
  EXPECT_TRUE(memory.bandwidth == (ByMix<BytesPerSecond>{{22e9}, {20e9}, {21e9}}));
  EXPECT_TRUE(memory.one_core == (ByMix<BytesPerSecond>{{12e9}, {12.5e9}, {12e9}}));
  EXPECT_EQ(memory.evasion_saturated, 0);
}

TEST(Kerncraft, SeesWriteAllocateEvasion) {
  const Memory memory = imported("8 GB/s, 14 GB/s", "8 GB/s, 21 GB/s").machine.memory;
  EXPECT_EQ(memory.evasion_saturated, 1);
  EXPECT_EQ(memory.bandwidth.copy.value, 21e9);
}

TEST(Kerncraft, SaysWhatItCouldNotCarryOver) {
  const std::string notes = joined(imported().notes, "\n");
  for (const char* part :
       {"penalty cycles", "FLOPs per cycle", "shared by 3 cores", "taken from xeon-6148"}) {
    EXPECT_NE(notes.find(part), std::string::npos) << part;
  }
  EXPECT_NE(imported("OSACA: SKX", "LLVM-MCA: -mcpu=neoverse-n1").notes.front().find("uncorrected"),
            std::string::npos);
}

TEST(Kerncraft, LooksPastACpuNameThatLlvmLacks) {
  EXPECT_EQ(imported("- OSACA: SKX", "- OSACA: ICX\n  - LLVM-MCA: -mcpu=icelake").machine.target.cpu,
            "icelake-server");
}

TEST(Kerncraft, TrustsTheSizeOverTheSimulatorsShape) {
  const auto halved = imported("cores per group: 3", "cores per group: 2\n  size per group: 1.375 MB");
  EXPECT_NEAR(halved.machine.caches[2].size.value, 1.375 * 1024 * 1024, 1);
  std::string text = sample;
  for (const auto& [from, to] : {std::pair<std::string, std::string>{"SKX", "ICX"},
                                 {"'sets': 64", "'sets': 96"},
                                 {"32.00 kB", "48 kB"}}) {
    text.replace(text.find(from), from.size(), to);
  }
  EXPECT_EQ(import_kerncraft(text, "test.yml").machine.caches[0].ways, 12);
}

TEST(Kerncraft, ReadsCoreCountsThatLackAComma) {
  EXPECT_EQ(imported("[1, 2, 3, 4]", "[1\n          2, 3, 4]").machine.memory.bandwidth.load.value, 22e9);
}

TEST(Kerncraft, CarriesOverSmtAndUnequalDomains) {
  const Topology topology =
      imported("cores per socket: 4", "cores per socket: 5\nthreads per core: 2").machine.topology;
  EXPECT_EQ(topology.threads_per_core, 2);
  EXPECT_EQ(topology.cores_per_domain(), 3);
}

TEST(Kerncraft, RefusesWithTheLine) {
  EXPECT_TRUE(refuses([] { imported("2.0 GHz", "INFORMATION_REQUIRED"); }, {"test.yml:4", "'clock'"}));
  EXPECT_TRUE(refuses([] { imported("48 B/cy", "48 GHz"); }, {"test.yml:22", "B/cy"}));
  EXPECT_TRUE(refuses([] { imported("sockets: 2", "sockets: [2"); }, {"test.yml:", "not valid YAML"}));
  EXPECT_TRUE(refuses([] { (void)import_kerncraft("", "test.yml"); }, {"'clock' is missing"}));
  EXPECT_TRUE(refuses([] { (void)import_kerncraft(std::string(200, '['), "test.yml"); }, {"test.yml:1"}));
}

}  // namespace
}  // namespace cyclecast
