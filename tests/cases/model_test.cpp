// Inputs on which a model easily contradicts itself.
#include "tests/cases/report.hpp"

namespace cyclecast {
namespace {

double cycles_of_line(const std::string& input, const std::string& machine,
                      const std::vector<std::string>& options) {
  return first_loop_of(input, machine, options).at("cycles_per_cl");
}

TEST(ModelCases, AColdFillIsLikeOneToMemory) {
  for (const char* machine : {"grace", "graviton4", "graviton3", "thunderx2"}) {
    const double cold = cycles_of_line("cold_faster_than_warm.c", machine, {"-p", "n=1e6", "--cold"});
    EXPECT_GE(cold, cycles_of_line("cold_faster_than_warm.c", machine, {"-p", "n=1e6"})) << machine;
    EXPECT_NEAR(cold / cycles_of_line("cold_faster_than_warm.c", machine, {"-p", "n=1e9"}), 1, 0.1)
        << machine;
  }
}

TEST(ModelCases, NoSizeOfACacheIsUnlucky) {
  const auto with_l3 = [](const std::string& size) {
    return cycles_of_line("larger_l3_slower.c", "xeon-6148",
                          {"-p", "n=2e6", "--cores", "8", "--set", "caches.L3.size=" + size});
  };
  const double usual = with_l3("15037957B");
  for (const char* size : {"20882476B", "14MiB", "23MiB"}) EXPECT_NEAR(with_l3(size), usual, 0.01) << size;
}

TEST(ModelCases, NarrowerVectorsAreCompiledFor) {
  const auto report =
      report_on("narrower_vectors.c", "xeon-6148", {"-p", "n=1000", "--set", "target.vector_bits=128"});
  EXPECT_THAT(report.at("commands").dump(), testing::HasSubstr("-mprefer-vector-width=128"));
}

TEST(ModelCases, AStoreToPartOfALineReadsIt) {
  const auto memory =
      first_loop_of("partial_store.c", "graviton3", {"-p", "n=1e8", "--cores", "64"}).at("traffic").back();
  EXPECT_NEAR(memory.at("bytes_in"), 16, 0.1);
  EXPECT_NEAR(memory.at("bytes_out"), 16, 0.1);
}

TEST(ModelCases, EvadedReadsAreNotReported) {
  const auto loop = first_loop_of("traffic_above_bandwidth.c", "grace", {"-p", "n=1e9", "--cores", "20"});
  EXPECT_NEAR(loop.at("traffic").back().at("bytes_in"), 0, 0.01);
  EXPECT_LE(8e9 / loop.at("seconds").get<double>(), 470e9);
  EXPECT_THAT(loop.at("diagnostics").dump(), testing::HasSubstr("allocates-evaded"));
}

}  // namespace
}  // namespace cyclecast
