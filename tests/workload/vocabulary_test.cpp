#include "engine/frontend/workload/vocabulary.hpp"

#include <gmock/gmock.h>

#include "engine/frontend/workload/workload.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::string worded(std::string_view pattern) { return Phrase::of(pattern).text(workload_words(plain_words)); }

TEST(WorkloadWords, NameKeysAndLeaveOtherOptionsAlone) {
  EXPECT_EQ(worded("<trips 12=N>"), "trips.12 = N");
  EXPECT_EQ(worded("<call> changes it"), "the key prices changes it");
  EXPECT_EQ(worded("<cores 4>"), "the option cores (4)");
}

TEST(WorkloadWords, CanBePastedIntoAWorkload) {
  const Sandbox sandbox;
  sandbox.write("k.c", "");
  const std::string cures = worded("<trips k.c:7=3>\n<call *=40>\n<locality 0.5>\n<flags -DN=4 -O2>\n");
  const Workload workload = read_workload(
      sandbox.write("w.toml", "format = 1\n[[call]]\nsource = 'k.c'\nfunction = 'f'\n" + cures));
  const DataOptions& data = workload.program.calls.at(0).data;
  EXPECT_THAT(data.trips, ElementsAre(Pair("k.c:7", 3)));
  EXPECT_THAT(data.prices, ElementsAre(Pair("*", Cycles{40})));
  EXPECT_THAT(data.locality, ElementsAre(Pair("", 0.5)));
  EXPECT_THAT(workload.callees.at(0).flags, ElementsAre("-DN=4", "-O2"));
}

}  // namespace
}  // namespace cyclecast
