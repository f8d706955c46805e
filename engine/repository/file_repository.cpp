#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/document/document.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/paths.hpp"
#include "engine/repository/repository.hpp"

#include <algorithm>
#include <filesystem>

namespace lather {
namespace {

namespace fs = std::filesystem;

class FileRepository final : public Repository {
public:
    FileRepository(const std::string& folder, bool read_only) : folder_(absolute_path(folder)), read_only_(read_only) {}

    RepositoryContents contents() override {
        if (!status_of(folder_).is_folder()) {
            throw Error("there is no folder " + folder_);
        }
        RepositoryContents found;
        connection_files_.clear();
        list(found, "/");
        std::ranges::sort(found.directories);
        return found;
    }

    void read_each(std::span<const RepositoryObject> objects, const Visitor& visit) override {
        const RepositoryContents listed = contents();
        for (const RepositoryObject& object : objects) {
            visit(object, [&] {
                Node document = with_connections(load_document(folder_ + object.id));
                name_children(object.kind, document, listed);
                return document;
            });
        }
    }

private:
    void list(RepositoryContents& found, const std::string& directory) {
        found.directories.push_back(directory);
        std::error_code failure;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_ + directory, failure)) {
            const std::string name = entry.path().filename();
            const std::string path = path_in(directory, name);
            const std::string extension = ascii_lower(entry.path().extension().string());
            if (name.starts_with('.')) {
                continue;
            }
            if (status_of(entry.path()).is_folder()) {
                if (!leads_back(entry)) {
                    list(found, path);
                }
            } else if (extension == ".ktr" || extension == ".kjb") {
                const auto kind = extension == ".kjb" ? DocumentKind::Job : DocumentKind::Transformation;
                found.objects.push_back({kind, directory, entry.path().stem(), path});
            } else if (extension == ".kdb" && directory == "/") {
                connection_files_.push_back(entry.path());
            }
        }
        if (failure && (directory == "/" || failure != std::errc::permission_denied)) {
            throw Error("cannot list " + folder_ + directory + ": " + failure.message());
        }
    }

    /// Whether it is a link to a folder that it lies in.
    static bool leads_back(const fs::directory_entry& entry) {
        bool found = false;
        for (fs::path above = entry.path(); entry.is_symlink() && above.has_relative_path();) {
            above = above.parent_path();
            found = found || is_same_file(above, entry.path());
        }
        return found;
    }

    /// As in Kettle, the repository's connection takes the place of the document's own of that name.
    Node with_connections(Node document) {
        for (const std::string& file : connection_files_) {
            const auto connection = read(file);
            std::erase_if(document.children, [&](const Node& own) {
                return own.name == "connection" && same_name(own.text_at("name"), connection->text_at("name"));
            });
            document.children.push_back(*connection);
        }
        return document;
    }

    StoredDocument load(const RepositoryObject& object) override {
        const std::string file = folder_ + object.id;
        auto& [as_read, completed] = loaded_[file];
        if (const auto document = read(file); document != as_read) {
            completed = std::make_shared<const Node>(with_connections(*document));
            as_read = document;
        }
        return {completed, {file, object.directory}};
    }

    std::vector<std::string> store(std::vector<IncomingObject>& incoming, const SaveOptions& options) override {
        if (read_only_) {
            throw Error("the repository is marked as read-only");
        }
        FileJournal journal(Cancellation{});
        for (const auto& [object, document] : incoming) {
            if (object.name.find('/') != std::string::npos) {
                throw Error(object.title() + " has a slash in its name, which a file cannot have");
            }
            const std::string path = folder_ + object.path() + (object.kind == DocumentKind::Job ? ".kjb" : ".ktr");
            if (status_of(path).exists()) {
                require_may_replace(object, options);
            }
            journal.create_parent_folder(path);
            const auto file = journal.open(path, FileJournal::Mode::Replace);
            file->write(to_xml_document(document));
            file->finish();
        }
        journal.commit();
        return {};
    }

    std::string folder_;
    bool read_only_;
    std::vector<std::string> connection_files_;
    std::map<std::string, std::pair<std::shared_ptr<const Node>, std::shared_ptr<const Node>>> loaded_;
};

} // namespace

std::unique_ptr<Repository> open_file_repository(const std::string& folder, bool read_only) {
    return std::make_unique<FileRepository>(folder, read_only);
}

} // namespace lather
