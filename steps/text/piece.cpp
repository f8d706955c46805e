#include "steps/text/piece.hpp"

#include "engine/base/text.hpp"
#include "engine/value/trim.hpp"

namespace lather {
namespace {

Field with_type(Field field) {
    field.type = field.type == Type::None ? Type::String : field.type;
    return field;
}

} // namespace

void PieceOptions::describe(Spec& spec) {
    describe_field(spec, field, {.trim = "trimtype"});
    spec.text("nullif", null_if, "A text that stands for null, in any case. With none, blanks alone do.");
    spec.text("ifnull", if_null, "The text to use for a piece that is missing or stands for null.");
}

PieceParser::PieceParser(const PieceOptions& options, const Conventions& conventions)
    : options_(options), field_(with_type(options.field)), parser_(Converter::parser(field_, conventions)),
      missing_is_empty_(field_.type == Type::String && !conventions.empty_is_null) {}

void PieceParser::append(ColumnBuilder& pieces, std::optional<std::string_view> piece) const {
    if (piece && !piece->empty() && !stands_for_null(*piece)) {
        pieces.append_view(*piece);
    } else if (!options_.if_null.empty() || missing_is_empty_) {
        pieces.append(std::string_view(options_.if_null));
    } else {
        pieces.append_null();
    }
}

bool PieceParser::stands_for_null(std::string_view piece) const {
    if (options_.null_if.empty()) {
        return only_blanks(piece);
    }
    return same_name(trim(piece, Trim::Right), trim(options_.null_if, Trim::Right));
}

} // namespace lather
