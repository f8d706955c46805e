#include "gateway/remote/remote_folder.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_actions.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/paths.hpp"
#include "engine/value/regex.hpp"
#include "gateway/http/url.hpp"
#include "gateway/remote/host_key.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

namespace lather {
namespace {

/// Ends a download in text mode, which would damage the file.
struct NotText {};

bool starts_as_text(const std::string& path, const Cancellation& cancellation) {
    std::string start(std::size_t{64} << 10, '\0');
    start.resize(open_input(path, cancellation)->read(start));
    return start.find('\0') == std::string::npos;
}

/// The name in a line of a long listing, as Unix and Windows servers write them, if it is a folder's.
std::optional<std::string> folder_in(std::string_view line) {
    static const Regex folder(R"((?:d[-rwxsStT]{9}.*?\s\d+\s+(?:\S+\s+\d+\s+[\d:]{4,5}|[\d-]{10} [\d:]{5}) )"
                              R"(|[\d-]+\s+[\d:]+\s*(?:[AP]M)?\s+<DIR>\s+)(.+))");
    // One character for each byte, whatever the server's encoding.
    const Charset bytewise("ISO-8859-1");
    const std::string text = bytewise.decode(line);
    Matcher matcher(folder);
    return matcher.matches(text) ? std::optional(bytewise.encode(matcher.group(1).value_or(""))) : std::nullopt;
}

std::string sftp_quoted(std::string_view path) {
    std::string quoted = "\"";
    for (const char byte : path) {
        quoted.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    }
    return quoted + '"';
}

std::string hidden_name() {
    std::random_device random;
    return fmt::format(".lather-{:08x}{:08x}", random(), random());
}

} // namespace

/// Spells requests for either protocol. Paths are as users name them, from the folder.
class RemoteFolder::Connection {
public:
    const FileServer server;
    const Cancellation cancellation;
    CurlSession session{cancellation};

    Connection(FileServer settings, std::string_view folder, Cancellation stop)
        : server(std::move(settings)), cancellation(std::move(stop)), folder_(folder),
          root_(server_url(is_ftp() ? "ftp" : "sftp", server.account.host, server.account.port)) {
        require_one_line("the user or password", server.account.user + server.account.password);
    }

    bool is_ftp() const { return server.protocol == FileServer::Protocol::Ftp; }

    /// A path that is empty or ends in a slash is a folder's.
    void begin(std::string_view path) {
        place_ = root_ + url_path(full_path(path));
        session.begin(place_, server.silent_seconds);
        session.set(CURLOPT_PATH_AS_IS, 1L);
        session.set_text(CURLOPT_USERNAME, server.account.user);
        session.set_text(CURLOPT_PASSWORD, server.account.password);
        if (const FileServer::Account& proxy = server.proxy; !proxy.host.empty()) {
            session.set_text(CURLOPT_PROXY,
                             server_url(server.proxy_is_socks ? "socks5h" : "http", proxy.host, proxy.port));
            session.set(CURLOPT_NOPROXY, "");
            session.set(CURLOPT_HTTPPROXYTUNNEL, server.proxy_is_socks ? 0L : 1L);
            session.set_text(CURLOPT_PROXYUSERNAME, proxy.user);
            session.set_text(CURLOPT_PROXYPASSWORD, proxy.password);
        }
        if (is_ftp()) {
            session.set_text(CURLOPT_FTPPORT, server.active ? "-" : "");
            return;
        }
        host_key_.apply(session);
        session.set<long>(CURLOPT_SSH_COMPRESSION, server.compresses);
        session.set<long>(CURLOPT_SSH_AUTH_TYPES, (server.key_file.empty() ? 0 : CURLSSH_AUTH_PUBLICKEY) |
                                                      CURLSSH_AUTH_PASSWORD | CURLSSH_AUTH_KEYBOARD);
        session.set_text(CURLOPT_SSH_PRIVATE_KEYFILE, server.key_file);
        session.set_text(CURLOPT_KEYPASSWD, server.key_password);
    }

