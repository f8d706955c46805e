#include "engine/database/sql_template.hpp"

#include "engine/base/text.hpp"
#include "engine/database/dialect.hpp"
#include "engine/database/sql_text.hpp"

#include <utility>

namespace lather {

SqlTemplate::SqlTemplate(std::string_view sql, DatabaseKind kind) : kind_(kind) {
    read(sql, false);
}

void SqlTemplate::read(std::string_view sql, bool in_dollars) {
    for (const auto& [piece, text] : sql_pieces(sql, kind_)) {
        if (piece == SqlPiece::Kind::Code || piece == SqlPiece::Kind::Comment || text.front() == '/') {
            add(text, {.in_comment = piece != SqlPiece::Kind::Code, .in_dollars = in_dollars});
        } else if (text.front() == '$') {
            // The body of a DO block, which has quotes of its own.
            const std::string_view tag = text.substr(0, text.find('$', 1) + 1);
            const bool closed = text.size() >= 2 * tag.size() && text.ends_with(tag);
            dollar_tags_.emplace_back(tag);
            tail_ += tag;
            read(text.substr(tag.size(), text.size() - (closed ? 2 : 1) * tag.size()), true);
            tail_ += closed ? tag : "";
        } else {
            add(text, {.quote = text.front() == '[' ? ']' : text.front(),
                       .backslashes = piece == SqlPiece::Kind::Literal &&
                                      has_backslash_escapes(sql, text.data() - sql.data(), kind_),
                       .in_dollars = in_dollars});
        }
    }
}

void SqlTemplate::add(std::string_view text, Mark place) {
    for (const char each : text) {
        if (each == '?') {
            place.before = std::exchange(tail_, {});
            marks_.push_back(place);
        } else {
            tail_ += each;
        }
    }
}

std::string SqlTemplate::filled(std::span<const Filling> fillings) const {
    std::string sql;
    for (std::size_t index = 0; index < marks_.size(); ++index) {
        const Mark& mark = marks_[index];
        const auto [text, as_literal] = fillings[index];
        sql += mark.before;
        const std::size_t start = sql.size();
        if (mark.quote != 0) {
            for (const char each : text) {
                sql.append(each == mark.quote || (mark.backslashes && each == '\\') ? 2 : 1, each);
            }
        } else if (!mark.in_comment) {
            // Two minus signs would begin a comment.
            sql += sql.ends_with('-') && text.starts_with('-') ? " " : "";
            sql += as_literal ? Dialect(kind_).literal(text) : std::string(text);
        }
        // The tag might also be made up of this text and its neighbours.
        if (mark.in_dollars && !text.empty()) {
            const std::string& after = index + 1 < marks_.size() ? marks_[index + 1].before : tail_;
            for (const std::string& tag : dollar_tags_) {
                const std::size_t reach = std::min(start, tag.size() - 1);
                if ((sql.substr(start - reach) + after.substr(0, tag.size() - 1)).find(tag) != std::string::npos) {
                    throw ValueError(in_quotes(text) + " would end the SQL's " + tag + " quotes");
                }
            }
        }
    }
    return sql + tail_;
}

} // namespace lather
