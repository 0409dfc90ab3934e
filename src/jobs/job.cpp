#include "jobs/job.hpp"

namespace vulcine::jobs {

PendingDevice openDevice(const DeviceOptions& options) {
    return std::async(std::launch::async, [options] { return Device(options); });
}

}  // namespace vulcine::jobs
