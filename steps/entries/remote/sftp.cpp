#include "engine/base/log.hpp"
#include "engine/base/text.hpp"
#include "steps/entries/remote/file_server.hpp"
#include "steps/entries/result_texts.hpp"

#include <set>

namespace lather {
namespace {

std::set<std::string> names_in_rows(const Result& result, const Environment& environment) {
    std::set<std::string> names;
    for (const auto& row : result_texts(result, environment, 1, 1)) {
        names.insert(row.front());
    }
    names.erase("");
    return names;
}

struct SftpGet {
    SftpOptions sftp;
    std::string remote_path;
    bool from_rows = false;
    std::string wildcard;
    std::string target;
    bool creates_target = false;
    bool removes = false;
    bool adds_to_result = true;

    void describe(Spec& spec) {
        sftp.describe(spec);
        spec.location("sftpdirectory", remote_path, "The folder on the server.");
        spec.expanded("wildcard", wildcard, "A regular expression for the names to take.");
        spec.flag("copyprevious", from_rows, "Takes the names in the first field of the result rows instead.");
        spec.location("targetdirectory", target, "The local folder. Files in it are replaced.");
        spec.flag("createtargetfolder", creates_target, "Makes that folder.");
        spec.flag("remove", removes, "Deletes each file from the server once it is on the local disk.");
        spec.flag("isaddresult", adds_to_result, "Adds the local files to the result.");
    }

    bool execute(EntryContext& context, Result& result) const {
        if (from_rows && result.rows.empty()) {
            return true;
        }
        const std::set<std::string> named = from_rows ? names_in_rows(result, context) : std::set<std::string>();
        NameFilter filter(from_rows ? "" : wildcard);
        const std::string local_folder = require_folder(target, creates_target);
        RemoteFolder remote(sftp.settings(), remote_path, context.cancellation());
        result.files_retrieved = 0;
        for (const std::string& name : remote.list_files()) {
            if (!(from_rows ? named.contains(name) : filter.takes(name))) {
                continue;
            }
            const std::string path = download_path(local_folder, name);
            remote.download(name, path);
            context.log().basic("Fetched " + path);
            ++result.files_retrieved;
            if (adds_to_result) {
                result.files.add(result_file(context, path));
            }
            if (removes) {
                flush_to_disk(path);
                remote.remove(name);
            }
        }
        return true;
    }
};

struct SftpPut {
    SftpOptions sftp;
    bool from_rows = false;
    bool from_files = false;
    std::string local_folder;
    std::string wildcard;
    bool succeeds_with_none = false;
    std::string remote_path;
    bool creates_remote_folder = false;
    bool removes = false;
    Afterwards afterwards;
    bool adds_to_result = false;

    void describe(Spec& spec) {
        sftp.describe(spec);
        spec.flag("copyprevious", from_rows, "Sends the files that the first field of the result rows names.");
        spec.flag("copypreviousfiles", from_files, "Sends the files of the result.");
        location_if(!from_rows && !from_files, spec, "localdirectory", local_folder, "Otherwise, the local folder.");
        spec.expanded("wildcard", wildcard, "A regular expression for the names to take in it.");
        spec.flag("successWhenNoFile", succeeds_with_none, "Succeeds even if there is no file at all.");
        spec.location("sftpdirectory", remote_path, "The folder on the server.");
        spec.flag("createRemoteFolder", creates_remote_folder, "Makes that folder.");
        afterwards.describe(spec, "aftersftpput", "destinationfolder", "createdestinationfolder");
        spec.flag("remove", removes, "Deletes each file afterwards, as older files say it.");
        spec.flag("addFilenameResut", adds_to_result, "Adds the files that stay to the result.");
    }

    bool execute(EntryContext& context, Result& result) const {
        if ((from_rows && result.rows.empty()) || (from_files && result.files.all().empty())) {
            return true;
        }
        Afterwards after = afterwards;
        if (removes && after.action == Afterwards::Action::Keep) {
            after.action = Afterwards::Action::Delete;
        }
        after.prepare();
        const bool is_handed = from_rows || from_files;
        std::vector<std::string> paths = is_handed ? handed_files(context, result) : folder_files(after, context);
        if (paths.empty() && !succeeds_with_none) {
            throw Error("there is no file to send");
        }
        NameFilter filter(is_handed ? "" : wildcard);
        std::erase_if(paths, [&](const std::string& path) { return !filter.takes(base_name(path)); });

        RemoteFolder remote(sftp.settings(), remote_path, context.cancellation());
        if (!remote.folder_exists()) {
            if (!creates_remote_folder) {
                throw Error("the server has no folder " + in_quotes(remote_path));
            }
            remote.create_folder();
        }
        upload_files(remote, paths, IfOnServer::Replace, context.log(), [&](const std::string& path) {
            after.apply(path, context);
            if (adds_to_result && after.action == Afterwards::Action::Keep) {
                result.files.add(result_file(context, path));
            }
        });
        return true;
    }

    std::vector<std::string> folder_files(const Afterwards& after, const EntryContext& context) const {
        const FileQuery query{.name = require_folder(local_folder, false),
                              .for_removal = after.action != Afterwards::Action::Keep};
        std::vector<std::string> paths;
        for (const ListedFile& file : list_files(query, context.cancellation())) {
            paths.push_back(file.path);
        }
        return paths;
    }

    std::vector<std::string> handed_files(const EntryContext& context, const Result& result) const {
        std::set<std::string> named;
        for (const std::string& name : from_rows ? names_in_rows(result, context) : std::set<std::string>()) {
            named.insert(absolute_path(name));
        }
        for (const ResultFile& file : from_files ? result.files.all() : std::span<const ResultFile>()) {
            named.insert(file.path);
        }
        std::vector<std::string> paths;
        for (const std::string& path : named) {
            if (status_of(path).exists()) {
                paths.push_back(path);
            } else {
                context.log().warning(path + " does not exist, and is not sent");
            }
        }
        return paths;
    }
};

} // namespace

EntryType sftp_entry() {
    return entry_type<SftpGet>({
        .id = "SFTP",
        .title = "Get a file with SFTP",
        .summary = "Fetches the files in a folder of an SFTP server.",
        .notes = "Unlike Kettle, it talks only to a server whose key is in known_hosts or host_key; the refusal shows "
                 "the key and how to trust it. Use Ed25519 or ECDSA keys: with Debian 12's libssh2, an RSA key signs "
                 "by SHA-1, which newer servers refuse. A local file appears whole or not at all. A listed name with "
                 "a slash in it is an error.",
    });
}

EntryType sftp_put_entry() {
    return entry_type<SftpPut>({
        .id = "SFTPPUT",
        .title = "Put a file with SFTP",
        .summary = "Sends local files to a folder of an SFTP server.",
        .notes = "Keys are checked as in Get a file with SFTP. A file that the server has is replaced by renaming, "
                 "once the new one has arrived. What a failed transfer left is deleted, if the server still answers. "
                 "Two files of one name are an error.",
    });
}

} // namespace lather
