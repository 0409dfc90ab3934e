// Damage is reported or harmless, and costs only the files that it touches.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "archive/folders.hpp"
#include "archive/record.hpp"

namespace {

/// In any file.
vulcine::archive::Extent badSector;

}  // namespace

/// Takes the place of the C library's.
extern "C" ssize_t pread(int descriptor, void* bytes, size_t size, off_t offset) {
    if (static_cast<uint64_t>(offset) < badSector.end() && offset + size > badSector.offset) {
        errno = EIO;
        return -1;
    }
    return syscall(SYS_pread64, descriptor, bytes, size, offset);
}

namespace vulcine::test {
namespace {

class DamagedArchive : public Archive {
protected:
    DamagedArchive() {
        putScans("scan", 4, {.width = 6, .height = 4, .headerSize = 1664});
        put("scan/flac.wav", makeWav({.bits = 16, .channels = 1, .samples = 40}));
        put("scan/pcm.wav", makeWav({.bits = 8, .channels = 1, .samples = 40}));
        put("scan/notes.txt", "reel 1 of 2");
        fs::create_directory("scan/empty");
        store("scan", "whole.mkv");
        whole = readFile("whole.mkv");
        original = treeOf("scan");

        const media::File file("whole.mkv", O_RDONLY, "whole.mkv");
        media::Journal journal;
        const auto catalog = archive::openCatalog(file, journal, false);
        for (uint64_t number = 0; number < 4; ++number)
            packets.push_back(catalog->entry(number).value_or(archive::Entry{}).packets.at(0));
    }

    void flip(size_t byte, unsigned bit = 0) const {
        Data damaged = whole;
        damaged.at(byte) ^= 1U << bit;
        put("damaged.mkv", damaged);
    }

    /// Fails the test if a file is wrong. Returns how many are missing.
    size_t missingFrom(const fs::path& folder) const {
        const Tree restored = treeOf(folder);
        EXPECT_THAT(restored, testing::IsSubsetOf(original));
        return original.size() - restored.size();
    }

