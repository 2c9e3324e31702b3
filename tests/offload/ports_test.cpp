// "What if I ported this?", in each subcommand.
#include "tests/offload/device.hpp"

namespace cyclecast {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Ports = OnDevice;

const std::string mgb = CYCLECAST_SOURCE_DIR "/kernels/mgb/workload.toml";

std::string loop_of(const std::string& body) {
  return "void f(long n, double* restrict a, const double* restrict b, const int* k) {\n  for (long i = 0; i "
         "< n; ++i) " +
         body + ";\n}\n";
}

TEST_F(Ports, MgbLosesOnTheGtx760ForItsLaunches) {
  for (const std::string catchments : {"1984", "4307"}) {
    const auto found =
        json_of("predict", mgb, "-m xeon-e5620 --set accelerator=gtx-760 -p n=" + catchments).at("offload");
    EXPECT_LT(found.at("speed_up"), 1);
    EXPECT_THAT(found.at("verdict"), HasSubstr("too small for their launches"));
    EXPECT_EQ(found.at("validated"), false);
  }
  const auto on = [&](long n) {
    return json_of("predict", mgb, "-m xeon-e5620 --set accelerator=h100 -p n=" + std::to_string(n))
        .at("offload");
  };
  const auto even = on(1984).at("break_even");
  ASSERT_EQ(even.at("size"), "n");
  EXPECT_GT(on(even.at("value")).at("speed_up"), 1);
  EXPECT_LT(on(even.at("value").get<long>() * 9 / 10).at("speed_up"), 1);
}

TEST_F(Ports, StridesAndIndicesCostSectors) {
  const auto memory = [&](const std::string& body, const std::string& more = "") {
    return offload(loop_of(body), "-p n=100000000 " + more)
               .at("kernels")
               .at(0)
               .at("memory_bytes")
               .get<double>() /
           1e8;
  };
  EXPECT_NEAR(memory("a[i] = 2 * b[i]"), 16, 0.1);
  EXPECT_NEAR(memory("a[i] = b[2 * i]"), 24, 0.1);
  EXPECT_NEAR(memory("a[i] = b[16 * i]"), 40, 0.1);
  EXPECT_NEAR(memory("a[i] = b[k[i]]", "--locality 0"), 44, 3);
}

TEST_F(Ports, TheCacheKeepsRowsAndWhatTheLastKernelLeft) {
  const std::string stencil =
      "void f(long n, double (*restrict a)[n], const double (*restrict b)[n]) {\n for (long j = 1; j < 99; "
      "++j)\n"
      "  for (long i = 0; i < n; ++i) a[j][i] = b[j - 1][i] + b[j][i] + b[j + 1][i];\n}\n";
  const auto memory = [&](long n) {
    return offload(stencil, "-p n=" + std::to_string(n))
               .at("kernels")
               .at(0)
               .at("memory_bytes")
               .get<double>() /
           (98.0 * double(n));
  };
  EXPECT_EQ(memory(10'000), 0);
  EXPECT_NEAR(memory(500'000), 16, 0.5);
  EXPECT_NEAR(memory(10'000'000), 32, 0.5);
}

TEST_F(Ports, AHistogramUsesAtomicsAndARecurrenceStaysOnTheHost) {
  EXPECT_EQ(offload(loop_of("a[k[i]] += 1"), "-p n=10000000 --span a=1000").at("bottleneck"), "atomics");
  const auto found = offload(
      "void f(long n, double* a) {\n for (long i = 0; i < n; ++i) a[i] *= 2;\n for (long i = 1; i < n; ++i) "
      "a[i] += a[i - 1];\n}\n",
      "-p n=1000000");
  EXPECT_EQ(found.at("launches"), 1);
  EXPECT_GT(found.at("serial_seconds"), 0);
  EXPECT_NEAR(copied_bytes(found), 16e6, 100);
}

TEST_F(Ports, SinglePrecisionHasItsOwnRate) {
  const auto seconds = [&](const std::string& type) {
    const std::string source = "void f(long n, " + type + "* a) { for (long i = 0; i < n; ++i) { " + type +
                               " x = a[i]; for (int k = 0; k < 4000; ++k) x = x * x + 1; a[i] = x; } }";
    return json_of("predict", sandbox.write("code.c", source),
                   "-m xeon-6148 --set accelerator=l40 -p n=10000000")
        .at("offload")
        .at("kernel_seconds")
        .get<double>();
  };
  EXPECT_NEAR(seconds("double") / seconds("float"), 60, 15);
}

TEST_F(Ports, AdviceJoinsKernelsAndChangesTheLayout) {
  const auto first_kind = [&](const std::string& source) {
    return on_h100("advise", source, "-p n=50000000").at("changes").at(0).at("kind");
  };
  const auto two = [](const std::string& index) {
    return "void f(long n, double* restrict a, double* restrict b) {\n for (long i = 0; i < n; ++i) a[i] = "
           "b[i] * 3;\n for (long i = 0; i < n; ++i) b[i] += a[" +
           index + "];\n}\n";
  };
  EXPECT_EQ(first_kind(two("i")), "join-kernels");
  EXPECT_NE(first_kind(two("i + 1")), "join-kernels");
  EXPECT_EQ(first_kind(loop_of("a[i] = b[8 * i]")), "device-layout");
}

TEST_F(Ports, DevicesStandBesideCpus) {
  const std::string file = sandbox.write("code.c", loop_of("a[i] = 2 * b[i]"));
  const auto alone = json_of("predict", file, "-m grace --set accelerator=h200 -p n=100000000").at("offload");
  for (const std::string machines : {"-m grace -m H200", "-m grace --set accelerator=h200"}) {
    const auto results =
        json_of("compare", file, machines + " -p n=100000000 --html page.html").at("results");
    ASSERT_EQ(results.size(), 2);
    EXPECT_EQ(results[1].at("team").at("seconds"), alone.at("seconds"));
    EXPECT_EQ(results[1].at("device"), alone.at("device"));
  }
  EXPECT_THAT(sandbox.cyclecast({"compare", file, "-m", "h200"}).errors, HasSubstr("a device needs a host"));
  const auto points =
      json_of("sweep", file, "-m grace --set accelerator=h200 -p n=100:100000000:3:log --plot sweep.svg")
          .at("points");
  EXPECT_LT(points[0].at("offload").at("speed_up"), 1);
  EXPECT_EQ(points[2].at("offload").at("seconds"), alone.at("seconds"));
  EXPECT_THAT(read_text(sandbox.path("sweep.svg")), HasSubstr("NVIDIA H200"));
  (void)json_of("predict", file, "-m grace --set accelerator=h200 -p n=100000000 --plot roof.svg");
  EXPECT_THAT(read_text(sandbox.path("roof.svg")),
              AllOf(HasSubstr("NVIDIA H200"), HasSubstr("kernels on the device")));
}

TEST_F(Ports, OnlyScoredFiguresAreValidated) {
  const std::string file = sandbox.write("code.c", loop_of("a[i] = 2 * b[i]"));
  const auto validated = [&](const std::string& device) {
    return json_of("predict", file, "-m grace -p n=1000 --set accelerator=" + device)
        .at("offload")
        .at("validated");
  };
  sandbox.write("changed.toml", "extends = 'accelerators/h200'\n[accelerator]\nbandwidth = '9 TB/s'\n");
  // As the first release saved them.
  sandbox.write(
      "old.toml",
      "format = 1\n[accelerator]\nname = 'old'\npeak_double = '1 Tflop/s'\npeak_single = '2 Tflop/s'\nmemory "
      "= '8 GiB'\ncache = '4 MiB'\n"
      "bandwidth = '500 GB/s'\nlink_bandwidth = '12 GB/s'\nlink_latency = '9 us'\nlaunch_latency = '7 us'\n");
  for (const std::string device : {"a100", "h200", "gh200", "mi210", "l40", "v100", "h100-pcie"})
    EXPECT_EQ(validated(device), true) << device;
  for (const std::string device :
       {"h100", "gtx-760", "old.toml", "changed.toml", "h200 --set accelerator.bandwidth=9TB/s"})
    EXPECT_EQ(validated(device), false) << device;
}

TEST_F(Ports, TablesOfDevicesAreScored) {
  // Two rows of NHR@FAU's gpu-benches, and one as the measuring program writes it, with a made-up time.
  sandbox.write("published.csv",
                "gpu,kernel,n,seconds,note\nH200,scale,4096,2.42726e-06,queued "
                "launches\nH200,scale,2085772,6.59924e-06,\"graph launch, best\"\n");
  sandbox.write("own.csv",
                "gpu,input,function,sizes,launch,measured_seconds\na100,kernels/lagrange_remap/"
                "workload.toml,K9 velocity remap,nx=3000,queued,1e-3\n");
  const auto published = json_of("validate", "--against=published.csv", "");
  EXPECT_EQ(published.at("results").at(0).at("fitted"), true);
  EXPECT_NEAR(published.at("results").at(1).at("error"), 0, 0.08);
  EXPECT_EQ(published.at("summary").at(0).at("rows"), 1);
  // Four calls move six arrays of 72 MB each.
  EXPECT_NEAR(json_of("validate", "--against=own.csv", "").at("results").at(0).at("predicted"),
              4 * 6 * 72e6 / 1.8e12, 1e-4);
}

TEST_F(Ports, ARecordingGetsItsHostPartItsCopiesAndABreakEven) {
  sandbox.write("app.c",
                "#include <stdio.h>\n#include <stdlib.h>\n"
                "__attribute__((noinline)) void smooth(long n, double* restrict to, const double* restrict "
                "from) {\n  for (long i = 1; i < n - 1; ++i) to[i] = 0.5 * (from[i - 1] + from[i + 1]);\n}\n"
                "__attribute__((noinline)) void fill(long n, double* a) {\n  for (long i = 1; i < n; ++i) "
                "a[i] = 0.5 * a[i - 1] + 1;\n}\n"
                "int main(int c, char** v) {\n  long n = atol(v[1]);\n  double *a = calloc(n, 8), *b = "
                "calloc(n, 8);\n  fill(n, a);\n"
                "  for (int t = 0; t < 500; ++t) {\n    smooth(n, b, a);\n    smooth(n, a, b);\n  }\n  "
                "printf(\"%g\\n\", a[n / 2]);\n}\n");
  const Outcome recorded = sandbox.bash(
      "set -e; $0 wrap clang-22 -O2 app.c -o app; add=; for n in 1000 2000 4000; do $0 record -o run.toml "
      "$add -p n=$n -- ./app $n; add=--add; done");
  ASSERT_EQ(recorded.status, 0) << recorded.errors;
  const auto found =
      json_of("predict", "run.toml", "-m xeon-e5-2680 --set accelerator=h100 -p n=20000000").at("offload");
  EXPECT_EQ(found.at("launches"), 1000);
  EXPECT_NEAR(found.at("kernel_seconds"), 1000 * 320e6 / 2.85e12, 0.02);
  EXPECT_GT(found.at("serial_seconds"), 0.02);
  EXPECT_NEAR(copied_bytes(found), 4 * 160e6, 1e4);
  EXPECT_EQ(found.at("break_even").at("size"), "n");
  EXPECT_LT(found.at("break_even").at("value"), 20'000'000);
}

}  // namespace
}  // namespace cyclecast
