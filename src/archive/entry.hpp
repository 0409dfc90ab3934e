#pragma once

#include <optional>

#include "archive/piece.hpp"
#include "picture/packing.hpp"

namespace vulcine::archive {

enum class Kind {
    Frame,   ///< A picture file whose samples are an FFV1 packet.
    Sound,   ///< A sound file whose samples are a track.
    File,    ///< Kept verbatim.
    Folder,  ///< One that holds nothing. Others follow from the names.
    Link,
};

/// What an archive knows of one thing in the folder.
struct Entry {
    Kind kind = Kind::File;
    std::string name;  ///< Its path within the folder, as bytes in no particular encoding.
    std::optional<uint64_t> size;
    std::optional<Md5> md5;
    std::string target;  ///< Of a link.

    uint32_t track = 0;
    /// Its place in its sequence, counting gaps. An odd frame that is kept verbatim has one too.
    std::optional<int64_t> frame;
    std::vector<Extent> packets;
    /// How the samples lie between `before` and `after`. RAWcooked leaves that to the file's header.
    std::optional<Packing> layout;

    // Set when an entry is read. See `Parts`.
    Piece before;
    Piece after;
    Piece inner;
};

/// The bytes of a file that are not in a track, each run coded as a piece.
struct Parts {
    Data before;
    Data after;
    /// For a frame, the exclusive or of its picture's bytes with those that its samples give: the padding
    /// bits. Empty if they are all 0.
    Data inner;

    uint64_t size() const { return before.size() + after.size() + inner.size(); }
};

}  // namespace vulcine::archive
