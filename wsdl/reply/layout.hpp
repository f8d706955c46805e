#pragma once

#include "engine/data/schema.hpp"
#include "wsdl/reply/row_options.hpp"
#include "wsdl/reply/survey.hpp"

namespace lather::wsdl {

/// Which element of a reply is a row, and which of its values is which column. Immutable, so safe on any thread.
class RowLayout {
public:
    /// What a column holds of the element or attribute at its place.
    enum class Reading {
        Value,       ///< its text; JSON if it turns out to hold elements
        OwnText,     ///< its text, since what else it holds has other columns
        List,        ///< it and its siblings of that name, as JSON
        Xml,         ///< its text; XML if it holds elements
        TypeName,    ///< its xsi:type
        ElementName, ///< which of several names it has
    };

    struct Source {
        const Shape* shape = nullptr;
        Reading reading = Reading::Value;
    };

    /// Throws Error for a path that the reply cannot have.
    RowLayout(Survey survey, const RowOptions& options);

    const Survey& survey() const { return survey_; }
    const Schema& schema() const { return schema_; }
    const std::vector<Source>& sources() const { return sources_; }
    /// From the reply's root down to the row.
    const std::vector<Shape*>& row_path() const { return row_path_; }
    const Shape& row() const { return *row_path_.back(); }
    /// For each slot, the index in row_path() of the nearest shape that it lies in.
    const std::vector<std::size_t>& slot_levels() const { return slot_levels_; }
    /// Whether every value of a row must have a column.
    bool takes_all() const { return takes_all_; }
    /// Whether a reply may show columns that the schema does not.
    bool is_open() const { return open_; }
    /// The lists beside the rows, unless the user has chosen the rows.
    const std::vector<const Shape*>& other_lists() const { return other_lists_; }
    /// The values beside the rows that say whether the call succeeded, likewise.
    const std::vector<const Shape*>& success_flags() const { return success_flags_; }
    /// Whether any element from the root down to the row is a list, or may be for all that is known.
    bool gives_list() const;
    /// Whether the replies are pages, and their columns may not tell one row from another.
    bool needs_fingerprints() const { return needs_fingerprints_; }

private:
    Shape& rows_for(const RowOptions& options) const;
    Shape& find_rows(const Path& path) const;
    void note_surroundings();
    void add_found_columns(bool parents);
    void add_chosen_column(const ColumnChoice& choice);
    void add_column(Shape& shape, Reading reading, Field field);
    Field field_of(const Shape& shape, Reading reading) const;

    Survey survey_;
    bool show_offsets_;
    Schema schema_;
    std::vector<Source> sources_;
    std::vector<Shape*> row_path_;
    std::vector<std::size_t> slot_levels_;
    std::vector<const Shape*> other_lists_;
    std::vector<const Shape*> success_flags_;
    bool needs_fingerprints_ = false;
    bool takes_all_ = false;
    bool open_ = false;
};

} // namespace lather::wsdl
