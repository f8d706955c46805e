#include "gateway/remote/mail_headers.hpp"

#include "engine/base/text.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/date_writer.hpp"
#include "engine/value/regex.hpp"
#include "gateway/http/url.hpp"
#include "gateway/remote/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace lather {
namespace {

/// Whether the text can stand in a header as it is, also between quotes.
bool is_plain(std::string_view text) {
    constexpr std::size_t longest = 900;
    return text.size() <= longest && text.find("=?") == std::string_view::npos &&
           std::ranges::all_of(text,
                               [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; });
}

/// RFC 2047's words, each of whole characters and on a line of its own. Line breaks become blanks.
std::string encoded_words(std::string text) {
    std::erase(text, '\r');
    std::ranges::replace(text, '\n', ' ');
    constexpr std::size_t word_bytes = 39;
    std::vector<std::string> words;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
        end = std::min(start + word_bytes, text.size());
        while (end < text.size() && (text[end] & 0xC0) == 0x80) {
            ++end;
        }
        words.push_back(fmt::format("=?UTF-8?B?{}?=", to_base64(text.substr(start, end - start))));
    }
    return join(words, "\r\n ");
}

struct Mailbox {
    std::string name;
    std::string address;

    std::string spelled() const {
        return name.empty() ? address
                            : fmt::format("{} <{}>", is_plain(name) ? '"' + name + '"' : encoded_words(name), address);
    }
};

std::vector<Mailbox> mailboxes(std::string_view list) {
    list = trimmed(list);
    require_one_line("the address " + in_quotes(list), list);
    static const Regex item = [] {
        const std::string address = R"([^\s"<>()\[\]\\,;:@]+@[^\s"<>()\\,;@]+)";
        return Regex(fmt::format(R"re([\s,;]*(?:(?:"([^"]*)"\s*|([^"<>,;@]*))<({0})>|({0})|([^\s,;]+)))re", address));
    }();
    std::vector<Mailbox> found;
    Matcher matcher(item);
    for (bool more = matcher.find(list); more; more = matcher.find_next()) {
        if (const auto stray = matcher.group(5)) {
            throw Error(fmt::format("{} is no mail address", in_quotes(*stray)));
        }
        found.push_back({std::string(trimmed(matcher.group(1).value_or(matcher.group(2).value_or("")))),
                         std::string(matcher.group(3).value_or(matcher.group(4).value_or("")))});
    }
    return found;
}

void add_address_line(std::vector<std::string>& lines, std::string_view header, const std::vector<Mailbox>& boxes) {
    std::vector<std::string> spelled(boxes.size());
    std::ranges::transform(boxes, spelled.begin(), &Mailbox::spelled);
    if (!boxes.empty()) {
        lines.push_back(fmt::format("{}: {}", header, join(spelled, ",\r\n ")));
    }
}

void add_text_line(std::vector<std::string>& lines, std::string_view header, const std::string& text) {
    if (!trimmed(text).empty()) {
        lines.push_back(fmt::format("{}: {}", header, is_plain(text) ? text : encoded_words(text)));
    }
}

std::string date_line() {
    std::string line = "Date: ";
    DateWriter({"EEE, dd MMM yyyy HH:mm:ss Z", Type::Date, {}, {}}).append(line, current_instant());
    return line;
}

std::string id_line(std::string_view sender) {
    std::random_device random;
    return fmt::format("Message-ID: <{:08x}{:08x}{:08x}{}>", random(), random(), random(),
                       sender.substr(sender.find('@')));
}

} // namespace

MailHeading heading_of(const MailMessage& message) {
    std::vector<Mailbox> from = mailboxes(message.from);
    if (from.size() != 1) {
        throw Error(from.empty() ? "the sender's address is empty" : "there is more than one sender");
    }
    if (!message.from_name.empty()) {
        from.front().name = message.from_name;
    }
    MailHeading heading{from.front().address, {}, {date_line(), id_line(from.front().address)}};
    add_address_line(heading.lines, "From", from);
    add_address_line(heading.lines, "Reply-To", mailboxes(message.reply_to));
    for (const auto& [header, list] : {std::pair{"To", &message.to}, {"Cc", &message.cc}, {nullptr, &message.bcc}}) {
        const std::vector<Mailbox> boxes = mailboxes(*list);
        std::ranges::transform(boxes, std::back_inserter(heading.recipients), &Mailbox::address);
        if (header) {
            add_address_line(heading.lines, header, boxes);
        }
    }
    if (heading.recipients.empty()) {
        throw Error("the message has no recipient");
    }
    add_text_line(heading.lines, "Subject", message.subject);
    for (const auto& [header, text] : message.headers) {
        add_text_line(heading.lines, header, text);
    }
    return heading;
}

std::string attachment_header(std::string_view file_name) {
    return "Content-Disposition: attachment; " + (is_plain(file_name)
                                                      ? fmt::format("filename=\"{}\"", file_name)
                                                      : "filename*=UTF-8''" + percent_encoded(file_name));
}

std::string content_id_header(std::string_view id) {
    require_one_line("the content id " + in_quotes(id), id);
    return fmt::format("Content-ID: <{}>", id);
}

} // namespace lather
