#pragma once

// The samples of a WAV, BWF or RF64 file.

#include "archive/bytes.hpp"

namespace vulcine::archive {

struct Wav {
    bool isFloat = false;
    uint32_t channels = 0;
    uint32_t sampleRate = 0;
    uint32_t sampleBytes = 0;
    uint32_t validBits = 0;
    Extent samples;  ///< As the header declares them, so they may run past the file's end.

    uint32_t blockBytes() const { return channels * sampleBytes; }
};

/// Reads the chunks up to `data`, of a file of `size` bytes. Throws DataError, or UnsupportedData for
/// samples that are not PCM.
Wav readWav(uint64_t size, const std::function<Data(Extent)>& read);

}  // namespace vulcine::archive
