#include "engine/repository/transfer.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/document/document.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/paths.hpp"
#include "engine/repository/address.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

DocumentKind kind_of_root(const Node& document, const std::string& origin) {
    if (!same_name(document.name, "job") && !same_name(document.name, "transformation")) {
        throw Error(
            fmt::format("{} holds no transformation, job or repository export, but <{}>", origin, document.name));
    }
    return same_name(document.name, "job") ? DocumentKind::Job : DocumentKind::Transformation;
}

IncomingObject as_it_says(Node document, const std::string& file) {
    const DocumentKind kind = kind_of_root(document, file);
    std::string name(document.text_at(document_setting(kind, "name")));
    if (name.empty()) {
        name = base_name(file.substr(0, extension_start(file)));
    }
    RepositoryObject object{kind, std::string(document.text_at(document_setting(kind, "directory"))), name};
    return {std::move(object), std::move(document)};
}

/// Hands each document to `write`, and notes those that cannot be read or written.
ExportOutcome export_each(Repository& repository, std::string_view directory, const Cancellation& stop,
                          const std::function<void(IncomingObject&&)>& write) {
    ExportOutcome outcome;
    repository.read_each(repository.contents().under(directory), [&](const RepositoryObject& object, const auto& read) {
        stop.check();
        try {
            write({object, read()});
            ++outcome.written;
        } catch (const Error& error) {
            outcome.refusals.emplace_back(error.what());
        }
    });
    return outcome;
}

} // namespace

std::vector<IncomingObject> read_for_import(const std::string& path) {
    std::vector<IncomingObject> found;
    if (status_of(path).is_folder()) {
        const auto folder = open_file_repository(path);
        folder->read_each(folder->contents().under("/"), [&](const RepositoryObject& object, const auto& read) {
            found.push_back({object, read()});
            found.back().object.kind = kind_of_root(found.back().document, path + object.id);
        });
    } else if (Node root = load_document(path); same_name(root.name, "repository")) {
        for (const std::string_view list : {"transformations/transformation", "jobs/job"}) {
            for (Node& document : take_all(root, list)) {
                found.push_back(as_it_says(std::move(document), path));
            }
        }
    } else {
        found.push_back(as_it_says(std::move(root), path));
    }
    if (found.empty()) {
        throw Error("there is no transformation or job in " + path);
    }
    return found;
}

ExportOutcome export_to_file(Repository& repository, std::string_view directory, const std::string& path,
                             const Cancellation& stop) {
    std::map<DocumentKind, std::string> lists;
    ExportOutcome outcome = export_each(repository, directory, stop, [&](IncomingObject&& each) {
        auto& [object, document] = each;
        element_at(document, document_setting(object.kind, "name")).text = object.name;
        element_at(document, document_setting(object.kind, "directory")).text = object.directory;
        const std::string xml = to_xml_document(document);
        lists[object.kind] += std::string_view(xml).substr(xml.find('\n') + 1);
    });
    FileJournal journal(stop);
    const auto file = journal.open(path, FileJournal::Mode::Replace);
    file->write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<repository>\n<transformations>\n");
    file->write(lists[DocumentKind::Transformation]);
    file->write("</transformations>\n<jobs>\n");
    file->write(lists[DocumentKind::Job]);
    file->write("</jobs>\n</repository>\n");
    file->finish();
    journal.commit();
    return outcome;
}

ExportOutcome export_to_folder(Repository& repository, std::string_view directory, const std::string& path,
                               bool replace, const Cancellation& stop) {
    const auto folder = open_file_repository(path);
    return export_each(repository, directory, stop, [&](IncomingObject&& each) {
        std::vector<IncomingObject> one;
        one.push_back(std::move(each));
        folder->save(std::move(one), {.replace = replace});
    });
}

} // namespace lather
