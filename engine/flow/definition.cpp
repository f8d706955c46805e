#include "engine/flow/definition.hpp"

#include "engine/base/text.hpp"
#include "engine/base/version.hpp"
#include "engine/document/document.hpp"
#include "engine/io/file_name.hpp"
#include "engine/io/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

namespace lather {
namespace {

namespace fs = std::filesystem;

/// As in Kettle, a shared object takes the place of the file's own of that name.
void share(Node& parent, const Node& shared, bool add_if_absent) {
    bool found = false;
    for (Node& own : parent.children) {
        if (same_name(own.name, shared.name) && same_name(own.text_at("name"), shared.text_at("name"))) {
            Node replacement = shared;
            if (const Node* const position = own.find("GUI")) {
                replacement.children.insert(replacement.children.begin(), *position);
            }
            own = std::move(replacement);
            found = true;
        }
    }
    if (!found && add_if_absent) {
        parent.children.push_back(shared);
    }
}

std::shared_ptr<const Node> merged_with(const Node& document, const Node& shared_objects) {
    auto merged = std::make_shared<Node>(document);
    for (const Node& shared : shared_objects.children) {
        if (same_name(shared.name, "connection") || same_name(shared.name, "step")) {
            share(*merged, shared, same_name(shared.name, "connection"));
        } else if (same_name(shared.name, "partitionschema")) {
            merged->add("info/partitionschemas/partitionschema") = shared; // the last of a name counts
        }
    }
    return merged;
}

/// A job has its settings at its root, and a transformation under <info>.
std::string setting(DocumentKind kind, const char* path) {
    return (kind == DocumentKind::Job ? "" : "info/") + std::string(path);
}

} // namespace

struct Definition::Merged {
    std::mutex mutex;
    std::shared_ptr<const Node> shared_objects;
    std::shared_ptr<const Node> document;
};

Definition::Definition(DocumentKind kind, StoredDocument stored)
    : kind_(kind), stored_(std::move(stored)), name_(document().text_at(setting(kind, "name"))),
      merged_(std::make_shared<Merged>()) {
    if (name_.empty()) {
        name_ = fs::path(file()).stem();
    }
    origin_ = file().empty() ? (fs::path(place().directory) / name_).string() : file();
    if (const char* const root = kind == DocumentKind::Job ? "job" : "transformation";
        !same_name(document().name, root)) {
        throw Refusal(origin_, {.message = fmt::format("this is no {}: its root is <{}>", root, document().name),
                                .line = document().line});
    }
    for (const Node* const element : document().find_all(setting(kind, "parameters/parameter"))) {
        parameters_.push_back({std::string(element->text_at("name")), std::string(element->text_at("default_value")),
                               std::string(element->text_at("description"))});
    }
}

bool Definition::declares(std::string_view parameter) const {
    return std::ranges::find(parameters_, parameter, &NamedParameter::name) != parameters_.end();
}

Variables Definition::variables_for_run(Variables variables, const NamedValues& given) const {
    const std::string folder = file().empty() ? "" : file_url(parent_folder(absolute_path(file())));
    const std::string& directory = place().directory.empty() ? folder : place().directory;
    const std::string prefix = kind_ == DocumentKind::Job ? "Internal.Job." : "Internal.Transformation.";
    variables.set(prefix + "Name", name_);
    variables.set(prefix + "Filename.Name", fs::path(file()).filename());
    variables.set(prefix + "Filename.Directory", folder.empty() ? directory : folder);
    variables.set(prefix + "Repository.Directory", directory);
    variables.set("Internal.Entry.Current.Directory", directory);
    variables.set("Internal.Kettle.Version", std::string(kettle_version));
    variables.set("Internal.Kettle.Build.Version", fmt::format("Lather {}", lather_version()));
    variables.set("Internal.Kettle.Build.Date", "");
    variables.set("Internal.Slave.Transformation.Number", "0");
    variables.set("Internal.Slave.Server.Name", "slave-trans-name");
    variables.set("Internal.Cluster.Size", "1");
    for (const NamedParameter& parameter : parameters_) {
        variables.set(parameter.name, parameter.default_value);
        for (const auto& [name, value] : given) {
            if (name == parameter.name && !value.empty()) {
                variables.set(name, value);
            }
        }
    }
    return variables;
}

std::shared_ptr<const Node> Definition::with_shared_objects(const Variables& variables, Library& library) const {
    std::string path = variables.expand(trimmed(document().text_at(setting(kind_, "shared_objects_file"))));
    if (path.empty()) {
        path = variables.expand(variables.find("KETTLE_SHARED_OBJECTS").value_or(kettle_folder() + "/shared.xml"));
    }
    // Kettle, too, runs without the file.
    if (std::error_code absent; !fs::exists(local_path(path), absent)) {
        return stored_.document;
    }
    const auto shared_objects = library.read(local_path(path));
    const std::lock_guard lock(merged_->mutex);
    if (merged_->shared_objects != shared_objects) {
        merged_->document = merged_with(document(), *shared_objects);
        merged_->shared_objects = shared_objects;
    }
    return merged_->document;
}

StoredDocument load_stored(const std::string& name) {
    const std::string file = local_path(name);
    return {std::make_shared<Node>(load_document(file)), {file}};
}

DocumentKind kind_of(const StoredDocument& stored) {
    return same_name(stored.document->name, "job") ? DocumentKind::Job : DocumentKind::Transformation;
}

} // namespace lather
