#include "steps/entries/remote/file_server.hpp"

#include "engine/base/log.hpp"
#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lather {
namespace {

struct AccountPaths {
    std::string_view host;
    std::string_view port;
    std::string_view user;
    std::string_view password;
};

void describe_account(Spec& spec, FileServer::Account& account, const AccountPaths& paths, std::string_view help) {
    spec.location(paths.host, account.host, help);
    spec.integer(paths.port, account.port, "Its port.");
    spec.expanded(paths.user, account.user, "The user to log in to it as.");
    spec.secret(paths.password, account.password, "That user's password.");
}

void describe_server(Spec& spec, FileServer& server) {
    describe_account(spec, server.account, {"servername", "serverport|port", "username", "password"}, "The server.");
}

} // namespace

void FtpOptions::describe(Spec& spec) {
    describe_server(spec, server);
    spec.flag("binary", binary, "Leaves line ends as they are. A file with a zero byte is always sent so.");
    spec.integer("timeout", milliseconds, "Milliseconds that the server may stay silent. 0 is five minutes.");
    spec.flag("active", server.active, "Has the server open the data connections.");
    spec.expanded("control_encoding", server.name_encoding,
                  "The encoding of names. With Kettle's defaults, ISO-8859-1 and US-ASCII, their bytes are kept.");
    describe_account(spec, relay, {"proxy_host", "proxy_port", "proxy_username", "proxy_password"},
                     "An FTP proxy, at which the login is user@server.");
    describe_account(spec, server.proxy,
                     {"socksproxy_host", "socksproxy_port", "socksproxy_username", "socksproxy_password"},
                     "A SOCKS 5 proxy.");
}

FileServer FtpOptions::settings() const {
    FileServer settings = server;
    settings.text_mode = !binary;
    if (milliseconds > 0) {
        settings.silent_seconds = (milliseconds + 999L) / 1000;
    }
    if (same_name(server.name_encoding, "ISO-8859-1") || same_name(server.name_encoding, "US-ASCII")) {
        settings.name_encoding.clear();
    }
    if (!relay.host.empty()) {
        const auto appended = [](const std::string& word) { return word.empty() ? word : ' ' + word; };
        const FileServer::Account& own = server.account;
        const std::string at_server = own.user.ends_with('@' + own.host) ? "" : '@' + own.host;
        settings.account = {relay.host, relay.port == 0 ? own.port : relay.port,
                            own.user + at_server + appended(relay.user), own.password + appended(relay.password)};
    }
    return settings;
}

void SftpOptions::describe(Spec& spec) {
    describe_server(spec, server);
    spec.flag("usekeyfilename", uses_key, "Logs in with a private key.");
    location_if(uses_key, spec, "keyfilename", server.key_file, "The key's file.");
    spec.secret("keyfilepass", server.key_password, "The key's passphrase.");
    spec.location("known_hosts", server.known_hosts, "The file of trusted servers. Empty is ~/.ssh/known_hosts.");
    spec.expanded("host_key", server.host_key,
                  "A fingerprint to trust instead, such as SHA256:nThbg6kXUpJWGl7E1IGO...");
    spec.choice("compression", server.compresses, {{"none", false}, {"zlib", true}}, "Whether to compress.");
    spec.choice("proxyType", server.proxy_is_socks, {{"HTTP", false}, {"SOCKS5", true}}, "The kind of proxy.");
    describe_account(spec, server.proxy, {"proxyHost", "proxyPort", "proxyUsername", "proxyPassword"}, "A proxy.");
}

FileServer SftpOptions::settings() const {
    FileServer settings = server;
    settings.key_file = uses_key ? within("the key file", [&] { return absolute_path(server.key_file); }) : "";
    if (uses_key && !is_readable(settings.key_file)) {
        throw system_failure("cannot read the key file " + settings.key_file);
    }
    return settings;
}

std::string download_path(const std::string& folder, const std::string& name) {
    if (name.find_first_of("/\\") != std::string::npos) {
        throw Error(fmt::format("the server lists {}, which is no plain file name", in_quotes(name)));
    }
    return path_confined_to(folder, name);
}

void upload_files(RemoteFolder& folder, const std::vector<std::string>& paths, IfOnServer rule, const Log& log,
                  const std::function<void(const std::string& path)>& sent) {
    std::set<std::string> names;
    for (const std::string& path : paths) {
        if (!names.insert(base_name(path)).second) {
            throw Error(
                fmt::format("two files are named {}, and one would replace the other", in_quotes(base_name(path))));
        }
    }
    std::vector<std::string> there;
    try {
        there = folder.list_files();
    } catch (const Error& error) {
        // A drop folder takes files, and shows none.
        if (rule == IfOnServer::Skip) {
            throw;
        }
        log.detailed(error.what());
    }
    for (const std::string& path : paths) {
        const bool exists = std::ranges::binary_search(there, base_name(path));
        if (exists && rule == IfOnServer::Skip) {
            log.detailed("The server has " + base_name(path));
            continue;
        }
        folder.upload(path, base_name(path), exists);
        log.basic("Sent " + path);
        sent(path);
    }
}

} // namespace lather