    void perform() {
        try {
            session.perform();
        } catch (const CurlError& error) {
            std::string cause = host_key_.refusal().empty() ? error.what() : host_key_.refusal();
            if (error.code == CURLE_LOGIN_DENIED && !server.key_file.empty()) {
                cause += "; the user, key or passphrase is wrong, or the key is an RSA key, which Lather cannot use "
                         "with OpenSSH 8.8 or later (Ed25519 and ECDSA keys work)";
            }
            throw CurlError(fmt::format("{}: {}", percent_decoded(place_), cause), error.code);
        }
    }

    void begin_commands(const std::vector<std::string>& commands) {
        begin({});
        session.set(CURLOPT_NOBODY, 1L);
        // In FTP, only the later ones are sent from inside the folder.
        session.set_list(is_ftp() ? CURLOPT_POSTQUOTE : CURLOPT_QUOTE, commands);
    }

    void begin_removing(std::string_view name) { begin_commands({(is_ftp() ? "DELE " : "rm ") + argument(name)}); }

    std::vector<std::string> renaming(std::string_view from, std::string_view to) const {
        if (is_ftp()) {
            return {"RNFR " + argument(from), "RNTO " + argument(to)};
        }
        return {fmt::format("rename {} {}", argument(from), argument(to))};
    }

    std::string full_path(std::string_view path) const {
        return path.starts_with('/') ? std::string(path) : path_in(folder_, path);
    }

    std::vector<std::string> read_listing(bool names_only) {
        constexpr std::size_t most_mebibytes = 256;
        std::string listing;
        begin({});
        session.set<long>(CURLOPT_DIRLISTONLY, names_only);
        session.receive_with([&](std::string_view bytes) {
            if ((listing += bytes).size() > most_mebibytes << 20) {
                throw Error(fmt::format("the server's listing is longer than {} MiB", most_mebibytes));
            }
        });
        perform();
        std::vector<std::string> lines;
        for (std::string_view line : split(listing, '\n')) {
            line.remove_suffix(line.ends_with('\r') ? 1 : 0);
            if (!line.empty()) {
                lines.emplace_back(line);
            }
        }
        return lines;
    }

    void store(const std::string& local_path, const std::string& name) {
        if (!status_of(local_path).is_file()) {
            throw Error(local_path + " is no ordinary file");
        }
        const std::unique_ptr<InputFile> file = open_input(local_path, Cancellation());
        begin(name);
        session.set<long>(CURLOPT_TRANSFERTEXT, server.text_mode && starts_as_text(local_path, cancellation));
        bool begun = false;
        bool cut_short = false;
        session.send_with([&](std::span<char> into) {
            begun = true;
            // Ending the file, and not the connection, spares the login before it can be deleted.
            cut_short = cancellation.requested();
            return cut_short ? 0 : file->read(into);
        });
        try {
            perform();
            if (cut_short) {
                throw Cancelled();
            }
        } catch (...) {
            if (begun) {
                discard(name);
            }
            throw;
        }
    }

    void discard(const std::string& name) {
        begin_removing(name);
        session.perform_briefly();
    }

private:
    std::string argument(std::string_view path) const {
        return is_ftp() ? encoded(path) : sftp_quoted(full_path(path));
    }

    std::string encoded(std::string_view path) const {
        require_one_line("the name " + in_quotes(path), path);
        return server.name_encoding.empty() ? std::string(path) : Charset(server.name_encoding).encode(path);
    }

    std::string url_path(std::string_view path) const {
        const bool is_absolute = path.starts_with('/');
        std::string url = is_ftp() ? (is_absolute ? "/%2F" : "") : (is_absolute ? "" : "/~");
        for (const std::string_view part : split(path, '/')) {
            url += part.empty() ? "" : '/' + percent_encoded(encoded(part));
        }
        return path.empty() || path.ends_with('/') ? url + '/' : url;
    }

