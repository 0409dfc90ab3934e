#include "ffv1/syntax_writer.hpp"

#include <algorithm>
#include <bit>

namespace vulcine::test {
namespace {

using OneState = std::array<uint8_t, 256>;

struct States : std::array<uint8_t, 32> {
    States() : array() { fill(128); }
};

/// 3.8.1
class RangeWriter {
public:
    OneState oneState = ffv1::defaultTransitions.afterOne;

    void putBit(uint8_t& state, bool bit) {
        const int split = range_ * state / 256;
        if (bit && split == 0) throw std::logic_error("a state of 0 cannot code a 1");
        if (bit) add(range_ - split);
        range_ = bit ? split : range_ - split;
        state = bit ? oneState[state] : 256 - oneState[(256 - state) % 256];
        if (range_ >= 256) return;
        range_ *= 256;
        bytes_.push_back(0);
    }

    void put(States& states, int value, bool isSigned = false) {
        putBit(states[0], value == 0);
        if (value == 0) return;
        const uint32_t magnitude = std::abs(value);
        const int exponent = static_cast<int>(std::bit_width(magnitude)) - 1;
        for (int e = 0; e <= exponent; ++e) putBit(states[1 + std::min(e, 9)], e < exponent);
        for (int i = exponent - 1; i >= 0; --i)
            putBit(states[22 + std::min(i, 9)], (magnitude >> i & 1) != 0);
        if (isSigned) putBit(states[11 + std::min(exponent, 10)], value < 0);
    }

    Data finish(Ending ending) {
        if (ending == Ending::Open) return bytes_;
        uint8_t sentinel = 129;
        if (ending == Ending::Sentinel) putBit(sentinel, false);
        const int toTwoZeros = -(bytes_.end()[-2] << 8 | bytes_.back()) & 0xFFFF;
        const bool dropsTwo = ending == Ending::ShortestClosed && toTwoZeros < range_;
        add(dropsTwo ? toTwoZeros : 255);
        return {bytes_.begin(), bytes_.end() - (dropsTwo ? 2 : 1)};
    }

private:
    void add(int amount) {
        for (auto byte = bytes_.rbegin(); amount != 0; ++byte, amount >>= 8) {
            amount += *byte;
            *byte = amount & 255;
        }
    }

    Data bytes_ = Data(2);
    int range_ = 0xFF00;
};

int signExtend(int value, int bits) {
    const int half = 1 << (bits - 1);
    return ((value + half) & (2 * half - 1)) - half;
}

struct Context {
    States states;
    int drift = 0;
    int errorSum = 4;
    int bias = 0;
    int count = 1;

    /// 3.8.2.4
    void adapt(int value) {
        errorSum += std::abs(value);
        drift += value;
        if (count == 128) {
            count >>= 1;
            drift >>= 1;
            errorSum >>= 1;
        }
        ++count;
        if (drift <= -count) {
            bias = std::max(bias - 1, -128);
            drift = std::max(drift + count, 1 - count);
        } else if (drift > 0) {
            bias = std::min(bias + 1, 127);
            drift = std::min(drift - count, 0);
        }
    }
};

using Contexts = std::vector<Context>;

struct Symbol {
    int context;
    int difference;
};

/// 3.8.2
class GolombWriter {
public:
    Data bytes;
    int runIndex = 0;

    void putLine(const std::vector<Symbol>& line, Contexts& contexts, int bits) {
        for (size_t x = 0; x < line.size(); ++x) {
            const bool inRun = line[x].context == 0;
            int run = 0;
            for (; inRun && x < line.size() && line[x].difference == 0; ++x) ++run;
            if (inRun) putRun(run, x == line.size());
            if (x == line.size()) return;
            const int difference = line[x].difference;
            putScalar(contexts.at(line[x].context), inRun && difference > 0 ? difference - 1 : difference,
                      bits);
        }
    }

private:
    void putBits(int count, int value) {
        while (count-- > 0) {
            if (used_++ % 8 == 0) bytes.push_back(0);
            bytes.back() |= (value >> count & 1) << (-used_ & 7);
        }
    }

    void putRun(int run, bool endsLine) {
        constexpr std::array log2Run{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3,  3,
                                     3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11};
        for (; run >= 1 << log2Run.at(runIndex); run -= 1 << log2Run.at(runIndex++)) putBits(1, 1);
        if (endsLine) {
            putBits(run > 0 ? 1 : 0, 1);
        } else {
            putBits(1 + log2Run.at(runIndex), run);
            runIndex = std::max(runIndex - 1, 0);
        }
    }

