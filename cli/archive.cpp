#include "jobs/archive.hpp"

#include "archive_record.hpp"
#include "console.hpp"
#include "values.hpp"

namespace vulcine::cli {
namespace {

/// What the three commands share.
template <class Options>
class ArchiveCommand : public Command {
protected:
    using Command::Command;

    void addCommonOptions() {
        options.push_back(
            {"--manifest", "FILE", "Write the files' hashes for md5sum -c", store(job.manifest)});
        options.push_back({"--timings", "", "Show the time that each stage took", &timings_});
    }

    template <class Job>
    int runJob(Job work, const Globals& globals, const std::string& folder, const std::string& verdict) {
        job.overwrite = globals.overwrite;
        DeviceOptions device = globals.device;
        device.timings = timings_;
        ArchiveRecord record(name, job, folder, globals);
        ProgressBar progress(!globals.quiet);
        const jobs::ArchiveReport report = work(job, jobs::openDevice(device), std::ref(progress));
        progress.clear();
        return record.conclude(report, timings_, verdict);
    }

    Options job;

private:
    bool timings_ = false;
};

class Archive : public ArchiveCommand<jobs::StoreOptions> {
public:
    Archive() : ArchiveCommand("archive", "Store a scan folder as FFV1, so that every byte can be had back") {
        options = {
            {"FOLDER", "", "DPX or TIFF frames, with any sound and other files", store(job.folder), true},
            {"OUT", "", "The .mkv file to write", store(job.archive), true},
            {"--fps", "RATE", "Replace the frame rate: 24, 23.976 or 24000/1001",
             [this](const std::string& text) { job.frameRate = parseFrameRate(text); }},
            {"--salvage", "",
             "Keep gaps, empty files and odd frames as they are, list them, and still exit 1", &job.salvage},
            {"--no-verify", "", "Do not decode the frames again", &noVerify_},
            {"--proxy", "FILE", "Also write the frames and sound as ProRes, to this .mov file",
             store(job.proxy.path)},
            {"--proxy-size", "WxH", "Scale the proxy to this size",
             [this](const std::string& text) { job.proxy.size = parseOutputSize(text); }},
            {"--proxy-profile", "NAME", "Another ProRes profile than proxy, as for convert --profile",
             store(proxyProfile_)},
        };
        addCommonOptions();
    }

    int run(const Globals& globals) override {
        if (job.proxy.path.empty() && (job.proxy.size || proxyProfile_))
            throw UsageError("--proxy-size and --proxy-profile need --proxy");
        if (proxyProfile_) job.proxy.profile = *proxyProfile_;
        job.verify = !noVerify_;
        return runJob(jobs::store, globals, job.folder,
                      "the folder has these faults, and is archived with them");
    }

private:
    bool noVerify_ = false;
    std::optional<std::string> proxyProfile_;
};

class Restore : public ArchiveCommand<jobs::RestoreOptions> {
public:
    Restore() : ArchiveCommand("restore", "Rebuild the folder that an archive holds") {
        options = {
            {"IN", "", "An archive of Vulcine's or RAWcooked's", store(job.archive), true},
            {"FOLDER", "", "The folder to make or fill", store(job.folder), true},
            {"--frames", "A:B", "Only frames A up to, and without, B, counted from 0",
             [this](const std::string& text) {
                 std::tie(job.range.first, job.range.end) = parseFrameRange(text);
             }},
            {"--salvage", "", "Write what is left of each damaged file as NAME.damaged", &job.salvage},
        };
        addCommonOptions();
    }

    int run(const Globals& globals) override {
        return runJob(jobs::restore, globals, job.folder,
                      "the archive is damaged; its undamaged files are restored");
    }
};

class Verify : public ArchiveCommand<jobs::ArchiveOptions> {
public:
    Verify() : ArchiveCommand("verify", "Check an archive by its hashes, or any FFV1 file by its CRCs") {
        options = {{"FILE", "", "An archive or an FFV1 file", store(job.archive), true}};
        addCommonOptions();
    }

    int run(const Globals& globals) override {
        return runJob(jobs::verify, globals, "", "verification failed");
    }
};

}  // namespace

std::unique_ptr<Command> makeArchive() {
    return std::make_unique<Archive>();
}

std::unique_ptr<Command> makeRestore() {
    return std::make_unique<Restore>();
}

std::unique_ptr<Command> makeVerify() {
    return std::make_unique<Verify>();
}

}  // namespace vulcine::cli
