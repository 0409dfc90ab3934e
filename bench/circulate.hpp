#pragma once

// Times a Decoder or an Encoder.

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

namespace vulcine::bench {

using Clock = std::chrono::steady_clock;

inline double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

template <class Output>
struct Timed {
    double framesPerSecond = 0;
    std::vector<Output> outputs;  ///< Those of the last round of inputs.
};

/// Sends the inputs round and round, then waits for the last output. Filling and draining count.
template <class Output, class Coder, class Input>
Timed<Output> circulate(Coder& coder, const std::vector<Input>& inputs, double seconds) {
    const auto start = Clock::now();
    size_t sent = 0;
    size_t received = 0;
    std::vector<Output> outputs;
    do {
        for (const Input& input : inputs) {
            coder.send(input);
            if (coder.receive()) ++received;
        }
        sent += inputs.size();
    } while (secondsSince(start) < seconds);
    const auto keepLastRound = [&](std::optional<Output> output) {
        if (output && received++ >= sent) outputs.push_back(*output);
        return output.has_value();
    };
    for (const Input& input : inputs) {
        coder.send(input);
        keepLastRound(coder.receive());
    }
    coder.flush();
    while (keepLastRound(coder.receive())) continue;
    return {static_cast<double>(received) / secondsSince(start), outputs};
}

template <class Output, class Coder, class Input>
Timed<Output> steadyState(Coder& coder, const std::vector<Input>& inputs, double seconds) {
    circulate<Output>(coder, inputs, seconds / 3);
    return circulate<Output>(coder, inputs, seconds);
}

/// The rate is that of the median wait for one output, with nothing else in flight.
template <class Output, class Coder, class Input>
Timed<Output> oneAtATime(Coder& coder, const Input& input, double seconds) {
    std::vector<double> waits;
    std::optional<Output> output;
    for (const auto begun = Clock::now(); waits.size() < 3 || secondsSince(begun) < seconds;) {
        const auto start = Clock::now();
        coder.send(input);
        coder.flush();
        output = coder.receive();
        waits.push_back(secondsSince(start));
    }
    std::ranges::sort(waits);
    return {1 / waits[waits.size() / 2], {output.value()}};
}

}  // namespace vulcine::bench
