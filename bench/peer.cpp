#include "bench/peer.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <functional>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "media/file.hpp"

namespace vulcine::bench {
namespace {

/// Gives each line of a program's output to `onLine`, which returns false to stop it.
/// True unless it failed by itself.
bool watch(Words command, const std::function<bool(const std::string&)>& onLine) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw media::FileError("a pipe", errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    // Ours are blocked for the thread that handles them, and a child would inherit that.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(fdopen(ends[0], "r"), std::fclose);
    if (error != 0) throw media::FileError(command[0], error);

    bool stopped = false;
    std::array<char, 4096> line{};
    while (!stopped && std::fgets(line.data(), line.size(), output.get()) != nullptr)
        stopped = !onLine(line.data());
    if (stopped) kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    return stopped || status == 0;
}

}  // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string Peer::version() const {
    const std::string banner = run({"-version"});
    return banner.substr(0, banner.find(" Copyright"));
}

std::string Peer::run(const Words& arguments) const {
    std::string output;
    const bool succeeded =
        watch(Words{program_, "-nostdin", "-v", "error"} + arguments, [&](const std::string& line) {
            output += line;
            return true;
        });
    if (!succeeded) throw Error(fmt::format("{} failed: {}", program_, output));
    return output;
}

Words Peer::hashes(const Words& input, const std::string& layout, size_t count) const {
    std::istringstream lines(
        run(input + Words{"-map", "0:v:0", "-frames:v", std::to_string(count), "-fps_mode", "passthrough",
                          "-pix_fmt", layout, "-f", "framemd5", "-"}));
    Words hashes;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("0,")) hashes.push_back(line.substr(line.rfind(' ') + 1));
    }
    return hashes;
}

// Frames may come in bursts, so the time runs from one rise in their count to another.
std::optional<double> Peer::rate(const Words& job, double seconds) const {
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;
    // Enough to fill its threads, and to even out their bursts. A slow job gets less.
    constexpr int64_t warmUpFrames = 16;
    constexpr int64_t fewestFrames = 32;
    constexpr Seconds longestWarmUp(3);
    constexpr Seconds longestSilence(15);

    const auto launched = Clock::now();
    auto start = launched;
    auto lastRise = launched;
    int64_t first = 0;
    int64_t last = 0;
    std::optional<double> rate;
    const Words reporting{program_, "-nostdin", "-v", "fatal", "-progress", "-", "-stats_period", "0.05"};
    watch(reporting + job + Words{"-f", "null", "-"}, [&](const std::string& line) {
        const auto now = Clock::now();
        const int64_t frames = line.starts_with("frame=") ? std::stoll(line.substr(6)) : last;
        if (frames == std::exchange(last, frames)) return now - lastRise < longestSilence;
        lastRise = now;
        if (first == 0 || (first < warmUpFrames && start - launched < longestWarmUp)) {
            first = frames;
            start = now;
            return true;
        }
        const double elapsed = Seconds(now - start).count();
        rate = static_cast<double>(frames - first) / elapsed;
        return elapsed < (frames - first < fewestFrames ? std::max(3 * seconds, 1.0) : seconds);
    });
    return rate;
}

}  // namespace vulcine::bench
