#pragma once

#include "engine/data/faults.hpp"
#include "engine/value/conventions.hpp"
#include "engine/value/field.hpp"

namespace lather {

/// Turns values of one field into another's type by Kettle's rules. Cheap to copy, and safe on any thread.
/// Masks are compiled once, here; a malformed one throws Error. Between types with no conversion only null passes.
class Converter {
public:
    /// Kettle's own conversion: `from` spells the text, whichever side that is.
    Converter(const Field& from, Type to, const Conventions& conventions);

    /// From text spelled as `field` says, trimming included, to the field's type. Empty text is null, save in a String.
    static Converter parser(const Field& field, const Conventions& conventions);
    /// From the field's type to text spelled as it says. It does not pad or cut to the length.
    static Converter formatter(const Field& field, const Conventions& conventions) {
        return {field, Type::String, conventions};
    }

    /// A value that does not convert becomes null, and a Fault under the field's name.
    Column operator()(const Column& column, Faults& faults) const;
    /// Throws ValueError, naming the field, at the first value that does not convert.
    Column operator()(const Column& column) const;
    Value operator()(const Value& value) const;

    class Kernel;

private:
    explicit Converter(std::shared_ptr<const Kernel> kernel) : kernel_(std::move(kernel)) {}

    std::shared_ptr<const Kernel> kernel_;
};

/// A constant that an option spells as text. Throws ValueError, naming the field.
Value parse_constant(std::string_view text, const Field& field, const Conventions& conventions);

} // namespace lather
