#include "engine/io/compression.hpp"

#include "engine/base/error.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <ctime>

namespace lather {
namespace {

constexpr int bare_stream = -MAX_WBITS;
constexpr int gzip_stream = MAX_WBITS + 16;

class Deflater {
public:
    explicit Deflater(int framing) {
        constexpr int usual_memory = 8;
        if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, framing, usual_memory, Z_DEFAULT_STRATEGY) !=
            Z_OK) {
            throw Error("cannot start compressing");
        }
    }
    Deflater(const Deflater&) = delete;
    Deflater& operator=(const Deflater&) = delete;
    ~Deflater() { deflateEnd(&stream_); }

    std::string compress(std::string_view bytes, bool last) {
        constexpr std::size_t piece = std::size_t{64} << 10;
        std::string packed;
        do {
            const std::size_t offered = std::min(bytes.size(), piece);
            packed.resize(packed.size() + piece);
            stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
            stream_.avail_in = offered;
            stream_.next_out = reinterpret_cast<Bytef*>(packed.data() + packed.size() - piece);
            stream_.avail_out = piece;
            deflate(&stream_, last && offered == bytes.size() ? Z_FINISH : Z_NO_FLUSH);
            bytes.remove_prefix(offered - stream_.avail_in);
            packed.resize(packed.size() - stream_.avail_out);
        } while (!bytes.empty() || stream_.avail_out == 0);
        return packed;
    }

    std::uint64_t bytes_in() const { return stream_.total_in; }
    std::uint64_t bytes_out() const { return stream_.total_out; }

private:
    z_stream stream_{};
};

class Gzip final : public OutputFile {
public:
    Gzip(std::unique_ptr<OutputFile> file, bool appends) : file_(std::move(file)), appends_(appends) {}

    void write(std::string_view bytes) override { file_->write(deflater_.compress(bytes, false)); }

    void write_heading(std::string_view bytes) override {
        if (appends_) {
            // As a member of its own, it can be left out.
            file_->write_heading(Deflater(gzip_stream).compress(bytes, true));
        } else {
            write(bytes);
        }
    }

    void finish() override {
        file_->write(deflater_.compress({}, true));
        file_->finish();
    }

private:
    std::unique_ptr<OutputFile> file_;
    bool appends_;
    Deflater deflater_{gzip_stream};
};

/// The little-endian numbers that zip's records consist of.
class ZipRecord {
public:
    explicit ZipRecord(std::string_view signature = {}) : bytes_(signature) {}

    ZipRecord& add(int size, std::uint64_t number) {
        for (int byte = 0; byte < size; ++byte) {
            bytes_ += static_cast<char>(number >> (8 * byte));
        }
        return *this;
    }
    ZipRecord& add(std::string_view bytes) {
        bytes_ += bytes;
        return *this;
    }
    const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

std::uint32_t dos_time_now() {
    const std::time_t seconds = std::time(nullptr);
    std::tm now{};
    localtime_r(&seconds, &now);
    return (now.tm_year - 80U) << 25 | (now.tm_mon + 1U) << 21 | now.tm_mday << 16 | now.tm_hour << 11 |
           now.tm_min << 5 | now.tm_sec / 2;
}

/// Streams, with the sizes after the data. libzip cannot: it pulls its input, and seeks in its output.
class Zip final : public OutputFile {
public:
    Zip(std::unique_ptr<OutputFile> file, std::string entry) : file_(std::move(file)), entry_(std::move(entry)) {
        put(ZipRecord("PK\3\4").add(description(plain_version, 0, 0, 0)).add(2, 0).add(entry_).bytes());
    }

    void write(std::string_view bytes) override {
        if (!bytes.empty()) {
            checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
            put(deflater_.compress(bytes, false));
        }
    }

    void finish() override {
        put(deflater_.compress({}, true));
        const std::uint64_t size = deflater_.bytes_in();
        const std::uint64_t packed = deflater_.bytes_out();
        const bool large = std::max(size, packed) >= too_large;
        put(ZipRecord("PK\7\10").add(4, checksum_).add(large ? 8 : 4, packed).add(large ? 8 : 4, size).bytes());

        const std::uint64_t directory = written_;
        const int version = large ? large_version : plain_version;
        const std::string sizes = large ? ZipRecord().add(2, 1).add(2, 16).add(8, size).add(8, packed).bytes() : "";
        ZipRecord entry("PK\1\2");
        entry.add(2, version)
            .add(description(version, checksum_, large ? too_large : packed, large ? too_large : size));
        // No comment, disk 0, no attributes, offset 0.
        put(entry.add(2, sizes.size()).add(std::string(14, '\0')).add(entry_).add(sizes).bytes());

        const std::uint64_t end = written_;
        if (directory >= too_large) {
            ZipRecord large_end("PK\6\6");
            large_end.add(8, 44).add(2, large_version).add(2, large_version).add(8, 0).add(8, 1).add(8, 1);
            put(large_end.add(8, end - directory).add(8, directory).bytes());
            put(ZipRecord("PK\6\7").add(4, 0).add(8, end).add(4, 1).bytes());
        }
        ZipRecord last("PK\5\6");
        last.add(4, 0).add(2, 1).add(2, 1).add(4, end - directory).add(4, std::min(directory, too_large));
        put(last.add(2, 0).bytes());
        file_->finish();
    }

private:
    static constexpr std::uint64_t too_large = 0xFFFFFFFF;
    static constexpr int plain_version = 20;
    static constexpr int large_version = 45;

    /// What the entry's header and the directory have in common.
    std::string description(int version, std::uint32_t checksum, std::uint64_t packed, std::uint64_t size) const {
        constexpr int sizes_follow_and_name_is_utf8 = 0x0808;
        ZipRecord record;
        record.add(2, version).add(2, sizes_follow_and_name_is_utf8).add(2, Z_DEFLATED).add(4, time_);
        return record.add(4, checksum).add(4, packed).add(4, size).add(2, entry_.size()).bytes();
    }

    void put(std::string_view bytes) {
        file_->write(bytes);
        written_ += bytes.size();
    }

    std::unique_ptr<OutputFile> file_;
    std::string entry_;
    std::uint32_t time_ = dos_time_now();
    Deflater deflater_{bare_stream};
    std::uint32_t checksum_ = 0;
    std::uint64_t written_ = 0;
};

} // namespace

std::unique_ptr<OutputFile> gzip_output(std::unique_ptr<OutputFile> file, FileJournal::Mode mode) {
    return std::make_unique<Gzip>(std::move(file), mode == FileJournal::Mode::Append);
}

std::unique_ptr<OutputFile> zip_output(std::unique_ptr<OutputFile> file, std::string entry) {
    return std::make_unique<Zip>(std::move(file), std::move(entry));
}

} // namespace lather
