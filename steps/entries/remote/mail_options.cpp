#include "steps/entries/remote/mail_options.hpp"

#include "engine/base/text.hpp"
#include "engine/data/converter.hpp"
#include "engine/data/java_text.hpp"
#include "engine/io/zip_archive.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/escaping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lather {
namespace {

std::string as_html(std::string_view plain) {
    std::string html;
    std::string buffer;
    for (const std::string_view line : split(plain, '\n')) {
        html.append(escaped_html(line, buffer)).append("<br>\n");
    }
    return html;
}

} // namespace

std::span<const MailTexts::Option> MailTexts::options() {
    using enum Spec::Kind;
    static constexpr Option all[] = {
        {"server", &MailTexts::server, Location, "The SMTP server."},
        {"port", &MailTexts::port, Location, "Its port. Empty is 25, or 465 with SSL."},
        {"auth_user", &MailTexts::user, Expanded, "The user to log in as."},
        {"auth_password", &MailTexts::password, Secret, "The user's password."},
        {"replyto", &MailTexts::from, Expanded, "The sender's address."},
        {"replytoname", &MailTexts::from_name, Expanded, "The sender's name."},
        {"destination", &MailTexts::to, Expanded, "The recipients, parted by blanks, commas or semicolons."},
        {"destinationCc", &MailTexts::cc, Expanded, "Those who get a copy."},
        {"destinationBCc", &MailTexts::bcc, Expanded, "Those who get a copy unseen."},
        {"replyToAddresses", &MailTexts::reply_to, Expanded, "Where replies go."},
        {"subject", &MailTexts::subject, Expanded, "The subject."},
        {"comment", &MailTexts::comment, Expanded, "The text."},
        {"contact_person", &MailTexts::contact_person, Expanded, "Whom to ask, for the end of the text."},
        {"contact_phone", &MailTexts::contact_phone, Expanded, "That person's telephone number."},
    };
    return all;
}

void MailTexts::describe(Spec& spec, bool as_fields) {
    for (const Option& option : options()) {
        // Spoon obscures even the name of the password's field.
        const bool is_field = as_fields && option.kind != Spec::Kind::Secret;
        spec.text(option.path, this->*option.member, option.help, is_field ? Spec::Kind::Field : option.kind);
    }
}

void MailStyle::describe(Spec& spec) {
    spec.flag("use_auth", logs_in, "Logs in to the server.");
    spec.flag("use_secure_auth", is_secure, "Encrypts the connection, and verifies the server's certificate.");
    spec.choice("secureconnectiontype", security, {{"SSL", MailSecurity::Tls}, {"TLS", MailSecurity::StartTls}},
                "From the first byte, or by STARTTLS, which the server must then offer.");
    spec.location("ca_file", ca_file, "A PEM file of the certificate authorities to trust, instead of the system's.");
    spec.flag("only_comment", only_comment, "Adds no details after the text.");
    spec.flag("include_date", adds_date, "Adds the date after the text.");
    spec.flag("use_HTML", is_html, "The text is HTML.");
    spec.flag("use_Priority", has_priority, "Sets the next three headers.");
    spec.choice("priority", priority, {{"high", 1}, {"normal", 2}, {"low", 3}}, "X-Priority: 1, 2 or 3.");
    spec.text("importance", importance, "Importance: low, normal or high.");
    spec.text("sensitivity", sensitivity, "Sensitivity: normal, personal, private or company-confidential.");
    spec.list("embeddedimages/embeddedimage", images, "Images, sent if the text refers to them.", [&](MailPart& image) {
        spec.location("image_name", image.path, "The image's file.");
        spec.expanded("content_id", image.name, "What follows cid: in the text.");
    });
}

MailServer MailStyle::server_of(const MailTexts& texts, const Environment& environment) const {
    const Value port = parse_constant(trimmed(texts.port), {"port", Type::Integer}, environment.conventions());
    if (logs_in && texts.user.empty()) {
        throw Error("the user to log in as is empty");
    }
    return {texts.server,
            is_null(port) ? 0 : static_cast<int>(std::clamp<std::int64_t>(std::get<std::int64_t>(port), -1, INT32_MAX)),
            is_secure ? security : MailSecurity::None,
            logs_in ? texts.user : "",
            texts.password,
            ca_file.empty() ? "" : absolute_path(ca_file)};
}

MailMessage MailStyle::message_of(const MailTexts& texts, std::string_view report,
                                  const Environment& environment) const {
    std::string details(only_comment ? "" : report);
    if (adds_date) {
        details += fmt::format("Message date: {}\n\n", mail_time(current_instant(), environment));
    }
    if (!only_comment && !(texts.contact_person.empty() && texts.contact_phone.empty())) {
        details += fmt::format("Contact: {}\nTelephone: {}\n", texts.contact_person, texts.contact_phone);
    }
    MailMessage message{texts.from, texts.from_name, texts.to, texts.cc, texts.bcc, texts.reply_to, texts.subject};
    message.is_html = is_html;
    message.text = texts.comment.empty() ? "" : texts.comment + "\n\n";
    message.text += is_html && !details.empty() ? as_html('\n' + details) : details;
    if (has_priority) {
        message.headers = {
            {"X-Priority", std::to_string(priority)}, {"Importance", importance}, {"Sensitivity", sensitivity}};
    }
    for (const MailPart& image : images) {
        if (texts.comment.find("cid:" + image.name) != std::string::npos) {
            message.images.push_back({image.name, absolute_path(image.path)});
        }
    }
    return message;
}

std::string mail_time(Instant time, const Environment& environment) {
    return NameStamp{.adds_own = true, .mask = std::string(compatible_date_mask)}.stamped({}, environment, time);
}

Attachments::Attachments(const std::vector<ListedFile>& files) {
    for (const ListedFile& file : files) {
        parts_.push_back({base_name(file.path), file.path});
    }
}

void Attachments::pack(std::string_view archive_name, const Environment& environment) {
    if (parts_.empty()) {
        return;
    }
    std::vector<FileToZip> files;
    std::set<std::string> names;
    for (const MailPart& part : parts_) {
        std::string name = part.name;
        for (int number = 2; !names.insert(name).second; ++number) {
            name = std::string(part.name).insert(extension_start(part.name), fmt::format("_{}", number));
        }
        files.push_back({part.path, name});
    }
    const std::string path = path_in(scratch_.emplace().path(), "files.zip");
    write_zip(path, ZipMode::Replace, files, ZipLevel::Usual, environment.cancellation());
    parts_ = {{base_name(archive_name.empty() ? path : archive_name), path}};
}

} // namespace lather
