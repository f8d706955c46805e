#pragma once

#include "cli/kettle/kettle_flags.hpp"
#include "engine/base/log.hpp"
#include "engine/repository/repository.hpp"

namespace lather {

/// What Pan's and Kitchen's flags ask of a repository.
class RepositoryFlags {
public:
    RepositoryFlags(const KettleFlags& flags, DocumentKind kind) : flags_(flags), kind_(kind) {}

    /// Empty if none is named, or under -norep.
    std::string name() const;
    /// Opens the repository and logs in, if one is named.
    void connect(const Log& log, const Cancellation& stop);
    /// Null without one.
    std::shared_ptr<Library> library() const { return repository_; }
    /// That of -trans or -job, if it is given.
    std::optional<StoredDocument> named_document() const;
    /// Does what the list flags and -exprep ask. False if there is none.
    bool list_or_export(const Cancellation& stop) const;

private:
    /// As in Kettle, the environment comes before the flag.
    std::string setting(const char* variable, std::string_view flag) const;

    const KettleFlags& flags_;
    DocumentKind kind_;
    std::shared_ptr<Repository> repository_;
};

} // namespace lather