    Data whole;
    Tree original;
    std::vector<archive::Extent> packets;
};

TEST_F(DamagedArchive, AFlippedBitIsReportedAndCostsAtMostOneFile) {
    const size_t step = thorough() ? 1 : 23;
    for (size_t byte = 0; byte < whole.size(); byte += step) {
        SCOPED_TRACE(byte);
        flip(byte, byte % 8);
        const jobs::ArchiveReport report = restore("damaged.mkv", "back");
        const size_t missing = missingFrom("back");
        EXPECT_LE(missing, 1);
        if (report.faults.empty()) {
            // Only a bit that zlib ignores or repeats can change nothing.
            EXPECT_EQ(missing, 0);
            EXPECT_GT(byte, packets.back().end());
        }
    }
}

TEST_F(DamagedArchive, VerifyNamesEachDamagedFrame) {
    Data damaged = whole;
    for (const size_t frame : {0, 2}) damaged[packets[frame].offset + 20] ^= 4;
    put("damaged.mkv", damaged);
    const Outcome outcome = vulcine("verify damaged.mkv");
    EXPECT_TRUE(
        ended(outcome, 1, {"f_0001.dpx: frame 0: slice 0: CRC", "f_0003.dpx: frame 2: slice 0: CRC"}));
    EXPECT_THAT(outcome.err, Not(HasSubstr("f_0002")));
    EXPECT_THAT(listing(), ElementsAre("damaged.mkv", "scan", "whole.mkv"));
    EXPECT_EQ(jsonAt(vulcine("verify damaged.mkv --json").out, "/files/2/ok"), "false");
}

TEST_F(DamagedArchive, SalvageKeepsWhatIsLeftUnderAnotherName) {
    flip(packets[1].offset + 20);
    EXPECT_TRUE(ended(vulcine("restore damaged.mkv back --salvage"), 1, {"f_0002.dpx: frame 1"}));
    EXPECT_FALSE(fs::exists("back/f_0002.dpx"));
    EXPECT_EQ(fs::file_size("back/f_0002.dpx.damaged"), fs::file_size("scan/f_0002.dpx"));
}

TEST_F(Archive, SalvageKeepsTheSoundAroundADamagedPacket) {
    constexpr size_t packetBytes = 4096 * 6;
    const Data wav = makeWav({.samples = 10000});
    putScans("scan", 1);
    put("scan/a.wav", wav);
    store("scan", "a.mkv");
    const media::File file("a.mkv", O_RDONLY, "a.mkv");
    media::Journal journal;
    const auto packets =
        archive::openCatalog(file, journal, false)->entry(1).value_or(archive::Entry{}).packets;
    ASSERT_EQ(packets.size(), 3);
    const size_t start = archive::textOf(wav).find("data") + 8;
    for (size_t i = 0; i < packets.size(); ++i) {
        Data damaged = readFile("a.mkv");
        damaged[packets[i].offset + 100] ^= 1;
        put("damaged.mkv", damaged);
        EXPECT_TRUE(
            ended(vulcine("restore damaged.mkv back --salvage -y"), 1, {"a.wav: its FLAC is damaged"}));
        Data expected = wav;
        std::fill_n(expected.begin() + start + i * packetBytes,
                    std::min(packetBytes, 60000 - i * packetBytes), 0);
        EXPECT_TRUE(sameBytes(readFile("back/a.wav.damaged"), expected)) << i;
    }
}

TEST_F(Archive, SalvageFindsANameForEachDamagedFile) {
    const std::string longest(255, 'n');
    putScans("scan", 1);
    put("scan/a", "will be hit");
    put("scan/a.damaged", "stays whole");
    put("scan/" + longest, "will be hit");
    store("scan", "a.mkv");
    Data damaged = readFile("a.mkv");
    for (int file = 0; file < 2; ++file) damaged.at(archive::textOf(damaged).find("will be hit")) = 'W';
    put("a.mkv", damaged);
    EXPECT_TRUE(ended(vulcine("restore a.mkv back --salvage"), 1, {"undamaged files are restored"}));
    EXPECT_THAT(listing("back"),
                ElementsAre("a.damaged", "a.damaged2", "f_0001.dpx", longest.substr(8) + ".damaged"));
    EXPECT_EQ(readFile("back/a.damaged"), readFile("scan/a.damaged"));
}

TEST_F(DamagedArchive, ACutCostsOnlyWhatFollowsIt) {
    for (size_t size = packets[1].offset; size < whole.size(); size += 61) {
        SCOPED_TRACE(size);
        put("cut.mkv", Data(whole.begin(), whole.begin() + size));
        EXPECT_THAT(faultsOf(verify("cut.mkv")), HasSubstr("cut short"));
        EXPECT_THAT(faultsOf(restore("cut.mkv", "back")), HasSubstr("cut short"));
        missingFrom("back");
        EXPECT_TRUE(fs::exists("back/f_0001.dpx"));
        EXPECT_TRUE(fs::exists("back/f_0003.dpx") || size < packets[3].offset);
    }
}

TEST_F(DamagedArchive, BothEndsMayBeWipedOut) {
    Data damaged = whole;
    std::fill_n(damaged.begin(), packets[0].offset, 0);
    std::fill_n(damaged.rbegin(), 70, 0);
    put("damaged.mkv", damaged);
    EXPECT_THAT(faultsOf(restore("damaged.mkv", "back")), HasSubstr("the start of the archive is damaged"));
    EXPECT_TRUE(fs::exists("back/f_0001.dpx"));
    EXPECT_LE(missingFrom("back"), 3);
    EXPECT_TRUE(ended(vulcine("verify damaged.mkv"), 1));
}

TEST_F(DamagedArchive, WithoutItsMarkersItIsNotTakenForRawcookeds) {
    const std::string_view text = archive::textOf(whole);
    Data damaged(whole.begin(), whole.begin() + text.rfind("f_0002.dpx"));
    damaged.at(text.find(" rv")) ^= 1;
    put("damaged.mkv", damaged);
    EXPECT_THAT(faultsOf(restore("damaged.mkv", "back")), HasSubstr("cut short"));
    EXPECT_EQ(missingFrom("back"), 1);
}

TEST_F(DamagedArchive, ABadSectorCostsNoMoreThanOneOfZeros) {
    for (size_t offset = 0; offset < whole.size(); offset += 512) {
        SCOPED_TRACE(offset);
        Data wiped = whole;
        std::fill_n(wiped.begin() + offset, std::min<size_t>(512, whole.size() - offset), 0);
        put("wiped.mkv", wiped);
        restore("wiped.mkv", "expected");

        badSector = {offset, 512};
        EXPECT_NO_THROW(EXPECT_THAT(faultsOf(restore("whole.mkv", "back")), HasSubstr("cannot be read")));
        badSector = {};
        EXPECT_EQ(treeOf("back"), treeOf("expected"));
    }
}

TEST_F(DamagedArchive, DroppedOrAddedBytesDoNotCostWhatFollows) {
    for (size_t byte = 0; byte < whole.size(); byte += thorough() ? 1 : 97) {
        for (const bool added : {false, true}) {
            SCOPED_TRACE(byte);
            Data damaged = whole;
            if (added) damaged.insert(damaged.begin() + byte, 300, 0x55);
            if (!added) damaged.erase(damaged.begin() + byte);
            put("damaged.mkv", damaged);
            EXPECT_NE(faultsOf(restore("damaged.mkv", "back")), "");
            EXPECT_LE(missingFrom("back"), 1) << (added ? "added" : "dropped");
        }
    }
}

TEST_F(DamagedArchive, BytesAfterItsEndAreReported) {
    Data longer = whole;
    longer.push_back(0);
    put("longer.mkv", longer);
    EXPECT_THAT(faultsOf(restore("longer.mkv", "back")), HasSubstr("its end is damaged"));
    EXPECT_EQ(missingFrom("back"), 0);
}

TEST_F(Archive, RefusesALaterFormat) {
    using namespace archive;
    const auto fields =
        ebml::Writer().number(record::FormatVersion, record::formatVersion + 1).number(record::EntryCount, 1);
    put("later.mkv", record::seal(record::Marker, fields, 1));
    EXPECT_TRUE(ended(vulcine("restore later.mkv back"), 1, {"later.mkv: it is of archive format 2"}));
}

TEST_F(Archive, VerifiesAnyFfv1FileByItsCrcs) {
    makeClip(5, "-c:v ffv1 -level 3 -g 1 -slicecrc 1 -write_crc32 0 plain.mkv");
    EXPECT_TRUE(ended(vulcine("verify plain.mkv"), 0, {"slice CRCs", "no reversibility data"}));
    EXPECT_TRUE(ended(vulcine("restore plain.mkv back"), 1, {"holds no reversibility data"}));
    Data damaged = readFile("plain.mkv");
    damaged[damaged.size() / 2] ^= 1;
    put("damaged.mkv", damaged);
    EXPECT_TRUE(ended(vulcine("verify damaged.mkv"), 1, {"damaged.mkv: frame 2: slice"}));

    makeClip(2, "-c:v ffv1 -level 1 unchecked.mkv");
    EXPECT_TRUE(ended(vulcine("verify unchecked.mkv"), 1, {"cannot be verified"}));
    makeClip(2, "-c:v mpeg4 other.mkv");
    EXPECT_TRUE(ended(vulcine("verify other.mkv"), 1, {"neither an archive nor FFV1"}));
}

}  // namespace
}  // namespace vulcine::test
