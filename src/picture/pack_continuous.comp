#version 460
#extension GL_GOOGLE_include_directive : require

// Packs 10- or 12-bit rows that follow one another without alignment. Rows then share words, so an
// invocation owns one word and fetches the datums that fall into it.

#include "kernels/prelude.glsl"
#include "picture/packing.glsl"

// Counted through the whole element. 0 beyond its end, and for the spare luma of a row.
uint datumAt(uint index) {
    uint row = index / args.rowDatums;
    uint datum = index % args.rowDatums;
    uint channel = channelOf(datum);
    if (row >= args.rowCount || sampleOf(datum) >= args.widths[channel]) return 0;
    return maskToDepth(loadSample(channelRow(channel, row), sampleOf(datum), sampleBytes));
}

void main() {
    // Datums and words start together again after this many datums.
    const uint period = filled ? 3 : 16;
    uint word = linearGroup() * packingGroupRuns * packingGroupRows + gl_LocalInvocationIndex;
    uint first = word / wordOf(period) * period;
    uint place = word % wordOf(period);
    uint total = args.rowDatums * args.rowCount;

    uint bits = 0;
    bool used = false;
    for (uint datum = 0; datum < period && first + datum < total; ++datum) {
        if (wordOf(datum) == place) {
            bits |= datumAt(first + datum) << (bitOf(datum) + args.shift);
            used = true;
        } else if (wordOf(datum) + 1 == place && straddlesWords(datum)) {
            bits |= datumAt(first + datum) >> (32 - bitOf(datum));
            used = true;
        }
    }
    if (used) Words(args.firstRow + 4 * uint64_t(word)).at[0] = swapAsStored(bits);
}
