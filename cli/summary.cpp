#include "summary.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "media/fallback.hpp"
namespace vulcine::cli {
namespace {

template <class Enum>
const char* nameOf(Enum value, std::initializer_list<const char*> names) {
    return names.begin()[static_cast<size_t>(value)];
}

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json toJson(Rational ratio) {
    return ratio.known() ? Json(fmt::format("{}/{}", ratio.num, ratio.den)) : Json();
}

Json toJson(const Color& color) {
    const auto named = [](const char* name, int code) {
        return name != nullptr ? name : std::to_string(code);
    };
    return {
        {"primaries",
         named(av_color_primaries_name(static_cast<AVColorPrimaries>(color.primaries)), color.primaries)},
        {"transfer", named(av_color_transfer_name(static_cast<AVColorTransferCharacteristic>(color.transfer)),
                           color.transfer)},
        {"matrix", named(av_color_space_name(static_cast<AVColorSpace>(color.matrix)), color.matrix)},
        {"range", nameOf(color.range, {"unknown", "limited", "full"})},
        {"siting",
         nameOf(color.siting, {"unknown", "left", "center", "topleft", "top", "bottomleft", "bottom"})},
    };
}

Json toJson(const std::vector<media::Fault>& faults) {
    Json list = Json::array();
    for (const media::Fault& fault : faults) {
        list.push_back({{"file", fault.file},
                        {"frame", orNull(fault.frame)},
                        {"slice", orNull(fault.slice)},
                        {"cause", fault.cause}});
    }
    return list;
}

Json toJson(const std::vector<StageTiming>& timings) {
    Json list = Json::array();
    for (const StageTiming& timing : timings) {
        list.push_back({{"stage", timing.stage}, {"seconds", timing.seconds}, {"runs", timing.runs}});
    }
    return list;
}

std::string textOf(const jobs::Report::Side& side, const char* verb) {
    return fmt::format(
        "{}: {} {}x{} {}, {} {}", side.name, side.video.codec, side.video.width, side.video.height,
        side.video.layout, verb,
        side.fallback ? std::string("by ") + media::libraryFor(side.video.codec) : "on the device");
}

void printSummary(const jobs::Report& report) {
    std::vector<std::vector<std::string>> rows{{"device", report.device.name},
                                               {"input", textOf(report.input, "decoded")}};
    if (report.output) rows.push_back({"output", outputText(*report.output)});
    rows.push_back({"frames", fmt::format("{} in {:.2f} s, {:.1f} fps", report.frames, report.seconds,
                                          static_cast<double>(report.frames) / report.seconds)});
    for (const std::string& note : report.notes) rows.push_back({"note", note});
    printTable(stderr, rows);
}

void printFaults(const std::vector<media::Fault>& faults, size_t most) {
    for (size_t i = 0; i < std::min(faults.size(), most); ++i)
        printLine(stderr, "vulcine: " + faults[i].text());
    if (faults.size() > most) printLine(stderr, fmt::format("vulcine: and {} more", faults.size() - most));
}

}  // namespace

Json toJson(const DeviceInfo& device) {
    return {
        {"index", device.index},
        {"name", device.name},
        {"driver", device.driver},
        {"kind", nameOf(device.kind, {"discrete", "integrated", "virtual", "cpu"})},
        {"memory", device.memory},
        {"subgroup_size", device.subgroupSize},
        {"problem", device.problem.empty() ? Json() : Json(device.problem)},
    };
}

Json toJson(const VideoInfo& video) {
    return {
        {"codec", video.codec},
        {"width", video.width},
        {"height", video.height},
        {"pix_fmt", video.layout},
        {"depth", video.format.depth},
        {"frame_rate", toJson(video.frameRate)},
        {"sample_aspect", toJson(video.sampleAspect)},
        {"field_order", nameOf(video.fieldOrder, {"unknown", "progressive", "top first", "bottom first"})},
        {"timecode", video.timecode ? Json(video.timecode->text()) : Json()},
        {"color", toJson(video.color)},
        {"details", video.details},
        {"tags", video.tags},
    };
}

Json toJson(const jobs::Report::Side& side) {
    return {{"name", side.name},
            {"coded_by", side.fallback ? media::libraryFor(side.video.codec) : "device"},
            {"bytes", side.bytes},
            {"video", toJson(side.video)}};
}

std::string outputText(const jobs::Report::Side& output) {
    return textOf(output, "encoded") + ", " + byteText(output.bytes);
}

Json toJson(const jobs::Report& report, bool timings) {
    Json json{
        {"ok", report.faults.empty()}, {"device", toJson(report.device)}, {"input", toJson(report.input)}};
    if (report.output) json["output"] = toJson(*report.output);
    json["frames"] = report.frames;
    json["seconds"] = report.seconds;
    json["fps"] = static_cast<double>(report.frames) / report.seconds;
    json["peak_device_memory"] = report.peakMemory;
    json["notes"] = report.notes;
    json["damage"] = toJson(report.faults);
    if (timings)
        json["timings"] = {{"device", toJson(report.deviceTimings)}, {"host", toJson(report.hostTimings)}};
    return json;
}

void printTimings(const jobs::Report& report) {
    std::vector<std::vector<std::string>> rows{{"where", "stage", " seconds", "    runs", "ms a frame"}};
    for (const auto& [where, timings] :
         {std::pair{"device", &report.deviceTimings}, {"host", &report.hostTimings}}) {
        for (const StageTiming& timing : *timings) {
            rows.push_back(
                {where, timing.stage, fmt::format("{:8.3f}", timing.seconds),
                 fmt::format("{:8}", timing.runs),
                 fmt::format("{:10.3f}", 1000 * timing.seconds / static_cast<double>(report.frames))});
        }
    }
    printTable(stderr, rows);
    printLine(stderr, "Stages overlap. Device memory peaked at " + byteText(report.peakMemory) + ".");
}

int conclude(const jobs::Report& report, const Globals& globals, bool timings) {
    if (globals.json) return report.faults.empty() ? 0 : 1;
    if (!globals.quiet) printSummary(report);
    if (timings) printTimings(report);
    if (report.faults.empty()) return 0;
    printFaults(report.faults, report.faults.size());
    printLine(stderr, "vulcine: the input is damaged; the rest was salvaged");
    return 1;
}

void printFailure(const std::exception& error, std::FILE* json) {
    constexpr size_t mostFaults = 10;
    const auto* damage = dynamic_cast<const media::FaultError*>(&error);
    const std::vector<media::Fault> faults = damage != nullptr ? damage->faults : std::vector<media::Fault>{};
    if (json != nullptr)
        printJson(json, {{"ok", false}, {"error", error.what()}, {"damage", toJson(faults)}});
    if (json == stderr) return;
    if (faults.empty()) printLine(stderr, std::string("vulcine: ") + error.what());
    printFaults(faults, mostFaults);
}

}  // namespace vulcine::cli
