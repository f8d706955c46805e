// Spells a message's headers so that whatever users wrote stays text.
#pragma once

#include "gateway/remote/mail.hpp"

namespace lather {

/// Who a message is from and for, as SMTP and its headers say it.
struct MailHeading {
    std::string sender;
    std::vector<std::string> recipients;
    std::vector<std::string> lines;
};

/// Throws Error for a malformed address, and if there is no sender or no recipient.
MailHeading heading_of(const MailMessage& message);

std::string attachment_header(std::string_view file_name);
std::string content_id_header(std::string_view id);

} // namespace lather
