// The one spelling of values that machines exchange: XML Schema's, which is also ISO 8601's and SQL's. No masks.
#pragma once

#include "engine/value/decimal.hpp"
#include "engine/value/value.hpp"
#include "engine/value/zone.hpp"

#include <string>
#include <string_view>

namespace lather::iso {

// Parsers skip blanks around the value, and throw a ValueError that quotes the text.

std::int64_t parse_integer(std::string_view text);
/// Also NaN, INF and Infinity, with a sign.
double parse_number(std::string_view text);
Decimal parse_decimal(std::string_view text);
/// true, false, 1, 0, t or f.
bool parse_boolean(std::string_view text);
/// A date, a time (on 1970-01-01), or both with a T or a blank between. Without Z or an offset, it is in `zone`.
Instant parse_instant(std::string_view text, const Zone& zone);
/// By type: text as it is, Binary from base64.
Value parse_value(std::string_view text, Type type, const Zone& zone);

void append_integer(std::string& text, std::int64_t number);
/// The shortest digits that read back the same; NaN, INF and -INF.
void append_number(std::string& text, double number);
/// 2024-01-31
void append_date(std::string& text, const CivilTime& time);
/// 10:20:30, then three, six or nine fraction digits where they are not zero.
void append_time(std::string& text, const CivilTime& time);
/// Both, with `separator` between.
void append_date_time(std::string& text, const CivilTime& time, char separator = 'T');
/// By type: a Date at midnight in `zone` has no time, other instants are zoneless, Binary is base64, null is empty.
std::string to_text(const Value& value, Type type, const Zone& zone);

} // namespace lather::iso
