#include "jobs/probe.hpp"

#include <nlohmann/json.hpp>

#include "input_options.hpp"
#include "media/fallback.hpp"
#include "summary.hpp"

namespace vulcine::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Json describe(const media::Track& track) {
    Json json{{"kind", track.kind()}, {"codec", track.codec()}};
    if (track.isAudio()) {
        json["sample_rate"] = track.parameters->sample_rate;
        json["channels"] = track.parameters->ch_layout.nb_channels;
    }
    json["tags"] = track.tags;
    return json;
}

Json describe(const jobs::Probe& probe) {
    const media::Reel& reel = probe.reel;
    VideoInfo video = reel.video;
    if (!reel.fallback.empty()) video.codec = reel.fallback;
    Json json{
        {"name", reel.name},
        {"container", reel.container},
        {"frames", reel.frameCount ? Json(*reel.frameCount) : Json()},
        {"frames_from", !reel.frameCount ? Json() : Json(reel.countIsExact ? "count" : "duration")},
        {"first_number", reel.firstNumber ? Json(*reel.firstNumber) : Json()},
        {"decoded_by", reel.fallback.empty() ? "device" : media::libraryFor(reel.fallback)},
        {"video", toJson(video)},
        {"side_data", Json::array()},
        {"tracks", Json::array()},
        {"chapters", reel.chapters.size()},
        {"tags", reel.tags},
        {"notes", probe.notes},
    };
    for (const auto& [type, bytes] : reel.sideData) {
        json["side_data"].push_back(av_packet_side_data_name(static_cast<AVPacketSideDataType>(type)));
    }
    for (const media::Track& track : reel.tracks) json["tracks"].push_back(describe(track));
    return json;
}

bool saysNothing(const Json& value) {
    if (value.is_structured()) return std::all_of(value.begin(), value.end(), saysNothing);
    return value.is_null() || value == "unknown";
}

/// The same facts as in JSON, as an indented list.
void addRows(Rows& rows, const Json& parent, const std::string& indent) {
    size_t number = 0;
    for (const auto& item : parent.items()) {
        const Json& value = item.value();
        const std::string label = indent + (parent.is_array() ? std::to_string(++number) : item.key());
        if (saysNothing(value)) continue;
        if (value.is_structured()) {
            rows.push_back({label});
            addRows(rows, value, indent + "  ");
        } else {
            rows.push_back({label, value.is_string() ? value.get<std::string>() : value.dump()});
        }
    }
}

class Probe : public Command {
public:
    Probe() : Command("probe", "Describe an input") { input_.addBasic(options); }

    int run(const Globals& globals) override {
        const Json json = describe(jobs::probe(input_.input()));
        if (globals.json) {
            printJson(stdout, json);
        } else {
            Rows rows;
            addRows(rows, json, "");
            printTable(stdout, rows);
        }
        return 0;
    }

private:
    InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> makeProbe() {
    return std::make_unique<Probe>();
}

}  // namespace vulcine::cli
