#pragma once

// What a subcommand is. To add one, write its file, declare its maker here and list it in main.cpp.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "vulcine/device.hpp"

namespace vulcine::cli {

struct Option {
    /// Takes the option's text. Throws UsageError if it will not do.
    using Setter = std::function<void(const std::string&)>;

    std::string name;   ///< `--name`, or a bare word for a positional argument.
    std::string value;  ///< What the help calls its value.
    std::string help;
    std::variant<bool*, Setter> target;  ///< A flag, or an option with a value.
    bool required = false;
};

/// A Setter that keeps the text as it is.
template <class Text>
Option::Setter store(Text& text) {
    return [&text](const std::string& given) { text = given; };
}

/// The options that every command takes.
struct Globals {
    DeviceOptions device;
    bool json = false;
    bool quiet = false;
    bool overwrite = false;
};

class Command {
public:
    Command(std::string name, std::string help) : name(std::move(name)), help(std::move(help)) {}
    Command(const Command&) = delete;
    virtual ~Command() = default;

    /// Returns the exit code. A UsageError gives 2 and any other exception 1.
    virtual int run(const Globals& globals) = 0;
    /// Whether video goes to standard output, which then takes nothing else.
    virtual bool takesStandardOutput() const { return false; }

    const std::string name;
    const std::string help;
    std::vector<Option> options;
};

std::unique_ptr<Command> makeConvert();
std::unique_ptr<Command> makeArchive();
std::unique_ptr<Command> makeRestore();
std::unique_ptr<Command> makeVerify();
std::unique_ptr<Command> makeProbe();
std::unique_ptr<Command> makeHash();
std::unique_ptr<Command> makeDevices();
std::unique_ptr<Command> makeDemo();
std::unique_ptr<Command> makeBench();

/// Sets the options and returns the chosen command, or null once help or the version has been printed.
/// Throws UsageError.
Command* parseArguments(int argc, char** argv, const std::vector<std::unique_ptr<Command>>& commands,
                        Globals& globals);

}  // namespace vulcine::cli
