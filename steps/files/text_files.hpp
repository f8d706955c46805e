#pragma once

#include "engine/io/file_journal.hpp"

#include <deque>
#include <functional>
#include <map>

namespace lather {

enum class Compression { None, Gzip, Zip };

/// The files that one copy of a step writes, of which there may be more than can be open at once.
class TextFiles {
public:
    struct Settings {
        Compression compression = Compression::None;
        bool appends = false;
        bool creates_folder = false;
        std::string extension; ///< with its dot, or empty
        std::string heading;   ///< encoded; written before a file's first text
        std::function<void(const std::string& path)> on_first_opening;
    };

    TextFiles(FileJournal& journal, Settings settings) : journal_(journal), settings_(std::move(settings)) {}

    /// Makes the file exist, even if nothing is written. Here and below, `stem` is the path without an extension.
    OutputFile& open(const std::string& stem);
    void write(const std::string& stem, std::string_view bytes);
    /// As write, but gathers small pieces. They are written in time, and at the latest by finish.
    void gather(const std::string& stem, std::string_view bytes);
    /// Ends each file that has text with `footer`, makes all of them appear, and forgets them.
    /// Gives the number that had text.
    std::size_t finish(std::string_view footer);

private:
    struct File {
        std::unique_ptr<OutputFile> output;
        std::string gathered;
        bool exists = false;
        bool has_text = false;
    };

    void flush();
    OutputFile& output(const std::string& stem, File& file);
    void write(const std::string& stem, File& file, std::string_view bytes);

    FileJournal& journal_;
    Settings settings_;
    std::map<std::string, File> files_;
    std::deque<File*> open_; ///< oldest first
    std::size_t gathered_ = 0;
};

} // namespace lather
