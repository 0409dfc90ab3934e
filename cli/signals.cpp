#include "signals.hpp"

#include <semaphore.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "media/temporary_folder.hpp"

namespace vulcine::cli {
namespace {

sem_t interrupted;

}  // namespace

void handleSignals(std::function<void()> report) {
    sem_init(&interrupted, 0, 0);
    std::thread([report = std::move(report)] {
        while (sem_wait(&interrupted) != 0) {
        }
        media::TemporaryFolder::abandonAll();
        report();
        std::_Exit(1);
    }).detach();

    const auto onSignal = +[](int) { sem_post(&interrupted); };
    std::signal(SIGINT, onSignal);
    std::signal(SIGTERM, onSignal);
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, onSignal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
    // Unlike SIG_IGN, a handler is not passed on to the programs that we start.
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
}

}  // namespace vulcine::cli