    std::string folder_;
    std::string root_;
    std::string place_;
    HostKeyCheck host_key_{server};
};

RemoteFolder::RemoteFolder(FileServer server, std::string_view path, const Cancellation& cancellation)
    : connection_(std::make_unique<Connection>(std::move(server), path, cancellation)) {}

RemoteFolder::~RemoteFolder() = default;

// Long listings have no standard form, so they only tell which names are folders: no file is lost to a strange one.
std::vector<std::string> RemoteFolder::list_files() {
    std::set<std::string> folders{".", ".."};
    bool has_files = false;
    for (const std::string& line : connection_->read_listing(false)) {
        if (const auto folder = folder_in(line)) {
            folders.insert(*folder);
        } else if (!line.starts_with("total ")) {
            has_files = true;
        }
    }
    std::vector<std::string> names;
    // Some servers answer with an error if there is no name to give.
    for (std::string& name : has_files ? connection_->read_listing(true) : std::vector<std::string>()) {
        name.erase(0, name.starts_with("./") ? 2 : 0);
        if (!folders.contains(name)) {
            const std::string& encoding = connection_->server.name_encoding;
            names.push_back(encoding.empty() ? name : Charset(encoding).decode(name));
        }
    }
    std::ranges::sort(names);
    return names;
}

bool RemoteFolder::folder_exists(std::string_view path) {
    connection_->begin(path_in(path, {}));
    // FTP only enters the folder. SFTP has to open it, and is refused if it exists but may not be read.
    const bool is_ftp = connection_->is_ftp();
    connection_->session.set(is_ftp ? CURLOPT_NOBODY : CURLOPT_DIRLISTONLY, 1L);
    try {
        connection_->perform();
        return true;
    } catch (const CurlError& error) {
        if (error.code != CURLE_REMOTE_ACCESS_DENIED && error.code != CURLE_REMOTE_FILE_NOT_FOUND) {
            throw;
        }
        return !is_ftp && error.code == CURLE_REMOTE_ACCESS_DENIED;
    }
}

void RemoteFolder::create_folder(std::string_view path) {
    connection_->begin(path_in(path, {}));
    CurlSession& session = connection_->session;
    session.set(CURLOPT_NOBODY, 1L);
    if (connection_->is_ftp()) {
        session.set<long>(CURLOPT_FTP_CREATE_MISSING_DIRS, CURLFTP_CREATE_DIR_RETRY);
    } else {
        // A star lets a command fail, as it does for each parent that exists.
        const std::string whole = path_in(connection_->full_path(path), {});
        std::vector<std::string> commands;
        for (std::size_t end = whole.find('/', 1); end != std::string::npos; end = whole.find('/', end + 1)) {
            commands.push_back((end + 1 < whole.size() ? "*mkdir " : "mkdir ") + sftp_quoted(whole.substr(0, end)));
        }
        session.set_list(CURLOPT_QUOTE, commands);
    }
    connection_->perform();
}

void RemoteFolder::download(const std::string& name, const std::string& local_path) {
    const auto fetch = [&](bool as_text) {
        replace_file(local_path, [&](const Descriptor& file) {
            connection_->begin(name);
            connection_->session.set<long>(CURLOPT_TRANSFERTEXT, as_text);
            connection_->session.receive_with([&](std::string_view bytes) {
                if (as_text && bytes.find('\0') != std::string_view::npos) {
                    throw NotText();
                }
                file.write_all(bytes);
            });
            connection_->perform();
        });
    };
    try {
        fetch(connection_->server.text_mode);
    } catch (const NotText&) {
        fetch(false);
    }
}

void RemoteFolder::upload(const std::string& local_path, const std::string& name, bool replaces) {
    if (!replaces) {
        connection_->store(local_path, name);
        return;
    }
    // SFTP, and FTP on Windows, rename over no file, so the old one steps aside.
    const std::string fresh = hidden_name();
    const std::string old = hidden_name();
    connection_->store(local_path, fresh);
    try {
        std::vector<std::string> commands = connection_->renaming(name, old);
        std::ranges::move(connection_->renaming(fresh, name), std::back_inserter(commands));
        connection_->begin_commands(commands);
        connection_->perform();
    } catch (...) {
        connection_->begin_commands(connection_->renaming(old, name));
        connection_->session.perform_briefly();
        connection_->discard(fresh);
        throw;
    }
    remove(old);
}

void RemoteFolder::remove(const std::string& name) {
    connection_->begin_removing(name);
    connection_->perform();
}

void RemoteFolder::rename(const std::string& name, const std::string& new_path) {
    connection_->begin_commands(connection_->renaming(name, new_path));
    connection_->perform();
}

} // namespace lather
