#pragma once

#include <map>
#include <string>
#include <vector>

#include "command.hpp"

namespace vulcine::cli {

/// Adds one option for each setting of an encoder, which codecs may share.
void addCodecSettings(std::vector<Option>& options, std::map<std::string, std::string>& settings);

}  // namespace vulcine::cli
