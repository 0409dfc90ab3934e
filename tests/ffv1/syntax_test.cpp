// What RFC 9043 allows and FFmpeg does not write. Where FFmpeg reads it, that checks the writer too.

#include <chrono>

#include "codecs/ffv1/codec.hpp"
#include "codecs/ffv1/frame_header.hpp"
#include "ffv1/syntax_writer.hpp"

namespace vulcine::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Slices = std::vector<SliceSyntax>;

/// Eight sets, from one context up, with and without the far neighbours and initial states.
std::vector<TableSet> variedSets() {
    std::vector<TableSet> sets(8);
    sets[1].runs[2] = {127};
    sets[2].runs[0] = sets[2].runs[1] = {1, 1, 5};
    sets[3].runs[3] = {2};
    sets[4].runs[4] = {1, 9};
    sets[5].runs.fill({1});
    sets[6].runs[0] = std::vector(127, 1);
    sets[7].runs.fill({1, 6});
    for (const size_t set : {1, 2, 5, 6}) sets[set].statesCoded = true;
    return sets;
}

/// Each picture has the same slices, and only the first is a key frame.
Stream writeChain(const Clip& clip, const StreamSyntax& syntax, const Slices& slices) {
    std::vector<FrameSyntax> frames(clip.pictures.size(), FrameSyntax{slices, false});
    frames[0].key = true;
    return writeStream(clip, syntax, frames);
}

Stream writeChain(const Clip& clip, const StreamSyntax& syntax) {
    return writeChain(clip, syntax, rasterOf(syntax));
}

void expectWeDecode(const Stream& stream, const Clip& clip) {
    EXPECT_NO_THROW(EXPECT_TRUE(sameBytes(decode(stream), clip.joined())));
}

void expectBothDecode(const Stream& stream, const Clip& clip) {
    EXPECT_TRUE(sameBytes(ffmpegDecode(ffmpegs().back(), stream, clip.format), clip.joined())) << "FFmpeg";
    expectWeDecode(stream, clip);
}

std::vector<std::string> damageOf(const Frame& frame) {
    std::vector<std::string> texts;
    std::ranges::transform(frame.damage, std::back_inserter(texts), &Damage::text);
    return texts;
}

TEST(Ffv1Syntax, SlicesSpanSeveralCellsInAnyOrder) {
    const Slices slices{{3, 1, 2, 2}, {0, 0, 1, 3}, {1, 2, 2, 1}, {1, 0, 4, 1}, {2, 1}, {1, 1}};
    for (const char* layout : {"yuv420p", "gbrp10le"}) {
        for (const int coder : {0, 1}) {
            SCOPED_TRACE(testing::Message() << layout << " " << coder);
            const Clip clip = makeClip(94, 50, layout, 2);
            const StreamSyntax syntax{.coderType = coder, .columns = 5, .rows = 3, .ec = coder};
            expectBothDecode(writeChain(clip, syntax, slices), clip);
        }
    }
}

// FFmpeg hands contexts on by a slice's place in the packet, where section 5 goes by its place in the raster.
TEST(Ffv1Syntax, TheOrderOfSlicesMayChangeAtAnyFrame) {
    const Clip clip = makeClip(64, 48, "gray", 2);
    const StreamSyntax syntax{.columns = 3, .rows = 2};
    std::vector<FrameSyntax> frames(2, FrameSyntax{rasterOf(syntax)});
    std::ranges::reverse(frames[1].slices);
    frames[1].key = false;
    expectWeDecode(writeStream(clip, syntax, frames), clip);
}

TEST(Ffv1Syntax, EachPlaneOfEachSliceHasItsOwnSetAndInitialStates) {
    const Clip clip = makeClip(64, 48, "yuva420p", 3);
    for (const int coder : {0, 1}) {
        const StreamSyntax syntax{.coderType = coder, .columns = 2, .rows = 2, .sets = variedSets()};
        std::vector<FrameSyntax> frames(3, FrameSyntax{rasterOf(syntax)});
        int next = 0;
        for (FrameSyntax& frame : frames) {
            for (SliceSyntax& slice : frame.slices)
                std::ranges::generate(slice.sets, [&] { return next++ % 8; });
        }
        expectBothDecode(writeStream(clip, syntax, frames), clip);
    }
}

// FFmpeg takes the second index for the alpha of a grey picture, where 3.6 says the third.
TEST(Ffv1Syntax, TheAlphaOfGreyTakesTheThirdSet) {
    const Clip clip = makeClip(40, 30, "ya8", 2);
    const StreamSyntax syntax{.sets = variedSets()};
    expectBothDecode(writeChain(clip, syntax, {SliceSyntax{.sets{2, 5, 5}}}), clip);
    expectWeDecode(writeChain(clip, syntax, {SliceSyntax{.sets{2, 7, 5}}}), clip);
}

