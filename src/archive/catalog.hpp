#pragma once

#include <map>
#include <set>

#include "archive/entry.hpp"
#include "archive/matroska.hpp"
#include "media/journal.hpp"

namespace vulcine::archive {

/// The entries of an archive, read as they are asked for, from one thread.
/// Damage that belongs to no entry goes to the journal, which should salvage.
class Catalog {
public:
    virtual ~Catalog() = default;

    virtual uint64_t size() const = 0;
    /// The frames of a track come together and in order. No value for an entry that is lost, or whose
    /// name would lead out of the folder.
    std::optional<Entry> entry(uint64_t number);

    /// Checks the bytes that no entry needs.
    virtual void checkContainer() = 0;

    std::map<uint32_t, matroska::Track> tracks;
    std::string program;  ///< What wrote it, and the version.
    std::string folder;   ///< The name of the folder that was archived, once an entry has been read.
    std::optional<uint64_t> formatVersion;  ///< No value for RAWcooked's archives.

protected:
    Catalog(const media::File& file, media::Journal& journal)
        : reader(file, [this] { report("some of it cannot be read from its medium"); }), journal_(journal) {}

    /// With the name as it was stored. Throws DataError.
    virtual std::optional<Entry> storedEntry(uint64_t number) = 0;
    /// Each cause is reported once.
    void report(const std::string& cause);

    ebml::Reader reader;
    bool namesHaveFolder = true;

private:
    media::Journal& journal_;
    std::set<std::string> reported_;
};

/// Null if the file holds no reversibility data. Throws DataError for data that cannot be used.
/// With `search`, the whole of a file that shows no sign of being an archive is searched for records.
std::unique_ptr<Catalog> openCatalog(const media::File& file, media::Journal& journal, bool search);

std::unique_ptr<Catalog> openSealedCatalog(const media::File& file, media::Journal& journal, bool search);
std::unique_ptr<Catalog> openRawcookedCatalog(const media::File& file, media::Journal& journal);

/// The parts of a path. None if it is absolute, holds `..` or could name no file.
std::vector<std::string> safeParts(std::string_view name);

}  // namespace vulcine::archive
