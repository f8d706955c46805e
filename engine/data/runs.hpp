// Sorted runs of records on disk, and their merge.
#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/base/descriptor.hpp"
#include "engine/data/records.hpp"

namespace lather {

/// A private temporary file, which is made at the first write.
class RunFile {
public:
    struct Run {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    const std::vector<Run>& runs() const { return runs_; }

    /// Writes all of a sorted source, such as a RunMerge, as the next run.
    void write_run(auto& source, const Cancellation& cancellation) {
        constexpr std::size_t buffer_size = std::size_t{128} * 1024;
        runs_.push_back({size_, size_});
        PageVector<char> buffer;
        for (; const std::optional<Record> record = source.peek(); source.pop()) {
            record->bytes().copy(buffer.extend(record->size()), record->size());
            if (buffer.size() >= buffer_size) {
                cancellation.check();
                flush(buffer);
            }
        }
        flush(buffer);
    }
    void read(std::uint64_t offset, std::span<char> into) const;

private:
    void flush(PageVector<char>& buffer);

    Descriptor file_;
    std::uint64_t size_ = 0;
    std::vector<Run> runs_;
};

/// Reads some runs as one. Of equal keys, an earlier run's come first.
class RunMerge {
public:
    RunMerge(const RunFile& file, std::span<const RunFile::Run> runs, std::size_t buffer_size);

    /// The least record that is left. It lasts until pop().
    std::optional<Record> peek() const {
        const Reader& reader = readers_[winners_[1]];
        return reader.ended ? std::nullopt : std::optional(Record(&reader.buffer[reader.place]));
    }
    void pop();

private:
    struct Reader {
        RunFile::Run unread;
        PageVector<char> buffer;
        std::size_t place = 0;
        std::size_t filled = 0;
        bool ended = false;
        std::string_view key;
        std::uint64_t word = 0; ///< the key's first
    };

    void load(Reader& reader) const;
    void refill(Reader& reader, std::size_t least) const;
    void play(std::size_t match);

    const RunFile& file_;
    std::size_t buffer_size_;
    std::vector<Reader> readers_;
    std::vector<std::size_t> winners_; ///< a tournament: match N is between the winners of 2N and 2N + 1
};

} // namespace lather
