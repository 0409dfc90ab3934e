#pragma once

// Makes scan folders, compares them, and runs the jobs within the test's own process.

#include "cli/program.hpp"
#include "dpx/files.hpp"
#include "jobs/archive.hpp"

namespace vulcine::test {

jobs::PendingDevice pendingDevice();

/// Whether VULCINE_TEST_THOROUGH asks for every case where a sample is usual.
bool thorough();

/// Creates the folders above it too.
void put(const fs::path& path, const Data& data);
void put(const fs::path& path, const std::string& text);

/// `folder/f_0001.dpx` and onwards, of noise, with all padding bits set.
void putScans(const fs::path& folder, uint32_t count, DpxSpec spec = {});

struct WavSpec {
    uint32_t bits = 24;
    uint32_t channels = 2;
    uint32_t rate = 48000;
    uint32_t samples = 5000;
    bool isFloat = false;
    bool rf64 = false;
    bool extensible = false;
};

/// A Broadcast Wave file of noise, with a chunk after its samples.
Data makeWav(const WavSpec& spec = {});

/// By path: each file's MD5, each link's target, and `folder`.
using Tree = std::map<std::string, std::string>;
Tree treeOf(const fs::path& folder);

/// The causes of the faults, each after its file, a line each.
std::string faultsOf(const jobs::Report& report);

class Archive : public Cli {
protected:
    static jobs::ArchiveReport store(const fs::path& folder, const fs::path& archive, bool salvage = false);
    /// Removes `folder` first.
    static jobs::ArchiveReport restore(const fs::path& archive, const fs::path& folder);
    static jobs::ArchiveReport verify(const fs::path& archive);

    /// Whether `scan` goes to `scan.mkv` and comes back the same, with no fault.
    static testing::AssertionResult comesBack();
};

/// A file of the tests' own.
fs::path fixture(const std::string& name);

}  // namespace vulcine::test