TEST(Ffv1Syntax, ContextsCarryOverToAnotherSetThatHasNoMore) {
    const Clip clip = makeClip(40, 30, "gray", 2);
    const StreamSyntax syntax{.sets = variedSets()};
    std::vector<FrameSyntax> frames(2, FrameSyntax{rasterOf(syntax)});
    frames[0].slices[0].sets = {5, 0};
    frames[1].slices[0].sets = {2, 7};
    frames[1].key = false;
    expectBothDecode(writeStream(clip, syntax, frames), clip);
}

TEST(Ffv1Syntax, ASetWithMoreContextsThanWereInheritedIsRefused) {
    const Clip clip = makeClip(40, 30, "gray", 2);
    const StreamSyntax syntax{.sets = variedSets()};
    Stream stream = writeChain(clip, syntax);
    stream.packets[1] = writeChain(clip, syntax, {SliceSyntax{.sets{7}}}).packets[1];
    EXPECT_THAT(damageOf(decodeFrames(stream, {.salvage = true}).at(1)),
                ElementsAre(HasSubstr("does not fit the contexts")));
}

TEST(Ffv1Syntax, Version4ResetsContextsToChangeSlicesAndSets) {
    const Clip clip = makeClip(64, 48, "gray", 3);
    const StreamSyntax syntax{.version = 4, .microVersion = 2, .columns = 3, .sets = variedSets()};
    std::vector<FrameSyntax> frames(3);
    frames[0].slices = {{0, 0}, {1, 0, 2, 1}};
    frames[1].slices = frames[2].slices = {{0, 0, 2, 1, {7}}, {2, 0, 1, 1, {2}}};
    frames[1].key = frames[2].key = false;
    for (SliceSyntax& slice : frames[1].slices) slice.resetContexts = true;
    // FFmpeg 5.1 does not decode this.
    const auto expectDecoded = ffmpegs().size() > 1 ? expectBothDecode : expectWeDecode;
    expectDecoded(writeStream(clip, syntax, frames), clip);
}

TEST(Ffv1Syntax, ACustomTableMayLeadToTheExtremeStates) {
    StreamSyntax syntax{.coderType = 2};
    for (int state = 1; state < 256; ++state) syntax.oneState[state] = std::min(state + 40, 255);
    const Clip clip = makeClip(40, 30, "gray", 2);
    expectBothDecode(writeChain(clip, syntax), clip);

    // A ramp is spelt with zeros alone. They lead to state 0, in which more take no room at all.
    syntax.oneState = ffv1::defaultTransitions.afterOne;
    std::fill(syntax.oneState.begin() + 200, syntax.oneState.end(), 0);
    syntax.sets.assign(1, TableSet{});
    Clip ramp = makeClip(200, 1, "gray", 1);
    std::ranges::generate(ramp.pictures[0], [value = 0]() mutable { return ++value; });
    expectBothDecode(writeChain(ramp, syntax), ramp);
}

TEST(Ffv1Syntax, RangeCodedSlicesMayEndInAnyMode) {
    const Clip clip = makeClip(96, 48, "gray", 1);
    for (const Ending ending : {Ending::Closed, Ending::ShortestClosed, Ending::Open}) {
        SCOPED_TRACE(static_cast<int>(ending));
        expectWeDecode(writeChain(clip, {.columns = 12, .rows = 6, .ending = ending}), clip);
    }
}

TEST(Ffv1Syntax, SlicesMayBeSinglePixels) {
    const Clip clip = makeClip(13, 7, "gray", 2);
    for (const int coder : {0, 1})
        expectBothDecode(writeChain(clip, {.coderType = coder, .columns = 13, .rows = 7}), clip);
}

TEST(Ffv1Syntax, TheExceptionsHoldAtEachDepth) {
    for (const char* layout : {"gbrp9le", "gbrp14le", "gbrap12le", "gbrp16le", "yuva444p16le"}) {
        SCOPED_TRACE(layout);
        const Clip clip = makeClip(24, 10, layout, 1, Content::Noise);
        expectBothDecode(writeChain(clip, {}), clip);
    }
}

// FFmpeg lacks these formats, and takes 16 bits as signed with Golomb-Rice too.
TEST(Ffv1Syntax, FormatsThatFfmpegLacksAreDecoded) {
    for (const char* layout : {"gbrp15le", "gbrap11le", "yuv422p13le", "ya16le", "yuv444p16le"}) {
        for (const int coder : {0, 1}) {
            SCOPED_TRACE(testing::Message() << layout << " " << coder);
            const Clip clip = makeClip(24, 10, layout, 1, Content::Noise);
            expectWeDecode(writeChain(clip, {.coderType = coder}), clip);
        }
    }
}

