// Files, programs and the corpus.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "support/support.hpp"

namespace vulcine::test {
namespace {

std::string readText(const fs::path& path) {
    const Data data = readFile(path);
    return {data.begin(), data.end()};
}

std::vector<std::string> splitTabs(const std::string& line) {
    std::vector<std::string> fields;
    std::istringstream stream(line);
    for (std::string field; std::getline(stream, field, '\t');) fields.push_back(field);
    return fields;
}

}  // namespace

TempDir::TempDir() {
    std::string name = fs::temp_directory_path() / "vulcine-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
}

TempDir::~TempDir() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

Data readFile(const fs::path& path) {
    Data data(fs::file_size(path));
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(data.data()), std::ssize(data));
    return data;
}

void writeFile(const fs::path& path, const Data& data) {
    fs::create_directories(fs::absolute(path).parent_path());
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(data.data()), std::ssize(data));
}

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Outcome run(const std::vector<std::string>& command, const fs::path& input) {
    const TempDir dir;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, (dir / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, (dir / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return {127, "", "cannot run " + command[0]};
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readText(dir / "out"),
            readText(dir / "err")};
}

const std::vector<std::string>& ffmpegs() {
    static const std::vector<std::string> programs = [] {
        std::vector<std::string> found{"ffmpeg"};
        if (const char* other = std::getenv("VULCINE_TEST_FFMPEG")) found.emplace_back(other);
        return found;
    }();
    return programs;
}

Data ffmpeg(const std::string& program, const std::vector<std::string>& arguments) {
    std::vector<std::string> command{program, "-v", "error", "-y"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const Outcome outcome = run(command);
    EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << testing::PrintToString(command) << outcome.err;
    return {outcome.out.begin(), outcome.out.end()};
}

std::string md5(const Data& data) {
    const TempDir dir;
    writeFile(dir / "data", data);
    return run({"md5sum"}, dir / "data").out.substr(0, 32);
}

std::vector<CorpusFile> corpus(const std::string& folder) {
    const char* root = std::getenv("VULCINE_TEST_CORPUS");
    if (root == nullptr) return {};
    std::vector<CorpusFile> files;
    std::istringstream manifest(readText(fs::path(root) / "MANIFEST.tsv"));
    for (std::string line; std::getline(manifest, line);) {
        if (!line.starts_with(folder + "/")) continue;
        const std::vector<std::string> row = splitTabs(line);
        files.push_back({fs::path(root) / row.at(0), row.at(4), static_cast<uint32_t>(std::stoul(row.at(5))),
                         static_cast<uint32_t>(std::stoul(row.at(6))), row.at(7), std::stoul(row.at(8)),
                         row.at(9)});
    }
    return files;
}

}  // namespace vulcine::test
