#pragma once

#include <optional>
#include <string_view>

namespace lather::xml {

/// Finds the tags of a UTF-8 document without building anything. It checks nothing: Document does, later.
class TagScanner {
public:
    struct Tag {
        std::string_view text; ///< from < to >
        std::size_t begin = 0;

        std::size_t end() const { return begin + text.size(); }
        bool opens() const { return text[1] != '/'; }
        bool closes() const { return text[1] == '/' || text[text.size() - 2] == '/'; }
        /// Of a tag that opens.
        std::string_view name() const { return text.substr(1, text.find_first_of(" \t\r\n/>") - 1); }
    };

    explicit TagScanner(std::string_view text) : text_(text) {}

    /// Nothing at the end, or where the text stops within a tag.
    [[gnu::always_inline]] std::optional<Tag> next() {
        while ((at_ = text_.find('<', at_)) < text_.size() - 1) {
            const std::size_t begin = at_;
            if (text_[begin + 1] == '!' || text_[begin + 1] == '?') {
                const std::string_view rest = text_.substr(begin);
                at_ = text_.find(rest.starts_with("<![") ? "]]>" : rest.starts_with("<!--") ? "-->" : ">", begin);
                continue;
            }
            while (++at_ < text_.size() && text_[at_] != '>') {
                if ((text_[at_] == '"' || text_[at_] == '\'') &&
                    (at_ = text_.find(text_[at_], at_ + 1)) == text_.npos) {
                    return std::nullopt;
                }
            }
            if (at_ < text_.size()) {
                return Tag{text_.substr(begin, ++at_ - begin), begin};
            }
        }
        return std::nullopt;
    }

private:
    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace lather::xml
