// A fast dump spells values as Java's toString does, whatever their masks.
#pragma once

#include "engine/data/converter.hpp"

#include <optional>

namespace lather {

/// The formatter of a field whose dump a mask can describe; none for the others.
std::optional<Converter> fast_dump_formatter(Field field, const Conventions& conventions);

/// For the fields that have no such formatter.
Column fast_dump(const Column& values, const Zone& zone);

} // namespace lather
