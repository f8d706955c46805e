#include "steps/files/text_files.hpp"

#include "engine/base/error.hpp"
#include "engine/io/compression.hpp"

#include <unistd.h>

#include <utility>

namespace lather {
namespace {

constexpr std::size_t most_open = 100;
constexpr std::size_t most_gathered = std::size_t{16} << 20;

} // namespace

OutputFile& TextFiles::open(const std::string& stem) {
    return output(stem, files_[stem]);
}

void TextFiles::write(const std::string& stem, std::string_view bytes) {
    write(stem, files_[stem], bytes);
}

void TextFiles::gather(const std::string& stem, std::string_view bytes) {
    files_[stem].gathered += bytes;
    gathered_ += bytes.size();
    if (gathered_ > most_gathered) {
        flush();
    }
}

void TextFiles::flush() {
    for (auto& [stem, file] : files_) {
        if (!file.gathered.empty()) {
            write(stem, file, std::exchange(file.gathered, {}));
        }
    }
    gathered_ = 0;
}

std::size_t TextFiles::finish(std::string_view footer) {
    std::size_t with_text = 0;
    for (auto& [stem, file] : files_) {
        if (file.has_text || !file.gathered.empty()) {
            file.gathered += footer;
            ++with_text;
        }
        if (!file.gathered.empty()) {
            write(stem, file, file.gathered);
        }
        if (file.output || !file.exists) {
            output(stem, file).finish();
            file.output.reset();
            std::erase(open_, &file);
        }
    }
    gathered_ = 0;
    files_.clear();
    return with_text;
}

void TextFiles::write(const std::string& stem, File& file, std::string_view bytes) {
    OutputFile& target = output(stem, file);
    if (!std::exchange(file.has_text, true) && !settings_.heading.empty()) {
        target.write_heading(settings_.heading);
    }
    target.write(bytes);
}

OutputFile& TextFiles::output(const std::string& stem, File& file) {
    if (file.output) {
        return *file.output;
    }
    const Compression compression = settings_.compression;
    // A zip archive could not be opened again.
    if (open_.size() >= most_open && compression != Compression::Zip) {
        std::exchange(open_.front()->output, {})->finish();
        open_.pop_front();
    }
    const std::string path = compression == Compression::Zip
                                 ? stem + ".zip"
                                 : stem + settings_.extension + (compression == Compression::Gzip ? ".gz" : "");
    if (settings_.creates_folder) {
        journal_.create_parent_folder(path);
    }
    const auto mode = settings_.appends || file.exists ? FileJournal::Mode::Append : FileJournal::Mode::Replace;
    if (compression == Compression::Zip) {
        if (settings_.appends && access(path.c_str(), F_OK) == 0) {
            throw Error("cannot append to the zip archive " + path);
        }
        file.output = zip_output(journal_.open(path, FileJournal::Mode::Replace),
                                 stem.substr(stem.rfind('/') + 1) + settings_.extension);
    } else if (compression == Compression::Gzip) {
        file.output = gzip_output(journal_.open(path, mode), mode);
    } else {
        file.output = journal_.open(path, mode);
    }
    if (!std::exchange(file.exists, true) && settings_.on_first_opening) {
        settings_.on_first_opening(path);
    }
    open_.push_back(&file);
    return *file.output;
}

} // namespace lather
