#include "engine/support/settings.hpp"

#include <random>

#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

TEST(Quantities, ReadTheUsualSpellings) {
  for (const char* text :
       {"32 KiB", "32KiB", " 32 kib ", "32K", "32.00 kB", "32768 bytes", "0.03125 MiB", "32_768 B"}) {
    EXPECT_EQ(parse_quantity<Bytes>(text).value, 32768) << text;
  }
  for (const char* text : {"2.3 GHz", "2300MHz", "2,3 ghz", "2.3e9 Hz", "2.3\u00a0GHz"}) {
    EXPECT_EQ(parse_quantity<Hertz>(text).value, 2.3e9) << text;
  }
  for (const char* text : {"32 B/cy", "32 bytes per cycle", "32 Byte / clock"}) {
    EXPECT_EQ(parse_quantity<BytesPerCycle>(text).value, 32) << text;
  }
  for (const char* text : {"1.5 us", "1.5 \u00b5s", "1500 ns", "0.0015 ms", "1.5 microseconds"}) {
    EXPECT_EQ(parse_quantity<Seconds>(text).value, 1.5e-6) << text;
  }
  EXPECT_EQ(parse_quantity<BytesPerSecond>("40.8 GB/s").value, 40.8e9);
  EXPECT_EQ(parse_quantity<BytesPerSecond>("1 GiB/sec").value, 1 << 30);
  EXPECT_EQ(parse_quantity<BytesPerSecond>("3 TByte/s").value, 3e12);
  EXPECT_EQ(parse_quantity<FlopsPerSecond>("34 TFLOPS").value, 34e12);
  EXPECT_EQ(parse_quantity<FlopsPerSecond>("102 Gflop/s").value, 102e9);
  EXPECT_EQ(parse_quantity<Cycles>("40 cycles").value, 40);
}

TEST(Quantities, RefuseWhatIsAmbiguousOrWrong) {
  const auto size = [](const char* text) { return [text] { (void)parse_quantity<Bytes>(text); }; };
  EXPECT_TRUE(refuses(size("1,024 KiB"), {"decimals or thousands"}));
  EXPECT_TRUE(refuses(size("32"), {"no unit", "KiB"}));
  EXPECT_TRUE(refuses(size("32 GHz"), {"wrong unit", "KiB"}));
  EXPECT_TRUE(refuses(size("-1 B"), {"negative"}));
  EXPECT_TRUE(refuses(size("nan B"), {"finite"}));
  EXPECT_TRUE(refuses(size("1e308 TiB"), {"out of range"}));
  EXPECT_TRUE(refuses([] { (void)parse_quantity<BytesPerSecond>("100 Gb/s"); }, {"bits or bytes"}));
}

TEST(Quantities, PrintThreeDigits) {
  EXPECT_EQ(readable(Bytes{17.5 * 0x1p20}), "17.5 MiB");
  EXPECT_EQ(readable(Bytes{1000}), "1000 B");
  EXPECT_EQ(readable(Seconds{0.06123}), "61.2 ms");
  EXPECT_EQ(readable(Seconds{0.99996}), "1 s");
  EXPECT_EQ(readable(Seconds{}), "0 s");
  EXPECT_EQ(readable(FlopsPerSecond{332.8e9}), "333 Gflop/s");
}

TEST(Quantities, ExactTextReadsBackEqual) {
  EXPECT_EQ(exact_text(Hertz{2.3e9}), "2.3 GHz");
  std::mt19937_64 random(1);
  std::uniform_real_distribution exponent(-10.0, 13.0);
  for (int i = 0; i < 500; ++i) {
    const double value = std::pow(10, exponent(random));
    EXPECT_EQ(parse_quantity<Seconds>(exact_text(Seconds{value})).value, value);
    EXPECT_EQ(parse_quantity<Bytes>(exact_text(Bytes{value})).value, value);
    EXPECT_EQ(parse_quantity<BytesPerSecond>(exact_text(BytesPerSecond{value})).value, value);
  }
}

TEST(Settings, MatchKeysLooselyButPreferTheExactSpelling) {
  const Setting file = Setting::parse("Shared-By = 4\nn = 1\nN = 2\n", "f.toml");
  EXPECT_EQ(file.at("shared_by").integer(1, 8), 4);
  EXPECT_EQ(file.at("N").number(), 2);
  EXPECT_EQ(file.at("n").number(), 1);
  EXPECT_EQ(file.entries().front().first, "Shared-By");
}

TEST(Settings, NameThePlaceAndTheCure) {
  const Setting file = Setting::parse("[cache]\nways = 8.5\nsiez = '1 B'\n", "f.toml");
  const Setting cache = file.at("cache");
  EXPECT_TRUE(
      refuses([&] { (void)cache.at("ways").integer(1, 16); }, {"f.toml:2: cache.ways", "whole number"}));
  EXPECT_TRUE(refuses([&] { (void)cache.at("latency"); }, {"f.toml:1", "'latency' is missing"}));
  EXPECT_FALSE(cache.find("size"));
  EXPECT_TRUE(refuses([&] { file.reject_unknown_keys(); }, {"f.toml:3: cache.siez", "did you mean 'size'?"}));
  EXPECT_TRUE(refuses([] { (void)Setting::parse("\nsize = 32 KiB", "f.toml"); }, {"f.toml:2", "quotes"}));
  EXPECT_TRUE(refuses([] { (void)Setting::parse("x = nan", "f.toml").at("x").number(); }, {"finite"}));
}

TEST(Settings, MergeTablesAndReplaceLists) {
  const Setting merged = Setting::parse("t = { a = 1, b = [1, 2] }", "base")
                             .overlaid(Setting::assignment("T.b=[3]", "set"))
                             .overlaid(Setting::assignment("t.c = two words", "set"));
  EXPECT_EQ(merged.at("t").at("a").place().text(plain_words), "base:1");
  EXPECT_EQ(merged.at("t").at("b").items().size(), 1);
  EXPECT_EQ(merged.at("t").at("c").text(), "two words");
}

TEST(Settings, KeepAnyTextWhole) {
  const std::string text = "a \"b\" \\ \n\t# \u00e9";
  EXPECT_EQ(Setting::parse("x = " + toml_string(text), "f").at("x").text(), text);
}

}  // namespace
}  // namespace cyclecast
