#include "media/frame_clock.hpp"

#include <cmath>
#include <numeric>

namespace vulcine::media {

FrameClock::FrameClock(Rational containerBase, Rational frameRate, int64_t origin, int64_t first)
    : containerBase_(containerBase),
      period_(inverse(frameRate)),
      timeBase_(containerBase),
      origin_(origin),
      first_(first) {
    const int64_t ticks = std::lcm<int64_t>(containerBase.den, period_.den);
    if (ticks <= INT_MAX) timeBase_ = {1, static_cast<int>(ticks)};
}

std::optional<int64_t> FrameClock::wholePeriods(int64_t ticks) const {
    const int64_t periods = rescale(ticks, containerBase_, period_);
    for (const AVRounding rounding : {AV_ROUND_DOWN, AV_ROUND_UP}) {
        if (av_rescale_q_rnd(periods, toAv(period_), toAv(containerBase_), rounding) == ticks) return periods;
    }
    return std::nullopt;
}

std::optional<int64_t> FrameClock::periodsTo(int64_t time) const {
    return wholePeriods(av_sat_sub64(time, first_));
}

void FrameClock::stamp(Packet& packet, int64_t time, int64_t duration) {
    const auto lasts = duration > 0 ? wholePeriods(duration) : std::optional<int64_t>(1);
    packet.duration =
        lasts ? rescale(*lasts, period_, timeBase_) : rescale(duration, containerBase_, timeBase_);
    packet.time = next_;
    if (time != AV_NOPTS_VALUE) {
        const auto periods = periodsTo(time);
        onGrid_ = onGrid_ && periods;
        packet.time = onGrid_ ? start() + rescale(*periods, period_, timeBase_)
                              : rescale(av_sat_sub64(time, origin_), containerBase_, timeBase_);
    }
    next_ = av_sat_add64(packet.time, packet.duration);
}

Rational exactRate(Rational rate) {
    constexpr double fastest = 1000;
    if (!rate.known() || rate.value() > fastest) return rate;
    const Rational ntsc = fromAv({static_cast<int>(std::lround(rate.value() * 1.001)) * 1000, 1001});
    return std::abs(ntsc.value() / rate.value() - 1) < 2e-6 ? ntsc : rate;
}

}  // namespace vulcine::media
