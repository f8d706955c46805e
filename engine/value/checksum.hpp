#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace lather {

/// Sums up bytes that come in pieces, one message after another. For one thread at a time.
class Checksum {
public:
    enum class Kind { Crc32, Adler32, Md5, Sha1, Sha256, Sha384, Sha512 };

    explicit Checksum(Kind kind);
    Checksum(Checksum&&) noexcept;
    ~Checksum();

    /// Whether the sum is taken with finish_number rather than finish_digest.
    static bool is_number(Kind kind) { return kind == Kind::Crc32 || kind == Kind::Adler32; }

    void add(std::string_view bytes);
    /// Each ends the message and starts the next.
    std::int64_t finish_number();
    /// The raw bytes, valid until the next call.
    std::string_view finish_digest();

private:
    struct Digest;

    Kind kind_;
    unsigned long number_;
    std::unique_ptr<Digest> digest_;
};

} // namespace lather
