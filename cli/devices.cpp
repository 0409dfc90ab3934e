#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "summary.hpp"

namespace vulcine::cli {
namespace {

class Devices : public Command {
public:
    Devices() : Command("devices", "List the Vulkan devices, best first") {}

    int run(const Globals& globals) override {
        const std::vector<DeviceInfo> devices = listDevices();
        Json list = Json::array();
        std::vector<std::vector<std::string>> rows{{"N", "name", "kind", "memory", "driver", "state"}};
        for (const DeviceInfo& device : devices) {
            list.push_back(toJson(device));
            rows.push_back({std::to_string(device.index), device.name, list.back()["kind"],
                            byteText(device.memory), device.driver,
                            device.problem.empty() ? "ready" : device.problem});
        }
        if (globals.json) {
            printJson(stdout, {{"devices", list}});
        } else if (!devices.empty()) {
            printTable(stdout, rows);
        }
        if (std::any_of(devices.begin(), devices.end(), [](auto& device) { return device.problem.empty(); }))
            return 0;
        printLine(stderr, "vulcine: there is no usable Vulkan device");
        return 1;
    }
};

}  // namespace

std::unique_ptr<Command> makeDevices() {
    return std::make_unique<Devices>();
}

}  // namespace vulcine::cli
