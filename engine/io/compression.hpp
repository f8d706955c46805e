// Output that is compressed as it is written.
#pragma once

#include "engine/io/file_journal.hpp"

namespace lather {

/// Appending to a gzip file adds a member, which readers take as more of the same text.
std::unique_ptr<OutputFile> gzip_output(std::unique_ptr<OutputFile> file, FileJournal::Mode mode);

/// A zip archive with one entry.
std::unique_ptr<OutputFile> zip_output(std::unique_ptr<OutputFile> file, std::string entry);

} // namespace lather
