#include "gateway/soap/attachments.hpp"

#include "engine/base/text.hpp"
#include "gateway/http/message.hpp"
#include "gateway/http/url.hpp"

#include <fmt/core.h>
#include <map>

namespace lather {
namespace {

constexpr std::string_view xop_namespace = "http://www.w3.org/2004/08/xop/include";

struct Part {
    std::string id;
    std::string type;
    bool base64 = false;
    std::string_view content;
};

std::string without_brackets(std::string_view id) {
    return std::string(id.starts_with('<') && id.ends_with('>') ? id.substr(1, id.size() - 2) : id);
}

/// `text` starts with the line break that ends its boundary.
Part parse_part(std::string_view text) {
    const std::size_t gap = text.find("\r\n\r\n");
    if (gap == std::string_view::npos) {
        throw Error("a MIME part has no blank line after its headers");
    }
    std::vector<HttpHeader> headers;
    for (const std::string_view line : split(text.substr(0, gap), '\n')) {
        if ((line.starts_with(' ') || line.starts_with('\t')) && !headers.empty()) {
            headers.back().value += trimmed(line);
        } else if (!trimmed(line).empty()) {
            headers.push_back(parse_header(line));
        }
    }
    const std::string encoding = ascii_lower(find_header(headers, "Content-Transfer-Encoding"));
    if (encoding == "quoted-printable") {
        throw Error("a MIME part is quoted-printable, which Lather does not read");
    }
    return {without_brackets(find_header(headers, "Content-ID")), std::string(find_header(headers, "Content-Type")),
            encoding == "base64", text.substr(gap + 4)};
}

std::vector<Part> split_parts(std::string_view body, const std::string& boundary) {
    const std::string delimiter = "\r\n--" + boundary;
    const std::size_t first = body.find(std::string_view(delimiter).substr(2));
    if (boundary.empty() || first == std::string_view::npos) {
        throw Error("the multipart message lacks its boundary");
    }
    body.remove_prefix(first + delimiter.size() - 2);
    std::vector<Part> parts;
    do {
        const std::size_t end = body.find(delimiter);
        if (end == std::string_view::npos) {
            throw Error("the multipart message is cut short");
        }
        parts.push_back(parse_part(body.substr(0, end)));
        body.remove_prefix(end + delimiter.size());
    } while (!body.starts_with("--"));
    return parts;
}

class Inliner {
public:
    Inliner(std::vector<Part>& parts, std::size_t message_size) : room_(16 * message_size + (1 << 20)) {
        for (Part& part : parts) {
            parts_.emplace(part.id, &part);
        }
    }

    void visit(xml::Element element) {
        const xml::Element first = xml::first_element(element);
        const bool included = xml::has_name(first, xop_namespace, "Include");
        const std::string_view link = (included ? first : element).attribute("href").value();
        if (included || (!first && link.starts_with("cid:"))) {
            const std::string content = base64_of(percent_decoded(link.substr(link.find(':') + 1)));
            element.remove_attribute("href");
            element.remove_children();
            element.text().set(content.c_str());
            return;
        }
        for (const xml::Element child : xml::Elements(element)) {
            visit(child);
        }
    }

private:
    std::string base64_of(const std::string& id) {
        const auto found = parts_.find(id);
        if (found == parts_.end()) {
            throw Error(fmt::format("the attachment {} is missing", in_quotes(id)));
        }
        const Part& part = *found->second;
        if (part.content.size() > room_) {
            throw Error("the attachments are referred to so often that they would pass 16 times the message's size");
        }
        room_ -= part.content.size();
        return part.base64 ? std::string(part.content) : to_base64(part.content);
    }

    std::map<std::string, const Part*> parts_;
    std::size_t room_;
};

} // namespace

bool is_multipart(std::string_view content_type) {
    return ascii_lower(content_type).starts_with("multipart/");
}

xml::Document parse_with_attachments(std::string_view body, std::string_view content_type) {
    std::vector<Part> parts = split_parts(body, header_parameter(content_type, "boundary"));
    const std::string start = without_brackets(header_parameter(content_type, "start"));
    const Part* root = &parts.front();
    for (const Part& part : parts) {
        if (!start.empty() && part.id == start) {
            root = &part;
        }
    }
    xml::Document document(root->base64 ? from_base64(root->content) : std::string(root->content),
                           header_parameter(root->type, "charset"));
    Inliner(parts, body.size()).visit(document.root());
    return document;
}

} // namespace lather
