// What the entries for FTP and SFTP have in common.
#pragma once

#include "gateway/remote/remote_folder.hpp"
#include "steps/entries/file_options.hpp"

namespace lather {

struct FtpOptions {
    FileServer server{.account{.port = 21}, .proxy{.port = 1080}, .proxy_is_socks = true};
    FileServer::Account relay{.port = 21};
    bool binary = false;
    int milliseconds = 0;

    void describe(Spec& spec);
    FileServer settings() const;
};

struct SftpOptions {
    FileServer server{.protocol = FileServer::Protocol::Sftp, .account{.port = 22}};
    bool uses_key = false;

    void describe(Spec& spec);
    FileServer settings() const;
};

/// Where a file that a server listed belongs. Throws Error if its name is more than a name.
std::string download_path(const std::string& folder, const std::string& name);

/// What an upload does about a file that the server has.
enum class IfOnServer { Replace, Skip };

/// Sends files into a folder that exists, under their base names, and calls `sent` after each.
void upload_files(RemoteFolder& folder, const std::vector<std::string>& paths, IfOnServer rule, const Log& log,
                  const std::function<void(const std::string& path)>& sent);

} // namespace lather