    void putScalar(Context& context, int difference, int bits) {
        int k = 0;
        while (context.count << k < context.errorSum) ++k;
        const int value = signExtend(difference - context.bias, bits);
        const int stored = 2 * context.drift < -context.count ? -1 - value : value;
        const int code = stored < 0 ? -2 * stored - 1 : 2 * stored;
        const bool escape = code >> k >= 12;
        putBits(escape ? 12 : (code >> k) + 1, escape ? 0 : 1);
        putBits(escape ? bits : k, escape ? code - 11 : code);
        context.adapt(value);
    }

    int used_ = 0;
};

/// 4.1: the entry of a table before it is scaled.
int quantize(const std::vector<int>& runs, int difference) {
    const int wrapped = signExtend(difference, 8);
    int level = 0;
    int end = 0;
    for (const int run : runs) level += (end += run) <= std::abs(wrapped) ? 1 : 0;
    return wrapped < 0 ? -level : level;
}

/// 3.5
int contextOf(const TableSet& set, const std::array<int, 5>& differences) {
    int context = 0;
    int scale = 1;
    for (size_t input = 0; input < differences.size(); ++input) {
        context += scale * quantize(set.runs[input], differences[input]);
        scale *= 2 * static_cast<int>(set.runs[input].size()) + 1;
    }
    return context;
}

/// Coded states are arbitrary, and differ from set to set.
Contexts initialContexts(const StreamSyntax& syntax, size_t index) {
    const TableSet& set = syntax.sets.at(index);
    Contexts contexts(contextOf(set, {127, 127, 127, 127, 127}) + 1);
    std::mt19937 random(index);
    for (Context& context : contexts) {
        for (uint8_t& state : context.states) state = set.statesCoded ? 30 + random() % 200 : 128;
    }
    return contexts;
}

/// The part of a plane that a slice covers.
struct Plane {
    int width = 0;
    int height = 0;
    std::vector<int> samples;

    /// 3.1
    int at(int x, int y) const {
        if (x == -1) return at(0, y - 1);
        return x < 0 || y < 0 ? 0 : samples.at(y * width + std::min(x, width - 1));
    }

    /// 3.3, 3.5, 3.8
    std::vector<Symbol> line(int y, const TableSet& set, int bits) const {
        std::vector<Symbol> symbols;
        for (int x = 0; x < width; ++x) {
            const int l = at(x - 1, y);
            const int t = at(x, y - 1);
            const int tl = at(x - 1, y - 1);
            const int context =
                contextOf(set, {l - tl, tl - t, t - at(x + 1, y - 1), at(x - 2, y) - l, at(x, y - 2) - t});
            const int difference = at(x, y) - std::clamp(l + t - tl, std::min(l, t), std::max(l, t));
            symbols.push_back({std::abs(context), signExtend(context < 0 ? -difference : difference, bits)});
        }
        return symbols;
    }
};

int sampleOf(const Clip& clip, const Data& picture, uint32_t plane, size_t x, size_t y) {
    const PixelFormat& format = clip.format;
    size_t index = y * format.planeWidth(plane, clip.width) + x;
    if (format.model == ColorModel::Gray) {
        index = index * format.planeCount() + plane;
    } else {
        for (uint32_t before = 0; before < plane; ++before)
            index += format.planeWidth(before, clip.width) * format.planeHeight(before, clip.height);
    }
    return format.depth == 8 ? picture.at(index) : picture.at(2 * index) | picture.at(2 * index + 1) << 8;
}

/// 3.7.2, 3.7.2.1: from G, B, R.
void transform(std::vector<Plane>& planes, const PixelFormat& format) {
    if (format.depth >= 9 && format.depth <= 15 && !format.alpha) std::swap(planes[0], planes[1]);
    for (size_t index = 0; index < planes[0].samples.size(); ++index) {
        const int cb = planes[1].samples[index] - planes[0].samples[index];
        const int cr = planes[2].samples[index] - planes[0].samples[index];
        planes[0].samples[index] += (cb + cr) >> 2;
        planes[1].samples[index] = cb + (1 << format.depth);
        planes[2].samples[index] = cr + (1 << format.depth);
    }
}

void appendNumber(Data& bytes, size_t value, int length) {
    while (length-- > 0) bytes.push_back(value >> 8 * length & 255);
}

/// 4.9.3
void appendParity(Data& bytes) {
    uint64_t remainder = 0;
    for (const uint64_t byte : bytes) {
        remainder ^= byte << 24;
        for (int bit = 0; bit < 8; ++bit) remainder = remainder << 1 ^ (remainder >> 31) * 0x104C11DB7;
    }
    appendNumber(bytes, remainder, 4);
}

class StreamWriter {
public:
    StreamWriter(const Clip& clip, const StreamSyntax& syntax)
        : clip_(clip), format_(clip.format), syntax_(syntax) {}

