// Calculator's kinds of calculation. Each binds its operands to the functions of engine/function.
#pragma once

#include "engine/function/term.hpp"
#include "engine/step/environment.hpp"

namespace lather {

/// What one calculation is bound with.
struct Operands {
    enum Position { A, B, C };

    const Environment& environment;
    const Schema& schema; ///< the input, and the results of earlier calculations
    std::array<std::string_view, 3> names;
    Type declared_type;
    bool needs_files;

    /// Throws if the operand is not given, or is unknown.
    std::size_t index(Position position) const;
    const Field& field(Position position) const;
    /// Converted by the field's own format.
    Term as(Position position, Type type) const;
    /// As Java's toString spells it, which is how Kettle's text functions see other types.
    Term java_text(Position position) const;
};

struct CalculationKind {
    std::string_view code;
    Type usual_type; ///< of the result, where none is declared
    std::function<Term(const Operands&)> bind;
};

std::vector<CalculationKind> number_calculations();
std::vector<CalculationKind> date_calculations();
std::vector<CalculationKind> text_calculations();
std::vector<CalculationKind> file_calculations();

} // namespace lather
