#include "wsdl/path.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "wsdl/xml/document.hpp"

#include <fmt/core.h>

namespace lather::wsdl {
namespace {

constexpr std::string_view header_mark = "header:";
constexpr std::size_t npos = std::string_view::npos;

std::size_t find_outside_braces(std::string_view text, char wanted) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == wanted) {
            return at;
        }
        if (text[at] == '{' && (at = text.find('}', at)) == npos) {
            break;
        }
    }
    return npos;
}

std::optional<Path::Step> parse_step(std::string_view text) {
    Path::Step step;
    step.attribute = text.starts_with('@');
    text.remove_prefix(step.attribute ? 1 : 0);
    if (const std::size_t close = text.find('}'); text.starts_with('{') && close != npos) {
        step.space = text.substr(1, close - 1);
        text.remove_prefix(close + 1);
    }
    if (const std::size_t open = text.find('['); text.ends_with(']') && open != npos) {
        const std::string_view digits = text.substr(open + 1, text.size() - open - 2);
        step.each = digits.empty();
        if (!step.each) {
            const std::int64_t index = parse_whole_number(digits).value_or(-1);
            if (index < 0) {
                return std::nullopt;
            }
            step.index = index;
        }
        text = text.substr(0, open);
    }
    step.name = text;
    return text.empty() ? std::nullopt : std::optional(step);
}

} // namespace

Path Path::parse(std::string_view text) {
    Path path;
    std::string_view rest = trimmed(text);
    path.header = rest.starts_with(header_mark);
    rest.remove_prefix(path.header ? header_mark.size() : 0);
    const char separator = find_outside_braces(rest, '/') == npos ? '.' : '/';
    rest.remove_prefix(rest.starts_with(separator) ? 1 : 0);
    while (!rest.empty()) {
        const std::size_t end = find_outside_braces(rest, separator);
        std::optional<Step> step = parse_step(rest.substr(0, end));
        if (!step || path.steps.size() == xml::most_depth) {
            throw Error(fmt::format("{} is not a path such as order.lines[0].price", in_quotes(text)));
        }
        path.steps.push_back(std::move(*step));
        rest = end == npos ? "" : rest.substr(end + 1);
    }
    return path;
}

std::string Path::to_string() const {
    std::string text(header ? header_mark : "");
    for (const Step& step : steps) {
        text.append(&step == steps.data() ? "" : ".").append(step.name);
    }
    return text;
}

} // namespace lather::wsdl
