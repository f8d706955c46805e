#include "engine/base/descriptor.hpp"

#include "engine/base/error.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace lather {

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        close(number_);
    }
}

Descriptor Descriptor::temporary() {
    const char* const chosen = std::getenv("TMPDIR");
    const std::string folder = chosen && *chosen ? chosen : "/tmp";
    std::string path = folder + "/lather-XXXXXX";
    Descriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (!file) {
        throw system_failure("cannot create a temporary file in " + folder);
    }
    unlink(path.c_str());
    return file;
}

void Descriptor::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
        if (written < 0) {
            throw system_failure("cannot write");
        }
        bytes.remove_prefix(written);
    }
}

void Descriptor::read_at(std::uint64_t offset, std::span<char> into) const {
    while (!into.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(pread(number_, into.data(), into.size(), static_cast<off_t>(offset)));
        if (count <= 0) {
            throw count == 0 ? Error("cannot read: the file ends early") : system_failure("cannot read");
        }
        into = into.subspan(count);
        offset += count;
    }
}

std::string read_file(const std::string& path) {
    constexpr std::size_t most_mebibytes = 256;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        throw system_failure("cannot open " + path);
    }
    std::string content;
    std::array<char, 1 << 16> chunk{};
    while (const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), chunk.data(), chunk.size()))) {
        if (count < 0) {
            throw system_failure("cannot read " + path);
        }
        if (content.append(chunk.data(), count).size() > most_mebibytes << 20) {
            throw Error(fmt::format("{} is larger than the limit of {} MiB", path, most_mebibytes));
        }
    }
    return content;
}

} // namespace lather
