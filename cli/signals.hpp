#pragma once

#include <functional>

namespace vulcine::cli {

/// On SIGINT, SIGTERM or SIGHUP: removes unfinished output, calls `report` and exits with 1, without
/// waiting for the device. A closed pipe and a limit on file size become ordinary write errors.
void handleSignals(std::function<void()> report);

}  // namespace vulcine::cli
