#include "archive/folders.hpp"

#include <fmt/core.h>

namespace vulcine::test {
namespace {

// Found before any test changes the current folder.
const fs::path fixtures = fs::absolute("tests/archive/fixtures");

std::string littleEndian(uint64_t value, size_t size) {
    std::string bytes;
    for (size_t i = 0; i < size; ++i) bytes.push_back(static_cast<char>(value >> 8 * i));
    return bytes;
}

std::string chunk(const std::string& name, const std::string& body, bool sized = true) {
    return name + littleEndian(sized ? body.size() : UINT32_MAX, 4) + body +
           std::string(body.size() % 2, '\0');
}

}  // namespace

jobs::PendingDevice pendingDevice() {
    return std::async(std::launch::deferred, [] { return device(); });
}

bool thorough() {
    return std::getenv("VULCINE_TEST_THOROUGH") != nullptr;
}

void put(const fs::path& path, const Data& data) {
    writeFile(fs::absolute(path), data);
}

void put(const fs::path& path, const std::string& text) {
    put(path, Data(text.begin(), text.end()));
}

void putScans(const fs::path& folder, uint32_t count, DpxSpec spec) {
    for (uint32_t number = 1; number <= count; ++number, ++spec.seed) {
        put(folder / fmt::format("f_{:04}.dpx", number), DpxFile(spec).bytes);
    }
}

Data makeWav(const WavSpec& spec) {
    const uint32_t block = spec.channels * spec.bits / 8;
    const uint32_t tag = spec.isFloat ? 3 : 1;
    std::string format = littleEndian(spec.extensible ? 0xfffe : tag, 2) + littleEndian(spec.channels, 2) +
                         littleEndian(spec.rate, 4) + littleEndian(spec.rate * block, 4) +
                         littleEndian(block, 2) + littleEndian(spec.bits, 2);
    if (spec.extensible) {
        format += littleEndian(22, 2) + littleEndian(spec.bits, 2) + littleEndian(0, 4) +
                  littleEndian(tag, 4) + littleEndian(0x00100000, 4) + littleEndian(0x719b3800aa000080, 8);
    }
    std::mt19937 random(spec.samples);
    std::string samples(spec.samples * block, '\0');
    for (char& byte : samples) byte = static_cast<char>(random());

    std::string chunks = chunk("bext", std::string(602, 'b')) + chunk("fmt ", format) +
                         chunk("data", samples, !spec.rf64) + chunk("iXML", "<BWFXML/>");
    if (spec.rf64) {
        chunks.insert(0, chunk("ds64", littleEndian(chunks.size() + 40, 8) + littleEndian(samples.size(), 8) +
                                           littleEndian(spec.samples, 8) + littleEndian(0, 4)));
    }
    const std::string file = chunk(spec.rf64 ? "RF64" : "RIFF", "WAVE" + chunks, !spec.rf64);
    return {file.begin(), file.end()};
}

Tree treeOf(const fs::path& folder) {
    Tree tree;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, missing)) {
        tree[entry.path().lexically_relative(folder)] = entry.is_symlink()
                                                            ? "-> " + fs::read_symlink(entry).string()
                                                        : entry.is_directory() ? "folder"
                                                                               : md5(readFile(entry));
    }
    return tree;
}

std::string faultsOf(const jobs::Report& report) {
    std::string text;
    for (const media::Fault& fault : report.faults) text += fault.text() + '\n';
    return text;
}

jobs::ArchiveReport Archive::store(const fs::path& folder, const fs::path& archive, bool salvage) {
    jobs::StoreOptions options;
    options.archive = archive;
    options.overwrite = true;
    options.folder = folder;
    options.salvage = salvage;
    return jobs::store(options, pendingDevice(), {});
}

jobs::ArchiveReport Archive::restore(const fs::path& archive, const fs::path& folder) {
    fs::remove_all(folder);
    jobs::RestoreOptions options;
    options.archive = archive;
    options.folder = folder;
    return jobs::restore(options, pendingDevice(), {});
}

jobs::ArchiveReport Archive::verify(const fs::path& archive) {
    return jobs::verify({archive}, pendingDevice(), {});
}

testing::AssertionResult Archive::comesBack() {
    try {
        std::string faults = faultsOf(store("scan", "scan.mkv"));
        faults += faultsOf(restore("scan.mkv", "back"));
        if (!faults.empty()) return testing::AssertionFailure() << faults;
    } catch (const Error& error) {
        return testing::AssertionFailure() << error.what();
    }
    if (treeOf("back") == treeOf("scan")) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << testing::PrintToString(treeOf("back")) << " is not " << testing::PrintToString(treeOf("scan"));
}

fs::path fixture(const std::string& name) {
    return fixtures / name;
}

}  // namespace vulcine::test
