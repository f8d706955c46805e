#include "engine/base/log.hpp"
#include "engine/base/text.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/remote/file_server.hpp"

#include <algorithm>

namespace lather {
namespace {

std::string with_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

struct FtpGet {
    enum class IfExists { Skip, UniqueName, Fail };

    FtpOptions ftp;
    std::string remote_path;
    std::string wildcard;
    std::string target;
    NameStamp stamp;
    bool only_new = false;
    IfExists if_exists = IfExists::Skip;
    bool removes = false;
    bool moves = false;
    std::string move_path;
    bool creates_move_folder = false;
    bool adds_to_result = true;
    SuccessRule rule;

    void describe(Spec& spec) {
        ftp.describe(spec);
        spec.location("ftpdirectory", remote_path, "The folder on the server.");
        spec.expanded("wildcard", wildcard, "A regular expression for the names to take.");
        spec.location("targetdirectory", target, "The local folder.");
        stamp.describe(spec, {.date = "adddate", .time = "addtime"});
        spec.flag("only_new", only_new, "Replaces no local file.");
        spec.choice("ifFileExists", if_exists,
                    {{"ifFileExistsSkip", IfExists::Skip},
                     {"ifFileExistsCreateUniq", IfExists::UniqueName},
                     {"ifFileExistsFail", IfExists::Fail}},
                    "What it then does if one exists.");
        spec.flag("remove", removes, "Deletes each file from the server once it is on the local disk.");
        spec.flag("movefiles", moves, "Moves it to another folder on the server instead.");
        location_if(moves, spec, "movetodirectory", move_path, "That folder, as seen from the first.");
        spec.flag("createmovefolder", creates_move_folder, "Makes that folder.");
        spec.flag("isaddresult", adds_to_result, "Adds the local files to the result.");
        rule.describe(spec, "nr_limit");
    }

    bool execute(EntryContext& context, Result& result) const {
        const std::string local_folder = require_folder(target, false);
        NameFilter filter(wildcard);
        RemoteFolder remote(ftp.settings(), with_slashes(remote_path), context.cancellation());
        const std::vector<std::string> names = remote.list_files();
        if (moves) {
            prepare_move_folder(remote);
        }
        Attempts attempts(context, result, rule);
        for (const std::string& name : names) {
            if (filter.takes(name)) {
                attempts.run([&] { fetch(remote, name, local_folder, context, result, attempts); });
            }
        }
        result.files_retrieved = attempts.done();
        return attempts.succeeded();
    }

    void prepare_move_folder(RemoteFolder& remote) const {
        if (trimmed(move_path).empty()) {
            throw Error("the folder to move files to has no name");
        }
        if (creates_move_folder) {
            remote.create_folder(with_slashes(move_path));
        } else if (!remote.folder_exists(with_slashes(move_path))) {
            throw Error("the server has no folder " + in_quotes(move_path));
        }
    }

    void fetch(RemoteFolder& remote, const std::string& name, const std::string& local_folder, EntryContext& context,
               Result& result, Attempts& attempts) const {
        std::string path = stamp.stamped(download_path(local_folder, name), context);
        if (only_new && status_of(path).exists()) {
            if (if_exists == IfExists::Skip) {
                context.log().detailed(path + " exists, and is kept");
                return;
            }
            path = if_exists == IfExists::Fail ? throw Error(path + " exists") : unique_path(path, context);
        }
        remote.download(name, path);
        context.log().basic("Fetched " + path);
        attempts.count_done();
        if (adds_to_result) {
            result.files.add(result_file(context, path));
        }
        if (removes) {
            flush_to_disk(path);
            remote.remove(name);
        } else if (moves) {
            remote.rename(name, path_in(with_slashes(move_path), name));
        }
    }
};

struct FtpPut {
    FtpOptions ftp;
    FileQuery sources;
    std::string remote_path;
    bool only_new = false;
    bool removes = false;

    void describe(Spec& spec) {
        ftp.describe(spec);
        spec.location("localDirectory", sources.name, "The local folder.");
        spec.expanded("wildcard", sources.wildcard, "A regular expression for the names to take.");
        spec.location("remoteDirectory", remote_path, "The folder on the server.");
        spec.flag("only_new", only_new, "Skips the files that the server has.");
        spec.flag("remove", removes, "Deletes each local file once it has been sent.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        const FileQuery query{
            .name = require_folder(sources.name, false), .wildcard = sources.wildcard, .for_removal = removes};
        std::vector<std::string> paths;
        std::ranges::transform(list_files(query, context.cancellation()), std::back_inserter(paths), &ListedFile::path);
        RemoteFolder remote(ftp.settings(), with_slashes(remote_path), context.cancellation());
        if (!remote.folder_exists()) {
            throw Error("the server has no folder " + in_quotes(remote_path));
        }
        upload_files(remote, paths, only_new ? IfOnServer::Skip : IfOnServer::Replace, context.log(),
                     [&](const std::string& path) {
                         if (removes) {
                             delete_file(path);
                         }
                     });
        return true;
    }
};

} // namespace

EntryType ftp_entry() {
    return entry_type<FtpGet>({
        .id = "FTP",
        .title = "Get a file with FTP",
        .summary = "Fetches the files in a folder of an FTP server.",
        .notes = "A local file appears whole or not at all. A listed name with a slash in it is an error. A server "
                 "that cannot be reached fails the entry, whatever the success condition. FTP sends the password and "
                 "the files unencrypted.",
    });
}

EntryType ftp_put_entry() {
    return entry_type<FtpPut>({
        .id = "FTP_PUT",
        .title = "Put a file with FTP",
        .summary = "Sends the files in a local folder to an FTP server.",
        .notes = "A file that the server has is replaced by renaming, once the new one has arrived. What a failed "
                 "transfer left is deleted, if the server still answers. FTP sends the password and the files "
                 "unencrypted.",
    });
}

} // namespace lather
