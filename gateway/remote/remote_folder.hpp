#pragma once

#include <memory>
#include <string>
#include <vector>

namespace lather {

class Cancellation;

/// How to reach an FTP or SFTP server.
struct FileServer {
    enum class Protocol { Ftp, Sftp };

    struct Account {
        std::string host;
        int port = 0;
        std::string user;
        std::string password;
    };

    Protocol protocol = Protocol::Ftp;
    Account account;
    long silent_seconds = 300;
    Account proxy; ///< none if it has no host
    bool proxy_is_socks = false;

    // FTP
    bool active = false;
    bool text_mode = false;    ///< line ends are converted, except in a file with a zero byte
    std::string name_encoding; ///< empty passes names on as they are

    // SFTP
    std::string key_file;
    std::string key_password;
    bool compresses = false;
    std::string known_hosts; ///< empty for ~/.ssh/known_hosts
    std::string host_key;    ///< a SHA256 fingerprint to trust instead
};

/// One folder on a server, over one connection. For one thread. Errors name the server and the folder.
class RemoteFolder {
public:
    /// `path` is absolute, or starts from the user's home. Nothing is sent yet.
    RemoteFolder(FileServer server, std::string_view path, const Cancellation& cancellation);
    ~RemoteFolder();

    /// The names of all that is no folder, sorted. They are the server's word, and may be anything.
    std::vector<std::string> list_files();
    /// Of this folder, or of one named from it.
    bool folder_exists(std::string_view path = {});
    /// With its parents.
    void create_folder(std::string_view path = {});

    /// The local file appears whole or not at all.
    void download(const std::string& name, const std::string& local_path);
    /// If it fails, what had arrived is deleted. With `replaces`, the file there stays until the new one is whole.
    void upload(const std::string& local_path, const std::string& name, bool replaces);
    void remove(const std::string& name);
    /// `new_path` may start from this folder.
    void rename(const std::string& name, const std::string& new_path);

private:
    class Connection;
    std::unique_ptr<Connection> connection_;
};

} // namespace lather
