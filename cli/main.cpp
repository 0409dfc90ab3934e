#include <malloc.h>
#include <unistd.h>

#include "command.hpp"
#include "signals.hpp"
#include "summary.hpp"

namespace vulcine::cli {
namespace {

/// libavformat allocates every packet afresh. By default glibc maps and unmaps blocks that large,
/// and faulting their pages in costs more than filling them.
void keepFreedMemory() {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

int run(int argc, char** argv) {
    std::vector<std::unique_ptr<Command>> commands;
    for (const auto make : {makeConvert, makeArchive, makeRestore, makeVerify, makeProbe, makeHash,
                            makeDevices, makeDemo, makeBench})
        commands.push_back(make());
    Globals globals;
    std::FILE* json = nullptr;
    try {
        Command* command = parseArguments(argc, argv, commands, globals);
        if (command == nullptr) return 0;
        if (globals.json) json = command->takesStandardOutput() ? stderr : stdout;
        handleSignals([json] {
            if (isatty(STDERR_FILENO) != 0) std::fputc('\n', stderr);
            printFailure(Error("interrupted; unfinished output is removed"), json);
            if (json != nullptr) std::fflush(json);
        });
        const int status = command->run(globals);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw Error("cannot write to standard output");
        return status;
    } catch (const std::exception& error) {
        printFailure(error, json);
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace
}  // namespace vulcine::cli

int main(int argc, char** argv) {
    vulcine::cli::keepFreedMemory();
    return vulcine::cli::run(argc, argv);
}
