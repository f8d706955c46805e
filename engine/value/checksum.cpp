#include "engine/value/checksum.hpp"

#include "engine/base/error.hpp"

#include <openssl/evp.h>
#include <zlib.h>

#include <array>
#include <utility>

namespace lather {
namespace {

unsigned long first_number(Checksum::Kind kind) {
    return kind == Checksum::Kind::Adler32 ? 1 : 0;
}

const char* digest_name(Checksum::Kind kind) {
    constexpr std::array names = {"CRC32", "ADLER32", "MD5", "SHA1", "SHA256", "SHA384", "SHA512"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace

struct Checksum::Digest {
    explicit Digest(const char* name) : name(name), algorithm(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free) {
        restart();
    }

    void restart() const { require(EVP_DigestInit_ex2(context.get(), algorithm.get(), nullptr)); }
    void require(int succeeded) const {
        if (succeeded != 1) {
            throw Error(std::string("this machine's OpenSSL cannot compute ") + name);
        }
    }

    const char* name;
    std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm;
    std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
    std::array<unsigned char, EVP_MAX_MD_SIZE> result{};
};

Checksum::Checksum(Kind kind)
    : kind_(kind), number_(first_number(kind)),
      digest_(is_number(kind) ? nullptr : std::make_unique<Digest>(digest_name(kind))) {}

Checksum::Checksum(Checksum&&) noexcept = default;
Checksum::~Checksum() = default;

void Checksum::add(std::string_view bytes) {
    if (digest_) {
        digest_->require(EVP_DigestUpdate(digest_->context.get(), bytes.data(), bytes.size()));
    } else if (!bytes.empty()) { // zlib takes a null pointer as a request to start again
        const auto sum = kind_ == Kind::Crc32 ? crc32_z : adler32_z;
        number_ = sum(number_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    }
}

std::int64_t Checksum::finish_number() {
    return static_cast<std::int64_t>(std::exchange(number_, first_number(kind_)));
}

std::string_view Checksum::finish_digest() {
    unsigned size = 0;
    digest_->require(EVP_DigestFinal_ex(digest_->context.get(), digest_->result.data(), &size));
    digest_->restart();
    return {reinterpret_cast<const char*>(digest_->result.data()), size};
}

} // namespace lather
