#pragma once

#include "engine/data/converter.hpp"
#include "engine/step/spec.hpp"

namespace lather {

/// A field whose value is a piece of another field's text.
struct PieceOptions {
    Field field;
    std::string null_if;
    std::string if_null;

    void describe(Spec& spec);
};

/// Turns pieces of text into the values of such a field.
class PieceParser {
public:
    PieceParser(const PieceOptions& options, const Conventions& conventions);

    /// A String where the options give no type.
    const Field& field() const { return field_; }

    /// Appends a view of the piece, or what the options put for a missing one, to a String column for parse().
    void append(ColumnBuilder& pieces, std::optional<std::string_view> piece) const;
    Column parse(const Column& pieces, Faults& faults) const { return parser_(pieces, faults); }

private:
    bool stands_for_null(std::string_view piece) const;

    const PieceOptions& options_;
    Field field_;
    Converter parser_;
    bool missing_is_empty_;
};

} // namespace lather
