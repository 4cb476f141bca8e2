#include <gmock/gmock.h>

#include "support/clouds.hpp"
#include "support/files.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

TEST(Step, PrintsAsItWasTyped) {
  for (const char* text : {"range z:430.25:450.01", "range intensity:100:", "range z::mean+2sd", "range z:p5:p99.9",
                           "range z:mean-0.5sd:mean", "range ns:time:-1e-07:18446744073709551615", "range z::"}) {
    EXPECT_EQ(to_text(step(text)), text);
  }
}

TEST(Step, BoundsSplitFromTheRightAndIgnoreCaseAndSpaces) {
  EXPECT_EQ(threshold_of(step("range a:b: P5 :MEAN + sd")),
            (Threshold{"a:b", {Bound::Kind::percentile, 5}, {Bound::Kind::deviations, 1}}));
}

TEST(Step, AMistakeIsQuoted) {
  EXPECT_THAT(error_of([] { step("range z:1"); }), HasSubstr("--range z:1: expected FIELD:LO:HI"));
  EXPECT_THAT(error_of([] { step("range :1:2"); }), HasSubstr("expected FIELD:LO:HI"));
  EXPECT_THAT(error_of([] { step("range z:p101:"); }), HasSubstr("p0 to p100"));
  for (const std::string bound : {"1,5", "nan", "12m", "mean+2", "mean2sd", "0x10", "1e999"}) {
    EXPECT_THAT(error_of([&] { step("range z:" + bound + ":"); }), HasSubstr('"' + bound + "\" is not a bound"));
  }
}

}  // namespace
}  // namespace cloudsieve
