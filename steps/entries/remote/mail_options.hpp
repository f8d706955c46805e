// What the Mail job entry and the Mail step have in common.
#pragma once

#include "gateway/remote/mail.hpp"
#include "steps/entries/file_options.hpp"

namespace lather {

/// What may differ from one message to the next. The entry's options hold these, and the step's name their fields.
struct MailTexts {
    std::string server;
    std::string port;
    std::string user;
    std::string password;
    std::string from;
    std::string from_name;
    std::string to;
    std::string cc;
    std::string bcc;
    std::string reply_to;
    std::string subject;
    std::string comment;
    std::string contact_person;
    std::string contact_phone;

    struct Option {
        std::string_view path;
        std::string MailTexts::*member;
        Spec::Kind kind;
        std::string_view help;
    };
    static std::span<const Option> options();

    void describe(Spec& spec, bool as_fields);
};

/// How messages are sent and look.
struct MailStyle {
    bool logs_in = false;
    bool is_secure = false;
    MailSecurity security = MailSecurity::Tls;
    std::string ca_file;
    bool only_comment = false;
    bool adds_date = false;
    bool is_html = false;
    bool has_priority = false;
    int priority = 2;
    std::string importance;
    std::string sensitivity;
    std::vector<MailPart> images;

    void describe(Spec& spec);

    MailServer server_of(const MailTexts& texts, const Environment& environment) const;
    /// `report` is plain text that follows the comment.
    MailMessage message_of(const MailTexts& texts, std::string_view report, const Environment& environment) const;
};

/// As Kettle's mails show a time.
std::string mail_time(Instant time, const Environment& environment);

/// The attachments of one message, for as long as it is being sent.
class Attachments {
public:
    explicit Attachments(const std::vector<ListedFile>& files);

    /// Replaces them by one archive.
    void pack(std::string_view archive_name, const Environment& environment);
    const std::vector<MailPart>& parts() const { return parts_; }

private:
    std::vector<MailPart> parts_;
    std::optional<ScratchFolder> scratch_;
};

} // namespace lather
