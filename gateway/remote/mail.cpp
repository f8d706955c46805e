#include "gateway/remote/mail.hpp"

#include "engine/io/paths.hpp"
#include "gateway/remote/mail_headers.hpp"
#include "gateway/remote/session.hpp"

namespace lather {
namespace {

using Mime = std::unique_ptr<curl_mime, decltype(&curl_mime_free)>;

std::string with_crlf(std::string_view text) {
    std::string lines;
    for (const char byte : text) {
        if (byte == '\n' && !lines.ends_with('\r')) {
            lines += '\r';
        }
        lines += byte;
    }
    return lines;
}

void add_text(curl_mime* parts, const MailMessage& message) {
    curl_mimepart* const part = curl_mime_addpart(parts);
    const std::string lines = with_crlf(message.text);
    curl_mime_data(part, lines.data(), lines.size());
    curl_mime_type(part, message.is_html ? "text/html; charset=UTF-8" : "text/plain; charset=UTF-8");
    curl_mime_encoder(part, "quoted-printable");
}

void add_file(curl_mime* parts, const MailPart& file, const std::vector<std::string>& headers) {
    curl_mimepart* const part = curl_mime_addpart(parts);
    if (file.path.empty()) {
        curl_mime_data(part, file.content.data(), file.content.size());
        curl_mime_filename(part, file.name.c_str()); // libcurl goes by it for the type.
    } else if (!status_of(file.path).is_file() || curl_mime_filedata(part, file.path.c_str()) != CURLE_OK) {
        throw Error(file.path + " is no file that can be read");
    }
    curl_slist* list = nullptr;
    for (const std::string& header : headers) {
        list = curl_slist_append(list, header.c_str());
    }
    curl_mime_headers(part, list, 1);
    curl_mime_encoder(part, "base64");
}

Mime body_of(const MailMessage& message, CURL* handle) {
    Mime body(curl_mime_init(handle), curl_mime_free);
    curl_mime* beside_text = body.get();
    if (!message.images.empty()) {
        curl_mimepart* const related = curl_mime_addpart(body.get());
        beside_text = curl_mime_init(handle);
        curl_mime_subparts(related, beside_text);
        curl_mime_type(related, "multipart/related");
    }
    add_text(beside_text, message);
    for (const MailPart& image : message.images) {
        add_file(beside_text, image, {content_id_header(image.name), "Content-Disposition: inline"});
    }
    for (const MailPart& attachment : message.attachments) {
        add_file(body.get(), attachment, {attachment_header(attachment.name)});
    }
    return body;
}

} // namespace

Mailer::Mailer(const Cancellation& cancellation) : session_(std::make_unique<CurlSession>(cancellation)) {}

Mailer::~Mailer() = default;

void Mailer::send(const MailServer& server, const MailMessage& message) {
    constexpr long silent_seconds = 300;
    const bool starts_secure = server.security == MailSecurity::Tls;
    const int usual_port = starts_secure ? 465 : 25;
    const std::string url =
        server_url(starts_secure ? "smtps" : "smtp", server.host, server.port == 0 ? usual_port : server.port);
    const MailHeading heading = heading_of(message);

    CurlSession& session = *session_;
    session.begin(url, silent_seconds);
    session.set<long>(CURLOPT_USE_SSL, server.security == MailSecurity::None ? CURLUSESSL_NONE : CURLUSESSL_ALL);
    session.set_text(CURLOPT_CAINFO, server.ca_file);
    if (!server.user.empty()) {
        session.set_text(CURLOPT_USERNAME, server.user);
        session.set_text(CURLOPT_PASSWORD, server.password);
    }
    session.set_text(CURLOPT_MAIL_FROM, heading.sender);
    session.set_list(CURLOPT_MAIL_RCPT, heading.recipients);
    session.set_list(CURLOPT_HTTPHEADER, heading.lines);
    const Mime body = body_of(message, session.handle());
    session.set(CURLOPT_MIMEPOST, body.get());
    try {
        session.perform();
    } catch (const CurlError& error) {
        throw Error(url + ": " + error.what() +
                    (error.code == CURLE_PEER_FAILED_VERIFICATION
                         ? "; to trust this server, name a PEM file with its certificate authority in the option "
                           "ca_file, or add that to the system's certificates"
                         : ""));
    }
}

} // namespace lather
