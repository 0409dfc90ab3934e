#include <CLI/CLI.hpp>

#include "command.hpp"
#include "values.hpp"
#include "vulcine/error.hpp"

namespace vulcine::cli {
namespace {

void add(CLI::App& app, const Option& option, const std::string& group) {
    if (const auto* flag = std::get_if<bool*>(&option.target)) {
        app.add_flag(option.name, **flag, option.help)->group(group);
        return;
    }
    const auto set = [option](const std::string& text) {
        try {
            std::get<Option::Setter>(option.target)(text);
        } catch (const UsageError& error) {
            throw UsageError(option.name + ": " + error.what());
        }
    };
    app.add_option_function<std::string>(option.name, set, option.help)
        ->type_name(option.value)
        ->required(option.required)
        ->group(group);
}

std::vector<Option> globalOptions(Globals& globals) {
    return {
        {"--device", "auto|cpu|N", "The best device, a software one, or a number from `vulcine devices`",
         store(globals.device.choice)},
        {"--gpu-memory", "SIZE", "The most device memory to take, such as 4G",
         [&](const std::string& text) { globals.device.memory = parseByteCount(text); }},
        {"--json", "", "Report in JSON", &globals.json},
        {"-q,--quiet", "", "Show no progress or summary", &globals.quiet},
        {"-y", "", "Overwrite the output if it exists", &globals.overwrite},
    };
}

}  // namespace

Command* parseArguments(int argc, char** argv, const std::vector<std::unique_ptr<Command>>& commands,
                        Globals& globals) {
    CLI::App app("Encodes and decodes professional video on the GPU.", "vulcine");
    app.set_version_flag("--version", "vulcine " VULCINE_VERSION);
    app.require_subcommand(0, 1);
    for (const Option& option : globalOptions(globals)) add(app, option, "Options");
    for (const auto& command : commands) {
        CLI::App& subcommand = *app.add_subcommand(command->name, command->help);
        for (const Option& option : command->options) add(subcommand, option, "Options");
        for (const Option& option : globalOptions(globals))
            add(subcommand, option, "Options of every command");
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& done) {
        app.exit(done);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        throw UsageError(std::string(error.what()) + "; see --help");
    }
    for (const auto& command : commands) {
        if (app.got_subcommand(command->name)) return command.get();
    }
    std::cerr << app.help();
    throw UsageError("give a command");
}

}  // namespace vulcine::cli
