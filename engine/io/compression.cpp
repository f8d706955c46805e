#include "engine/io/compression.hpp"

#include "engine/base/error.hpp"
#include "engine/base/ordered_work.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <utility>

namespace lather {
namespace {

/// The little-endian numbers that the headers and trailers of both formats consist of.
class Packing {
public:
    explicit Packing(std::string_view signature = {}) : bytes_(signature) {}

    Packing& add(int size, std::uint64_t number) {
        for (int byte = 0; byte < size; ++byte) {
            bytes_ += static_cast<char>(number >> (8 * byte));
        }
        return *this;
    }
    Packing& add(std::string_view bytes) {
        bytes_ += bytes;
        return *this;
    }
    const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

/// Ends on a byte boundary, so that the next piece's bytes can simply follow.
std::string deflated(std::string_view bytes, bool last) {
    constexpr int usual_memory = 8;
    constexpr std::size_t flush_room = 16;
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, usual_memory, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        throw Error("cannot start compressing");
    }
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
    std::string packed(deflateBound(&stream, bytes.size()) + flush_room, '\0');
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    if (deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH) != (last ? Z_STREAM_END : Z_OK)) {
        throw Error("cannot compress");
    }
    packed.resize(stream.total_out);
    return packed;
}

/// One deflate stream, whose pieces are compressed on all cores.
class Deflater {
public:
    struct Totals {
        std::uint32_t checksum = 0;
        std::uint64_t size = 0;
        std::uint64_t packed = 0;
    };

    explicit Deflater(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

    void add(std::string_view bytes) {
        constexpr std::size_t piece_size = std::size_t{512} << 10;
        while (piece_.size() + bytes.size() >= piece_size) {
            const std::size_t room = piece_size - piece_.size();
            piece_ += bytes.substr(0, room);
            bytes.remove_prefix(room);
            send_piece(false);
        }
        piece_ += bytes;
    }

    Totals finish() {
        send_piece(true);
        work_.drain();
        return totals_;
    }

private:
    void send_piece(bool last) {
        totals_.checksum = crc32_z(totals_.checksum, reinterpret_cast<const Bytef*>(piece_.data()), piece_.size());
        totals_.size += piece_.size();
        work_.add([this, last, piece = std::exchange(piece_, {})] {
            return [this, packed = deflated(piece, last)] {
                write_(packed);
                totals_.packed += packed.size();
            };
        });
    }

    std::function<void(std::string_view)> write_;
    std::string piece_;
    Totals totals_;
    OrderedWork work_;
};

class Gzip final : public OutputFile {
public:
    Gzip(std::unique_ptr<OutputFile> file, bool appends) : file_(std::move(file)), appends_(appends) {}

    void write(std::string_view bytes) override { deflater_.add(bytes); }

    void write_heading(std::string_view bytes) override {
        if (!appends_) {
            write(bytes);
            return;
        }
        // As a member of its own, it can be left out.
        std::string member(header);
        Deflater deflater([&](std::string_view packed) { member += packed; });
        deflater.add(bytes);
        const Deflater::Totals totals = deflater.finish();
        file_->write_heading(member + trailer(totals));
    }

    void finish() override {
        file_->write(trailer(deflater_.finish()));
        file_->finish();
    }

private:
    /// Deflated, with no name and no time, on Unix.
    static constexpr std::string_view header{"\x1F\x8B\x08\0\0\0\0\0\0\x03", 10};

    static std::string trailer(const Deflater::Totals& totals) {
        return Packing().add(4, totals.checksum).add(4, totals.size).bytes();
    }

    void put(std::string_view packed) {
        if (!std::exchange(begun_, true)) {
            file_->write(header);
        }
        file_->write(packed);
    }

    std::unique_ptr<OutputFile> file_;
    bool appends_;
    bool begun_ = false;
    Deflater deflater_{[this](std::string_view packed) { put(packed); }};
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
        put(Packing("PK\3\4").add(description(plain_version, 0, 0, 0)).add(2, 0).add(entry_).bytes());
    }

    void write(std::string_view bytes) override { deflater_.add(bytes); }

    void finish() override {
        const auto [checksum, size, packed] = deflater_.finish();
        const bool large = std::max(size, packed) >= too_large;
        put(Packing("PK\7\10").add(4, checksum).add(large ? 8 : 4, packed).add(large ? 8 : 4, size).bytes());

        const std::uint64_t directory = written_;
        const int version = large ? large_version : plain_version;
        const std::string sizes = large ? Packing().add(2, 1).add(2, 16).add(8, size).add(8, packed).bytes() : "";
        Packing entry("PK\1\2");
        entry.add(2, version).add(description(version, checksum, large ? too_large : packed, large ? too_large : size));
        // No comment, disk 0, no attributes, offset 0.
        put(entry.add(2, sizes.size()).add(std::string(14, '\0')).add(entry_).add(sizes).bytes());

        const std::uint64_t end = written_;
        if (directory >= too_large) {
            Packing large_end("PK\6\6");
            large_end.add(8, 44).add(2, large_version).add(2, large_version).add(8, 0).add(8, 1).add(8, 1);
            put(large_end.add(8, end - directory).add(8, directory).bytes());
            put(Packing("PK\6\7").add(4, 0).add(8, end).add(4, 1).bytes());
        }
        Packing last("PK\5\6");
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
        Packing record;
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
    Deflater deflater_{[this](std::string_view packed) { put(packed); }};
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
