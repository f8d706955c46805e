#pragma once

#include <memory>
#include <string>
#include <vector>

namespace lather {

class Cancellation;
class CurlSession;

enum class MailSecurity { None, StartTls, Tls };

struct MailServer {
    std::string host;
    int port = 0; ///< 0 for 25, or 465 with Tls
    MailSecurity security = MailSecurity::None;
    std::string user; ///< empty for no login
    std::string password;
    std::string ca_file; ///< to trust instead of the system's authorities
};

/// An attachment or image: the file at `path`, or else `content`.
struct MailPart {
    std::string name; ///< an attachment's file name, or an image's content id
    std::string path;
    std::string content;
};

/// Lists of addresses are as people type them: parted by blanks, commas or semicolons, each perhaps as `Name
/// <address>`.
struct MailMessage {
    std::string from;
    std::string from_name;
    std::string to;
    std::string cc;
    std::string bcc;
    std::string reply_to;
    std::string subject;
    std::vector<std::pair<std::string, std::string>> headers; ///< further ones; those with no value are left out
    std::string text;
    bool is_html = false;
    std::vector<MailPart> attachments;
    std::vector<MailPart> images;
};

/// Sends mail over SMTP, keeping the connection for the next message. For one thread.
class Mailer {
public:
    explicit Mailer(const Cancellation& cancellation);
    ~Mailer();

    /// To all of its recipients or to none. No text in it can add a header or a recipient. Errors name the server.
    void send(const MailServer& server, const MailMessage& message);

private:
    std::unique_ptr<CurlSession> session_;
};

} // namespace lather
