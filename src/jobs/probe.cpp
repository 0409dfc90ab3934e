#include "jobs/probe.hpp"

namespace vulcine::jobs {

Probe probe(const Input& input) {
    media::SourceOptions options = input.source;
    options.journal = std::make_shared<media::Journal>();
    return {media::openSource(input.path, options)->reel(), options.journal->notes()};
}

}  // namespace vulcine::jobs