    /// 4.3
    Data record() const {
        if (syntax_.version < 3) return {};
        RangeWriter coder;
        States states;
        putParameters(coder, states);
        putInitialStates(coder, states);
        coder.put(states, syntax_.ec);
        coder.put(states, 0);
        for (int symbol = 0; symbol < syntax_.reserved; ++symbol) coder.put(states, 1000 + symbol);
        Data bytes = coder.finish(syntax_.ending);
        appendParity(bytes);
        return bytes;
    }

    /// 4.4
    Data frame(const Data& picture, const FrameSyntax& frame) {
        Data packet;
        for (const SliceSyntax& slice : frame.slices) {
            RangeWriter coder;
            uint8_t keyState = 128;
            States states;
            if (packet.empty()) coder.putBit(keyState, frame.key);
            if (frame.key && syntax_.version < 3) putParameters(coder, states);
            coder.oneState = syntax_.oneState;
            if (syntax_.version >= 3) putSliceHeader(coder, slice);
            if (frame.key || slice.resetContexts) resetContexts(slice);
            Data bytes = content(coder, slice, planesOf(picture, slice));
            appendFooter(bytes, slice);
            packet.insert(packet.end(), bytes.begin(), bytes.end());
        }
        return packet;
    }

private:
    bool isRgb() const { return format_.model == ColorModel::Rgb; }
    bool hasChroma() const { return format_.model != ColorModel::Gray; }
    /// 4.6.5
    int indexCount() const { return 1 + (hasChroma() || syntax_.version <= 3) + format_.alpha; }

    /// 4.2, up to the Quantization Table Sets.
    void putParameters(RangeWriter& coder, States& states) const {
        coder.put(states, syntax_.version);
        if (syntax_.version >= 3) coder.put(states, syntax_.microVersion);
        coder.put(states, syntax_.coderType);
        for (int i = 1; syntax_.coderType == 2 && i < 256; ++i)
            coder.put(states, syntax_.oneState[i] - ffv1::defaultTransitions.afterOne[i], true);
        coder.put(states, isRgb());
        if (syntax_.version >= 1) coder.put(states, format_.depth);
        coder.putBit(states[0], hasChroma());
        coder.put(states, format_.chromaShiftX);
        coder.put(states, format_.chromaShiftY);
        coder.putBit(states[0], format_.alpha);
        if (syntax_.version >= 3) {
            coder.put(states, syntax_.columns - 1);
            coder.put(states, syntax_.rows - 1);
            coder.put(states, syntax_.sets.size());
        }
        for (const TableSet& set : syntax_.sets) {
            for (const std::vector<int>& runs : set.runs) putTable(coder, runs);
        }
    }

    static void putTable(RangeWriter& coder, const std::vector<int>& runs) {
        States states;
        int left = 128;
        for (const int run : runs) {
            coder.put(states, run - 1);
            left -= run;
        }
        coder.put(states, left - 1);
    }

    /// 4.2.14, 4.2.15
    void putInitialStates(RangeWriter& coder, States& states) const {
        std::array<States, 32> deltaStates;
        for (size_t set = 0; set < syntax_.sets.size(); ++set) {
            coder.putBit(states[0], syntax_.sets[set].statesCoded);
            if (!syntax_.sets[set].statesCoded) continue;
            States previous;
            for (const Context& context : initialContexts(syntax_, set)) {
                for (size_t k = 0; k < previous.size(); ++k)
                    coder.put(deltaStates[k], context.states[k] - previous[k], true);
                previous = context.states;
            }
        }
    }

    /// 4.6
    void putSliceHeader(RangeWriter& coder, const SliceSyntax& slice) const {
        States states;
        for (const int value : {slice.x, slice.y, slice.width - 1, slice.height - 1})
            coder.put(states, value);
        for (int index = 0; index < indexCount(); ++index) coder.put(states, slice.sets.at(index));
        for (const int value : {3, 1, 1}) coder.put(states, value);
        if (syntax_.version < 4) return;
        coder.putBit(states[0], slice.resetContexts);
        coder.put(states, 0);
    }

    void resetContexts(const SliceSyntax& slice) {
        for (int index = 0; index < indexCount(); ++index)
            contexts_[{slice.x, slice.y, index}] = initialContexts(syntax_, slice.sets.at(index));
    }

