#include <gmock/gmock.h>

#include <set>

#include "compute/model.hpp"

namespace {

using rb::Format;
using Pattern = rb::Data::Pattern;

Format format(const std::string& name) { return Format::named(name).value(); }

TEST(Formats, EncodeOneAsTheirSpecificationsDo) {
  const std::vector<std::pair<std::string, std::uint64_t>> ones{
      {"f16", 0x3C00}, {"bf16", 0x3F80},   {"f32", 0x3F800000}, {"e4m3", 0x38}, {"e4m3fnuz", 0x40},
      {"e5m2", 0x3C},  {"e5m2fnuz", 0x40}, {"e2m3", 0x08},      {"e2m1", 0x2},  {"i4", 1}};
  for (const auto& [name, code] : ones) EXPECT_EQ(format(name).encode(1), code) << name;
  EXPECT_EQ(format("e4m3").decode(0x7E), 448);
  EXPECT_EQ(format("e4m3fnuz").decode(0x7F), 240);
  EXPECT_EQ(format("e2m1").decode(0xF), -6);
  EXPECT_EQ(format("i4").decode(0xF), -1);
  EXPECT_FALSE(Format::named("e4m3x") || Format::named("f8") || Format::named("i0"));
}

TEST(Formats, RoundAsTheHostsOwnFloatDoes) {
  rb::Data data(Pattern::random);
  for (const double value : data.values<double>(2000)) {
    for (const double scaled : {value, value * 1e-40, value * 1e30}) {
      ASSERT_EQ(format("f32").decode(format("f32").encode(scaled)), static_cast<float>(scaled)) << scaled;
    }
  }
}

TEST(Formats, NeverWriteTheCodeThatFnuzTakesForNan) {
  EXPECT_THAT(rb::Data(Pattern::random).next(format("e4m3fnuz"), 20000),
              ::testing::Each(::testing::Ne(0x80)));
}

TEST(Formats, PackSixBitCodesEndToEnd) {
  EXPECT_THAT(rb::pack({0x01, 0x3F, 0x00, 0x2A}, 6), ::testing::ElementsAre(0xC1, 0x0F, 0xA8));
}

/// A chain that overflowed, decayed or settled would forget its length and draw too little power.
TEST(Shear, StaysBoundedAndKeepsMovingOverASamplesLength) {
  for (const char* name : {"f16", "bf16", "f32"}) {
    const compute::Model model{format(name), format(name)};
    rb::Data data(Pattern::random);
    for (int chain = 0; chain < 4; ++chain) {
      const compute::Model::Pair start{model.draw(data), model.draw(data)},
          by = model.multipliers(Pattern::random);
      const auto size = [&](compute::Model::Pair at) {
        return std::hypot(model.input.decode(at.x), model.input.decode(at.y));
      };
      compute::Model::Pair at = model.shear(start, by, 40000);
      EXPECT_GT(size(at), size(start) / 8) << name;
      EXPECT_LT(size(at), size(start) * 8) << name;
      std::set<std::uint64_t> seen;
      for (int step = 0; step < 64; ++step) seen.insert((at = model.shear(at, by, 1)).x);
      EXPECT_GE(seen.size(), 8U) << name;
    }
  }
}

TEST(Shear, ARiderMovesAsFarAsBothHalvesOfItsPair) {
  const compute::Model model{format("i32"), format("i32")};
  const compute::Model::Pair start{12345, 678}, by = model.multipliers(Pattern::random);
  const compute::Model::Pair end = model.shear(start, by, 100);
  EXPECT_EQ(model.ride(9, start, by, 100), (9 + end.x - start.x + end.y - start.y) & 0xFFFFFFFF);
}

TEST(Shear, ADotProductAddsEachPairOfSignedElements) {
  const compute::Model bytes{format("i8"), format("i32")};
  EXPECT_EQ(bytes.multiply_add(0x01FF0203, 0x04050607, 100), 100U + 4 - 5 + 12 + 21);
  EXPECT_EQ(bytes.multiply_add(0x01, 0x01, 0x7FFFFFFF), 0x80000000U) << "it wraps";
  const compute::Model halves{format("f16"), format("f32")};
  EXPECT_EQ(format("f32").decode(halves.multiply_add(0x40003C00, 0x42004000, 0x3F800000)), 1 + 2 * 3 + 1 * 2);
  EXPECT_FALSE(halves.feeds_back());
}

}  // namespace
