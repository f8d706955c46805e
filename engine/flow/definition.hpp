#pragma once

#include "engine/base/variables.hpp"
#include "engine/flow/library.hpp"
#include "engine/flow/problem.hpp"

namespace lather {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

struct NamedParameter {
    std::string name;
    std::string default_value;
    std::string description;
};

/// A transformation or a job as it is stored. Copies are cheap, and safe on any thread.
class Definition {
public:
    /// Throws Refusal for a document of another kind.
    Definition(DocumentKind kind, StoredDocument stored);

    DocumentKind kind() const { return kind_; }
    const std::string& name() const { return name_; }
    const Place& place() const { return stored_.place; }
    const std::string& file() const { return stored_.place.file; }
    /// For messages: the file, or else the repository's directory and the name.
    const std::string& origin() const { return origin_; }
    const Node& document() const { return *stored_.document; }
    const std::vector<NamedParameter>& parameters() const { return parameters_; }
    bool declares(std::string_view parameter) const;

    /// `variables` with the Internal ones, and with each parameter as given or else at its default.
    Variables variables_for_run(Variables variables, const NamedValues& given) const;
    /// The document with the connections, partition schemas and steps that shared.xml defines.
    std::shared_ptr<const Node> with_shared_objects(const Variables& variables, Library& library) const;

private:
    struct Merged;

    DocumentKind kind_;
    StoredDocument stored_;
    std::string name_;
    std::string origin_;
    std::vector<NamedParameter> parameters_;
    std::shared_ptr<Merged> merged_; ///< kept, since a loop runs one definition many times
};

/// A file of either kind, by path or file: URL.
StoredDocument load_stored(const std::string& name);
/// Job for a <job>, and Transformation for anything else.
DocumentKind kind_of(const StoredDocument& stored);

} // namespace lather
