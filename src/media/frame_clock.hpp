#pragma once

#include <optional>

#include "media/libav.hpp"
#include "vulcine/packet.hpp"

namespace vulcine::media {

/// Gives frames their exact times where a container has rounded them, as Matroska does to milliseconds.
/// From the first frame that is not on the rate's grid onwards, times are left as they are.
class FrameClock {
public:
    /// `origin` is the container's time that becomes 0, and `first` that of its first frame.
    FrameClock(Rational containerBase, Rational frameRate, int64_t origin, int64_t first);

    /// Fine enough for both the container's ticks and the frame rate, where such a unit exists.
    Rational timeBase() const { return timeBase_; }

    /// The first frame's time.
    int64_t start() const { return rescale(av_sat_sub64(first_, origin_), containerBase_, timeBase_); }

    /// Sets a packet's times from the container's, which may be missing.
    void stamp(Packet& packet, int64_t time, int64_t duration);

    /// How many frame periods after the first frame a time is, if it is a whole number.
    std::optional<int64_t> periodsTo(int64_t time) const;

private:
    std::optional<int64_t> wholePeriods(int64_t ticks) const;

    Rational containerBase_;
    Rational period_;
    Rational timeBase_;
    int64_t origin_;
    int64_t first_;
    int64_t next_ = 0;
    bool onGrid_ = true;
};

/// 60000/1001 for what Matroska's nanoseconds make of it, and likewise for its kin. Other rates stay.
Rational exactRate(Rational rate);

}  // namespace vulcine::media
