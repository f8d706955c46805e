// Options that the entries which handle files have in common.
#pragma once

#include "engine/io/file_actions.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/file_listing.hpp"
#include "engine/step/entry.hpp"

namespace lather {

/// A location that other options may leave unused. Spoon keeps its text, whose variables then need not be set.
void location_if(bool used, Spec& spec, std::string_view path, std::string& value, std::string_view help);

/// The absolute path of a folder that has to exist, unless it may be made.
std::string require_folder(std::string_view name, bool may_create);

/// The path of something to delete, from its name with variables. Empty if the name comes to nothing.
/// An empty variable at either end is refused, since the name would then stand for far more than was meant.
std::string path_to_delete(std::string_view name, const Environment& environment);

/// A path that is free, like `path` but with the time before its extension.
std::string unique_path(const std::string& path, const Environment& environment);

/// Writes a file that users named, which may be a link or a device, whole or not at all.
void write_whole_file(const std::string& path, FileJournal::Mode mode, const Environment& environment,
                      const std::function<void(OutputFile&)>& write);

/// The date and time that an entry adds to a file's name.
struct NameStamp {
    struct Paths {
        std::string_view date = "add_date|adddate";
        std::string_view time = "add_time|addtime";
        std::string_view own = "SpecifyFormat";
        std::string_view mask = "date_time_format";
        std::string_view before_extension = "AddDateBeforeExtension"; ///< empty where it always is
    };

    bool adds_date = false;
    bool adds_time = false;
    bool adds_own = false;
    std::string mask;
    bool before_extension = false;

    void describe(Spec& spec, const Paths& paths);
    /// With the present, unless a time is given.
    std::string stamped(std::string path, const Environment& environment, std::optional<Instant> time = {}) const;
};

/// What becomes of a file once it has been packed, unpacked or sent.
struct Afterwards {
    enum class Action { Keep, Delete, Move };

    Action action = Action::Keep;
    std::string folder;
    bool creates_folder = false;

    void describe(Spec& spec, std::string_view action_path, std::string_view folder_path, std::string_view create_path);
    /// Before any work, so that a missing folder shows while nothing has changed.
    void prepare() const;
    void apply(const std::string& path, const Environment& environment) const;
};

} // namespace lather
