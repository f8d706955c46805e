// What a client asks of a model. wsdl/IMetaWebService.wsdl says what each part means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lather::gateway {

struct ModelQuery {
    /// A value as engine/value/iso.hpp spells it, or a null.
    using Text = std::optional<std::string>;

    enum class Operator : std::uint8_t {
        And,
        Or,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Between,
        In,
        Like,
        StartsWith,
        EndsWith,
        Contains,
        IsNull
    };

    struct Filter {
        Operator operation = Operator::Equal;
        bool negated = false;
        std::string field;
        std::vector<Text> values;
        std::vector<Filter> filters;

        bool is_group() const { return operation == Operator::And || operation == Operator::Or; }
    };

    struct Sort {
        std::string field;
        bool descending = false;
    };

    struct Argument {
        std::string name;
        Text value;
    };

    std::vector<std::string> columns;
    std::vector<Filter> filters;
    std::vector<Sort> sorts;
    std::vector<Argument> arguments;
    std::optional<std::int64_t> limit;
};

} // namespace lather::gateway
