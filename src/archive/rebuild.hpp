#pragma once

// Rebuilds the entries of an archive and checks them, whether or not they are written.

#include "archive/catalog.hpp"
#include "archive/destination.hpp"
#include "media/source.hpp"
#include "vulcine/frame.hpp"

namespace vulcine::archive {

/// What became of an entry.
struct Outcome {
    Entry entry;  ///< With the size and hash that were found, where the archive has none.
    bool hashRecorded = false;
    std::vector<media::Fault> faults;
};

struct RebuildContext {
    const Device& device;
    const media::File& archive;
    media::Journal& journal;
    Destination* destination = nullptr;  ///< Null to write nothing.
    bool keepsDamaged = false;
    /// Unless it is whole, only these frames of each sequence are rebuilt.
    media::FrameRange range;
    /// Unset for an archive whose frames have just been verified. They are then only listed.
    bool decodesFrames = true;
    /// Called in the order of the entries.
    std::function<void(const Outcome&)> onOutcome;

    bool wants(const Entry& entry) const;

    /// Hashes what `produce` gives, writes it and judges it. `damage` is what is already known to be wrong.
    /// A DataError from `produce` is damage too. Thread-safe.
    Outcome deliver(Entry entry, std::vector<Damage> damage,
                    const std::function<void(const Sink&)>& produce) const;
};

/// Returns the description of each video track that was decoded.
std::vector<VideoInfo> rebuild(Catalog& catalog, const RebuildContext& context);

}  // namespace vulcine::archive
