// Functions on String columns. Null gives null. The rules for one text at a time are in engine/value.
#pragma once

#include "engine/data/faults.hpp"

namespace lather {

Column joined(const Column& left, const Column& right);
/// Each text `counts` times over; as in Kettle, once for a negative count. A result past 100 MB is a Fault.
Column repeated(const Column& texts, const Column& counts, Faults& faults);
/// In UTF-16 units, and 0 for null.
Column text_lengths(const Column& texts);

/// What hexadecimal digits stand for: two for each character up to U+00FF, or four for each UTF-16 unit.
enum class HexUnit : std::uint8_t { Byte = 2, Char = 4 };

Column hex_encoded(const Column& texts, HexUnit unit, Faults& faults);
/// Zeros may be missing at the start.
Column hex_decoded(const Column& texts, HexUnit unit, Faults& faults);

} // namespace lather
