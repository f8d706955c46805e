#include "engine/data/runs.hpp"

#include "engine/base/error.hpp"

#include <algorithm>

namespace lather {
namespace {

constexpr std::string_view place = "the temporary file of a sort";

} // namespace

void RunFile::flush(PageVector<char>& buffer) {
    if (!file_) {
        file_ = Descriptor::temporary();
    }
    within(place, [&] { file_.write_all({buffer.begin(), buffer.size()}); });
    runs_.back().end = size_ += buffer.size();
    buffer.resize(0);
}

void RunFile::read(std::uint64_t offset, std::span<char> into) const {
    within(place, [&] { file_.read_at(offset, into); });
}

RunMerge::RunMerge(const RunFile& file, std::span<const RunFile::Run> runs, std::size_t buffer_size)
    : file_(file), buffer_size_(buffer_size), readers_(runs.size()), winners_(2 * runs.size()) {
    for (std::size_t run = 0; run < runs.size(); ++run) {
        readers_[run].unread = runs[run];
        load(readers_[run]);
        winners_[runs.size() + run] = run;
    }
    for (std::size_t match = runs.size() - 1; match > 0; --match) {
        play(match);
    }
}

void RunMerge::pop() {
    const std::size_t run = winners_[1];
    readers_[run].place += Record(&readers_[run].buffer[readers_[run].place]).size();
    load(readers_[run]);
    for (std::size_t match = (readers_.size() + run) / 2; match > 0; match /= 2) {
        play(match);
    }
}

inline void RunMerge::play(std::size_t match) {
    const auto [early, late] = std::minmax(winners_[2 * match], winners_[2 * match + 1]);
    const Reader& first = readers_[early];
    const Reader& second = readers_[late];
    const bool second_wins =
        first.word != second.word ? second.word < first.word : !second.ended && (first.ended || second.key < first.key);
    winners_[match] = second_wins ? late : early;
}

/// Brings the whole record at the reader's place into its buffer.
inline void RunMerge::load(Reader& reader) const {
    if (reader.place == reader.filled && reader.unread.begin == reader.unread.end) {
        reader = {.ended = true, .word = ~std::uint64_t{0}};
        return;
    }
    if (reader.filled - reader.place < Record::header_size) {
        refill(reader, Record::header_size);
    }
    if (const std::size_t size = Record(&reader.buffer[reader.place]).size(); reader.filled - reader.place < size) {
        refill(reader, size);
    }
    reader.key = Record(&reader.buffer[reader.place]).key();
    reader.word = key_word(reader.key);
}

void RunMerge::refill(Reader& reader, std::size_t least) const {
    const std::size_t kept = reader.filled - reader.place;
    const std::size_t size = std::min(std::max(least, buffer_size_) - kept, reader.unread.end - reader.unread.begin);
    reader.buffer.resize(kept + size + sizeof(std::uint64_t));
    std::memmove(reader.buffer.begin(), &reader.buffer[reader.place], kept);
    file_.read(reader.unread.begin, {&reader.buffer[kept], size});
    reader.unread.begin += size;
    reader.place = 0;
    reader.filled = kept + size;
}

} // namespace lather
