// The masks that Kettle uses where a field declares none.
#pragma once

#include "engine/value/conventions.hpp"
#include "engine/value/field.hpp"

namespace lather {

/// Empty for a type that has no masks.
std::string default_mask(Type type, const Conventions& conventions);

/// A field that a step makes up. A number gets the default mask, since with no mask it is padded to its length.
Field made_field(std::string name, Type type, const Conventions& conventions, int length = -1, int precision = -1);

/// What the field's values are written by: its own mask, or else one that fills its length, or else the default.
std::string writing_mask(const Field& field, const Conventions& conventions);
/// What text is read as `type` by.
std::string reading_mask(const Format& format, Type type, const Conventions& conventions);

} // namespace lather
