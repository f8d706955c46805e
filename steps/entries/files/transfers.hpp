#pragma once

#include "steps/entries/attempts.hpp"
#include "steps/entries/files/file_lines.hpp"

namespace lather {

/// One file on its way.
struct FileTransfer {
    std::string source;
    std::string target; ///< its folder may not exist yet
    bool named_itself = false;
};

/// What Copy files and Move files have in common: which files go where.
struct TransferOptions {
    FileLines lines;
    bool subfolders = false;
    bool takes_empty_folders = false;
    bool destination_is_file = false;
    bool creates_destination = false;
    bool adds_to_result = false;

    /// How an entry treats the folders on the way.
    struct Manner {
        bool removes_files = false;
        bool removes_folders = false;
        bool flattens = false;
        bool pretends = false;
    };

    void describe(Spec& spec);
    /// Attempts `transfer` for each file.
    void for_each_file(const Manner& manner, EntryContext& context, const Result& result, Attempts& attempts,
                       const std::function<void(const FileTransfer&)>& transfer) const;
};

} // namespace lather