    /// 4.7.2 to 4.8.3, and 3.3.1
    std::vector<Plane> planesOf(const Data& picture, const SliceSyntax& slice) const {
        const uint32_t left = slice.x * clip_.width / syntax_.columns;
        const uint32_t top = slice.y * clip_.height / syntax_.rows;
        const uint32_t right = (slice.x + slice.width) * clip_.width / syntax_.columns;
        const uint32_t bottom = (slice.y + slice.height) * clip_.height / syntax_.rows;
        const bool isSigned = !isRgb() && format_.depth == 16 && syntax_.coderType != 0;
        std::vector<Plane> planes(format_.planeCount());
        for (uint32_t p = 0; p < planes.size(); ++p) {
            Plane& plane = planes[p];
            plane.width = format_.planeWidth(p, right - left);
            plane.height = format_.planeHeight(p, bottom - top);
            for (int at = 0; at < plane.width * plane.height; ++at) {
                const int sample = sampleOf(clip_, picture, p, (left >> format_.shiftX(p)) + at % plane.width,
                                            (top >> format_.shiftY(p)) + at / plane.width);
                plane.samples.push_back(isSigned ? signExtend(sample, 16) : sample);
            }
        }
        if (isRgb()) transform(planes, format_);
        return planes;
    }

    /// 4.7: the plane and row of each line.
    std::vector<std::pair<size_t, int>> lineOrder(const std::vector<Plane>& planes) const {
        std::vector<std::pair<size_t, int>> lines;
        for (size_t p = 0; p < planes.size(); ++p) {
            for (int y = 0; y < planes[p].height; ++y) lines.emplace_back(p, y);
        }
        if (isRgb()) std::ranges::stable_sort(lines, {}, &std::pair<size_t, int>::second);
        return lines;
    }

    /// The header in `coder`, and then the samples.
    Data content(RangeWriter& coder, const SliceSyntax& slice, const std::vector<Plane>& planes) {
        const bool ranged = syntax_.coderType != 0;
        GolombWriter golomb;
        if (!ranged) golomb.bytes = coder.finish(syntax_.version >= 3 ? Ending::Sentinel : Ending::Closed);
        const int bits = format_.depth + isRgb();
        for (const auto& [p, y] : lineOrder(planes)) {
            // 3.6
            const int index = p == 0 ? 0 : format_.alpha && p + 1 == planes.size() ? indexCount() - 1 : 1;
            Contexts& contexts = contexts_.at({slice.x, slice.y, index});
            const std::vector<Symbol> line = planes[p].line(y, syntax_.sets.at(slice.sets.at(index)), bits);
            if (ranged) {
                for (const auto& [context, difference] : line)
                    coder.put(contexts.at(context).states, difference, true);
            } else {
                // The planes of RGB share one run_index, as in FFmpeg; 3.8.2.2.1 does not say.
                if (y == 0 && !isRgb()) golomb.runIndex = 0;
                golomb.putLine(line, contexts, bits);
            }
        }
        return ranged ? coder.finish(syntax_.ending) : golomb.bytes;
    }

    /// 4.5, 4.9
    void appendFooter(Data& bytes, const SliceSyntax& slice) const {
        if (syntax_.version < 3) {
            bytes.insert(bytes.end(), syntax_.reserved, 0xA5);
            return;
        }
        appendNumber(bytes, bytes.size(), 3);
        if (syntax_.ec == 0) return;
        appendNumber(bytes, slice.errorStatus, 1);
        appendParity(bytes);
    }

    const Clip& clip_;
    PixelFormat format_;
    const StreamSyntax& syntax_;
    std::map<std::array<int, 3>, Contexts> contexts_;  ///< By slice_x, slice_y and index of the set.
};

}  // namespace

std::vector<SliceSyntax> rasterOf(const StreamSyntax& syntax) {
    std::vector<SliceSyntax> slices;
    for (int y = 0; y < syntax.rows; ++y) {
        for (int x = 0; x < syntax.columns; ++x) slices.push_back({x, y});
    }
    return slices;
}

Stream writeStream(const Clip& clip, const StreamSyntax& syntax, const std::vector<FrameSyntax>& frames) {
    StreamWriter writer(clip, syntax);
    Stream stream;
    stream.info.codec = "ffv1";
    stream.info.width = clip.width;
    stream.info.height = clip.height;
    stream.info.configuration = writer.record();
    for (size_t index = 0; index < frames.size(); ++index)
        stream.packets.emplace_back().data = toBytes(writer.frame(clip.pictures.at(index), frames[index]));
    return stream;
}

}  // namespace vulcine::test
