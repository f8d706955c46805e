#pragma once

#include "engine/database/connection_settings.hpp"

#include <span>
#include <vector>

namespace lather {

/// SQL whose `?` marks, wherever they stand, are replaced by text. Text that lands between quotes is escaped.
class SqlTemplate {
public:
    struct Filling {
        std::string_view text;
        bool as_literal = false; ///< put in quotes, if the mark is in none
    };

    SqlTemplate(std::string_view sql, DatabaseKind kind);

    std::size_t marks() const { return marks_.size(); }
    /// There is a filling for each mark. Throws ValueError for text that cannot be kept inside its quotes.
    std::string filled(std::span<const Filling> fillings) const;

private:
    struct Mark {
        std::string before;
        bool in_comment = false;
        char quote = 0;
        bool backslashes = false;
        bool in_dollars = false;
    };

    void read(std::string_view sql, bool in_dollars);
    void add(std::string_view text, Mark place);

    DatabaseKind kind_;
    std::vector<Mark> marks_;
    std::string tail_;
    std::vector<std::string> dollar_tags_;
};

} // namespace lather
