#include "support/support.hpp"

namespace vulcine::test {
namespace {

std::string after(const std::string& text, int64_t count, Rational rate) {
    return Timecode::parse(text).value_or(Timecode{99}).advanced(count, rate).text();
}

TEST(Timecode, ReadsOnlyTimeAddresses) {
    EXPECT_EQ(Timecode::parse("01:02:03:04"), (Timecode{1, 2, 3, 4}));
    EXPECT_EQ(Timecode::parse("23:59:59;119"), (Timecode{23, 59, 59, 119, true}));
    for (const char* text : {"", "1:02:03:04", "24:00:00:00", "00:60:00:00", "00:00:60:00", "01;02:03:04",
                             "01:02:03:04 ", "01:02:03:-4", "01:02:03"}) {
        EXPECT_FALSE(Timecode::parse(text)) << text;
    }
}

TEST(Timecode, CountsAtTheNominalRateAndWraps) {
    EXPECT_EQ(after("00:59:59:23", 1, {24000, 1001}), "01:00:00:00");
    EXPECT_EQ(after("00:00:00:49", 52, {50, 1}), "00:00:02:01");
    EXPECT_EQ(after("00:00:00:00", 119, {120, 1}), "00:00:00:119");
    EXPECT_EQ(after("23:59:59:24", 1, {25, 1}), "00:00:00:00");
    EXPECT_EQ(after("00:00:00:00", -1, {25, 1}), "23:59:59:24");
    EXPECT_THROW(after("00:00:00:00", 1, {}), UsageError);
}

TEST(Timecode, DropFrameSkipsAddressesExceptEachTenthMinute) {
    for (const int perSecond : {30, 60}) {
        const Rational rate{1000 * perSecond, 1001};
        const Timecode start{.dropFrame = true};
        int64_t count = 0;
        for (int number = 0; number < 21 * 60 * perSecond; ++number) {
            const Timecode address{0, number / perSecond / 60, number / perSecond % 60, number % perSecond,
                                   true};
            if (address.minutes % 10 != 0 && address.seconds == 0 && address.frames < perSecond / 15)
                continue;
            ASSERT_EQ(start.advanced(count, rate), address) << address.text();
            ASSERT_EQ(address.advanced(-count, rate), start) << address.text();
            ++count;
        }
    }
}

}  // namespace
}  // namespace vulcine::test
