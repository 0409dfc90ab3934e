#include "codec_settings.hpp"

#include "vulcine/codecs.hpp"

namespace vulcine::cli {

void addCodecSettings(std::vector<Option>& options, std::map<std::string, std::string>& settings) {
    std::map<std::string, std::string> helps;
    for (const CodecInfo& codec : listCodecs()) {
        for (const CodecInfo::Setting& setting : codec.settings) {
            std::string& text = helps[setting.name];
            text += (text.empty() ? "" : "\n") + codec.name + ": " + setting.help;
        }
    }
    for (const auto& entry : helps) {
        options.push_back(
            {"--" + entry.first, "VALUE", entry.second,
             [&settings, key = entry.first](const std::string& text) { settings[key] = text; }});
    }
}

}  // namespace vulcine::cli