TEST(Ffv1Syntax, ReservedDataAndLaterMicroVersionsAreIgnored) {
    const Clip clip = makeClip(40, 30, "yuv420p", 2);
    expectBothDecode(writeChain(clip, {.microVersion = 77, .reserved = 9}), clip);
    for (const int version : {0, 1}) {
        for (const int coder : {0, 1}) {
            SCOPED_TRACE(testing::Message() << version << " " << coder);
            const StreamSyntax syntax{.version = version, .coderType = coder, .reserved = 9};
            expectBothDecode(writeChain(clip, syntax), clip);
        }
    }
}

TEST(Ffv1Syntax, ASliceWithAnErrorStatusIsNamedAndStillDecoded) {
    const Clip clip = makeClip(64, 48, "gray", 1);
    const StreamSyntax syntax{.columns = 4};
    Slices slices = rasterOf(syntax);
    slices[1].errorStatus = 1;
    slices[3].errorStatus = 2;
    const Frame frame = decodeFrames(writeChain(clip, syntax, slices), {.salvage = true}).at(0);
    EXPECT_THAT(damageOf(frame), ElementsAre(HasSubstr("1: it is marked"), HasSubstr("3: it is marked")));
    EXPECT_TRUE(sameBytes(pixelsOf(frame), clip.pictures[0]));
}

TEST(Ffv1Syntax, SlicesThatOverlapOrLeaveAGapAreDamage) {
    const Clip clip = makeClip(64, 48, "gray", 1);
    for (const int ec : {0, 1}) {
        for (const Slices& slices :
             {Slices{{0, 0, 2, 1}, {1, 0, 2, 1}}, Slices{{0, 0}, {2, 0}}, Slices{{0, 0, 3, 1}, {1, 0}}}) {
            EXPECT_THROW(decode(writeChain(clip, {.columns = 3, .ec = ec}, slices)), DamagedFrame);
        }
    }
}

ffv1::FrameHeader readHeaders(const Stream& stream, const Data& packet) {
    return ffv1::readFrameHeader(packet, ffv1::configurationOf(stream.info), stream.info.width,
                                 stream.info.height);
}

TEST(Ffv1Syntax, ALargeSetForChromaAloneCountsTowardsMemory) {
    const Clip clip = makeClip(16, 16, "yuv420p", 1);
    const StreamSyntax syntax{.sets = variedSets()};
    for (const int chroma : {2, 7}) {
        const Stream stream = writeChain(clip, syntax, {SliceSyntax{.sets{2, chroma}}});
        EXPECT_EQ(
            ffv1::startsWithLargeSet(toData(stream.packets[0].data), *ffv1::configurationOf(stream.info)),
            chroma == 7);
    }
}

TEST(Ffv1Syntax, LargeSlicesAreFoundAroundABrokenFooter) {
    const Clip clip = makeClip(2048, 1024, "gray16le", 1, Content::Noise);
    const Stream stream = writeChain(clip, {.columns = 2, .rows = 2});
    Data packet = toData(stream.packets[0].data);
    const ffv1::Slice second = readHeaders(stream, packet).slices.at(1);
    packet.at(second.bytes + second.size + 1) ^= 1;
    std::vector<uint32_t> found;
    for (const ffv1::Slice& slice : readHeaders(stream, packet).slices) found.push_back(slice.cell);
    EXPECT_THAT(found, ElementsAre(0, 2, 3));
}

TEST(Ffv1Syntax, ManyOverlappingSlicesAreRefusedQuickly) {
    const Clip clip = makeClip(256, 256, "gray", 1, Content::Flat);
    const StreamSyntax syntax{.coderType = 0, .columns = 256, .rows = 256, .ec = 0};
    const Stream corner = writeChain(clip, syntax, {SliceSyntax{255, 255}});
    Data packet = toData(corner.packets[0].data);
    Data whole = toData(writeChain(clip, syntax, {{255, 255}, {0, 0, 256, 256}}).packets[0].data);
    whole.erase(whole.begin(), whole.begin() + std::ssize(packet));
    for (int copy = 1; copy < 65536; ++copy) packet.insert(packet.end(), whole.begin(), whole.end());

    const auto start = std::chrono::steady_clock::now();
    EXPECT_THAT(readHeaders(corner, packet).damage, testing::Not(IsEmpty()));
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(2));
}

}  // namespace
}  // namespace vulcine::test
