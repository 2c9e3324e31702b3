#include <gmock/gmock.h>

#include <cmath>
#include <cyclecast/cyclecast.hpp>

#include "tests/support/sandbox.hpp"

namespace cyclecast {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view scale_source =
    "void scale(long n, double* a) {\n  for (long i = 0; i < n; ++i) a[i] *= 3;\n}\n";

TEST(Api, PredictsWhatTheProgramPredicts) {
  const Sandbox box;
  const std::string file = box.write("scale.c", scale_source);
  const api::Predictor predictor({.file = file, .machine = "xeon-e5-2680", .overrides = {"clock=2GHz"}});
  const api::Result result = predictor.predict({.sizes = {{"n", 8e7}}, .cores = 2});
  EXPECT_EQ(result.json, box.cyclecast({"predict", file, "-m", "xeon-e5-2680", "--set", "clock=2GHz", "-p",
                                        "n=8e7", "--cores", "2", "--json"})
                             .output);
  ASSERT_EQ(result.loops.size(), 1);
  const api::Loop& loop = result.loops.front();
  EXPECT_EQ(loop.function, "scale");
  EXPECT_EQ(loop.line, 2);
  EXPECT_EQ(loop.bottleneck, "L3-MEM");
  EXPECT_NEAR(result.seconds.value(), loop.cycles_per_cl.value() * 1e7 / 2e9, 1e-6);
}

TEST(Api, CompilesOnceForManySizes) {
  const Sandbox box;
  const api::Predictor predictor({box.write("scale.c", scale_source), "xeon-e5-2680"});
  const double in_cache = predictor.predict({{{"n", 1000}}}).loops.at(0).cycles_per_cl.value();
  std::filesystem::remove(box.path("scale.c"));
  EXPECT_GT(predictor.predict({{{"n", 1e8}}}).loops.at(0).cycles_per_cl.value(), 2 * in_cache);
}

TEST(Api, WithholdsWhatItCannotModel) {
  const Sandbox box;
  const std::string file = box.write(
      "call.c",
      "double unknown(double);\nvoid f(double* a) { for (int i = 0; i < 99; ++i) a[i] = unknown(a[i]); }\n"
      "void g(double* a) { for (int i = 0; i < 999; ++i) a[i] *= 3; }");
  const api::Result result = api::Predictor({file, "xeon-e5-2680"}).predict();
  EXPECT_FALSE(result.seconds);
  EXPECT_FALSE(result.loops.at(0).seconds);
  EXPECT_THAT(result.loops.at(0).unsupported, HasSubstr("unknown"));
  EXPECT_EQ(result.modelled_seconds.value(), result.loops.at(1).seconds.value());
  const api::Diagnostic& unknown = result.diagnostics.at(0);
  EXPECT_EQ(unknown.role, "unknown");
  EXPECT_EQ(unknown.file, "call.c");
  EXPECT_EQ(unknown.line, 2);
  EXPECT_THAT(unknown.cure, HasSubstr("unknown=CYCLES in Conditions::prices"));
  EXPECT_EQ(result.loops.at(0).diagnostics.at(0).kind, unknown.kind);
}

TEST(Api, NamesItsOwnMembersAndNoFlag) {
  const Sandbox box;
  const std::string file = box.write("scale.c", scale_source);
  const api::Predictor predictor({file, "xeon-e5-2680"});
  const api::Result result = predictor.predict({{{"n", 1000}}});
  EXPECT_THAT(result.assumptions, testing::Contains(HasSubstr("Conditions::cold")));
  EXPECT_THAT(result.assumptions, testing::Each(testing::Not(HasSubstr("--"))));
  EXPECT_THAT([&] { return predictor.predict({{{"n", 1000}}, 0}); },
              ThrowsMessage<api::Error>(HasSubstr("Conditions::cores = 0: ")));
  EXPECT_THAT([&] { return api::Predictor({.file = file, .machine = "grace", .overrides = {"clok=2GHz"}}); },
              ThrowsMessage<api::Error>(HasSubstr("clok=2GHz in Input::overrides: ")));
}

TEST(Api, ThrowsItsOwnErrorForBadInput) {
  const Sandbox box;
  const api::Predictor predictor({box.write("scale.c", scale_source), api::machine_names().back()});
  EXPECT_THAT([] { return api::Predictor({"a.c", "xeon-6184"}); },
              ThrowsMessage<api::Error>(HasSubstr("xeon-6148")));
  EXPECT_THAT([&] { return predictor.predict(); },
              ThrowsMessage<api::Error>(HasSubstr("n=1000 in Conditions::sizes")));
  EXPECT_THAT([&] { return predictor.predict({{{"n", NAN}}}); },
              ThrowsMessage<api::Error>(HasSubstr("finite")));
}

}  // namespace
}  // namespace cyclecast
