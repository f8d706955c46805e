#pragma once

#include "engine/data/converter.hpp"
#include "engine/step/binding.hpp"

namespace lather {

/// A field of a stream, read as the text that its mask and trimming give.
class TextField {
public:
    TextField(const Schema& schema, std::string_view name, const Conventions& conventions);
    /// Of the main input. Throws unless the field is a String.
    static TextField string(const Binding& binding, std::string_view name);

    std::size_t index() const { return index_; }
    Column operator()(const Batch& batch) const { return formatter_(batch[index_]); }

    /// Where a result goes: into a new String field that is added to `output`, or, with no name, back into this one.
    std::size_t result_index(Schema& output, const std::string& name, int length = -1) const;

private:
    std::size_t index_;
    Converter formatter_;
};

} // namespace lather
