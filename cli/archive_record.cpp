#include "archive_record.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "summary.hpp"

namespace vulcine::cli {
namespace {

std::string now() {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

struct CheckName {
    const char* key;
    const char* text;
};

CheckName nameOf(jobs::ArchiveReport::Check check) {
    constexpr std::array<CheckName, 5> names{{
        {"none", "the frames were not decoded again"},
        {"decoding", "by decoding alone"},
        {"slice CRCs", "each frame by its slice CRCs"},
        {"md5", "each file by its MD5"},
        {"source bytes", "each frame decoded and compared with its source, each other file by its MD5"},
    }};
    return names.at(static_cast<size_t>(check));
}

}  // namespace

ArchiveRecord::ArchiveRecord(std::string command, jobs::ArchiveOptions& options, std::string folder,
                             const Globals& globals)
    : command_(std::move(command)),
      archive_(options.archive),
      folder_(std::move(folder)),
      globals_(globals),
      started_(now()) {
    if (!globals.json) return;
    entries_ = {std::tmpfile(), std::fclose};
    if (!entries_) throw media::FileError("a temporary file for the report", errno);
    options.onEntry = [this](const archive::Outcome& outcome) { add(outcome); };
}

void ArchiveRecord::add(const archive::Outcome& outcome) {
    constexpr std::array kinds{"frame", "sound", "verbatim", "folder", "link"};
    const archive::Entry& entry = outcome.entry;
    Json json = Json::object();
    json["name"] = entry.name;
    // JSON cannot hold bytes that are not UTF-8.
    if (printable(entry.name) != entry.name) json["name_hex"] = archive::hexOf(archive::viewOf(entry.name));
    json["kind"] = kinds.at(static_cast<size_t>(entry.kind));
    if (entry.track != 0) json["track"] = entry.track;
    if (entry.frame) json["frame"] = *entry.frame;
    if (entry.size) json["bytes"] = *entry.size;
    if (entry.md5) json["md5"] = archive::hexOf(*entry.md5);
    if (entry.kind == archive::Kind::Link) json["target"] = entry.target;
    json["ok"] = outcome.faults.empty();
    fmt::print(entries_.get(), "{}\n    {}", std::exchange(first_, false) ? "" : ",", jsonText(json, false));
    if (std::fflush(entries_.get()) != 0) throw media::FileError("a temporary file for the report", errno);
}

int ArchiveRecord::conclude(const jobs::ArchiveReport& report, bool timings, const std::string& verdict) {
    if (globals_.json) {
        printRecord(report, timings);
    } else {
        if (!globals_.quiet) printSummary(report);
        if (timings) printTimings(report);
        for (const media::Fault& fault : report.faults) printLine(stderr, "vulcine: " + fault.text());
        if (!report.faults.empty()) printLine(stderr, "vulcine: " + verdict);
    }
    return report.faults.empty() ? 0 : 1;
}

void ArchiveRecord::printSummary(const jobs::ArchiveReport& report) const {
    std::vector<std::vector<std::string>> rows{{"device", report.device.name}};
    rows.push_back(
        {report.isArchive ? "archive" : "file",
         fmt::format("{}, {}, {}", archive_, byteText(report.archiveBytes),
                     report.isArchive ? "written by " + report.program : "no reversibility data")});
    for (const VideoInfo& video : report.videos) {
        rows.push_back({"video", fmt::format("FFV1 version {}, {}x{} {}", video.details.at("version"),
                                             video.width, video.height, video.layout)});
    }
    if (report.proxy) rows.push_back({"proxy", outputText(*report.proxy)});
    if (report.isArchive)
        rows.push_back({"files", fmt::format("{}, {}", report.files, byteText(report.fileBytes))});
    rows.push_back({"frames", fmt::format("{} in {:.2f} s, {:.1f} fps", report.frames, report.seconds,
                                          static_cast<double>(report.frames) / report.seconds)});
    rows.push_back({"checked", nameOf(report.check).text});
    for (const std::string& note : report.notes) rows.push_back({"note", note});
    printTable(stderr, rows);
}

void ArchiveRecord::printRecord(const jobs::ArchiveReport& report, bool timings) const {
    Json json = toJson(report, timings);
    json.erase("input");
    json["command"] = command_;
    json["program"] = "Vulcine " VULCINE_VERSION;
    json["started"] = started_;
    json["finished"] = now();
    json["checked_by"] = nameOf(report.check).key;
    if (!folder_.empty()) json["folder"] = folder_;
    Json& file = json["archive"];
    file["name"] = archive_;
    file["bytes"] = report.archiveBytes;
    file["reversible"] = report.isArchive;
    if (report.isArchive) file["written_by"] = report.program;
    if (report.formatVersion) file["format_version"] = *report.formatVersion;
    if (!report.folderName.empty()) file["folder_name"] = report.folderName;
    Json& videos = file["video"] = Json::array();
    for (const VideoInfo& video : report.videos) videos.push_back(toJson(video));
    if (report.proxy) json["proxy"] = toJson(*report.proxy);
    json["file_count"] = report.files;
    json["file_bytes"] = report.fileBytes;

    // The list takes the place of the object's closing line.
    const std::string text = jsonText(json, true);
    fmt::print("{},\n  \"files\": [", text.substr(0, text.rfind('\n')));
    std::rewind(entries_.get());
    std::array<char, 1 << 16> piece{};
    while (const size_t size = std::fread(piece.data(), 1, piece.size(), entries_.get())) {
        std::fwrite(piece.data(), 1, size, stdout);
    }
    fmt::print("\n  ]\n}}\n");
}

}  // namespace vulcine::cli
