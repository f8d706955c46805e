#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace lather {

/// Owns a file descriptor. Failures throw Error with the system's reason; callers add the file's name.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// A private file with no name, in TMPDIR: it vanishes when closed, however the process ends.
    static Descriptor temporary();

    explicit operator bool() const { return number_ >= 0; }
    int get() const { return number_; }

    void write_all(std::string_view bytes) const;
    /// Fills all of `into`. Safe on several threads at once.
    void read_at(std::uint64_t offset, std::span<char> into) const;

private:
    int number_ = -1;
};

/// The whole of a small file, such as a document or a config. Errors name the path.
std::string read_file(const std::string& path);

} // namespace lather
