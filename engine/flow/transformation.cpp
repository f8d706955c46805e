#include "engine/flow/transformation.hpp"

#include "engine/base/text.hpp"
#include "engine/base/version.hpp"
#include "engine/document/document.hpp"
#include "engine/io/file_name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace lather {
namespace {

namespace fs = std::filesystem;

std::string folder_url(const fs::path& file) {
    std::string url = "file://";
    for (const char character : fs::absolute(file).lexically_normal().parent_path().string()) {
        url += character == '%' ? "%25" : std::string(1, character);
    }
    return url;
}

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

} // namespace

Transformation::Transformation(Node document, std::string file)
    : document_(std::make_shared<Node>(std::move(document))), file_(std::move(file)),
      name_(document_->text_at("info/name")) {
    if (name_.empty()) {
        name_ = fs::path(file_).stem();
    }
    if (same_name(document_->name, "job")) {
        throw Refusal(origin(), {.message = "this is a job, and Lather runs only transformations", .lacking = "jobs"});
    }
    if (!same_name(document_->name, "transformation")) {
        throw Refusal(origin(), {.message = fmt::format("this is no transformation: its root is <{}>", document_->name),
                                 .line = document_->line});
    }
    for (const Node* const element : document_->find_all("info/parameters/parameter")) {
        parameters_.push_back({std::string(element->text_at("name")), std::string(element->text_at("default_value")),
                               std::string(element->text_at("description"))});
    }
}

Transformation Transformation::load(const std::string& path) {
    const std::string file = local_path(path);
    return {load_document(file), file};
}

Variables Transformation::variables_for_run(Variables variables,
                                            const std::vector<std::pair<std::string, std::string>>& given) const {
    const std::string folder = file_.empty() ? "" : folder_url(file_);
    variables.set("Internal.Transformation.Name", name_);
    variables.set("Internal.Transformation.Filename.Name", fs::path(file_).filename());
    variables.set("Internal.Transformation.Filename.Directory", folder);
    variables.set("Internal.Transformation.Repository.Directory", folder);
    variables.set("Internal.Entry.Current.Directory", folder);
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

std::shared_ptr<const Node> Transformation::with_shared_objects(const Variables& variables) const {
    std::string path = variables.expand(trimmed(document_->text_at("info/shared_objects_file")));
    if (path.empty()) {
        path = variables.expand(variables.find("KETTLE_SHARED_OBJECTS").value_or(kettle_folder() + "/shared.xml"));
    }
    // Kettle, too, runs without the file.
    if (std::error_code absent; !fs::exists(local_path(path), absent)) {
        return document_;
    }
    auto merged = std::make_shared<Node>(*document_);
    for (const Node& shared : load_document(local_path(path)).children) {
        if (same_name(shared.name, "connection") || same_name(shared.name, "step")) {
            share(*merged, shared, same_name(shared.name, "connection"));
        } else if (same_name(shared.name, "partitionschema")) {
            merged->add("info/partitionschemas/partitionschema") = shared; // the last of a name counts
        }
    }
    return merged;
}

} // namespace lather
