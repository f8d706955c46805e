#pragma once

#include "engine/data/batch.hpp"
#include "engine/data/java_text.hpp"

#include <functional>

namespace lather {

/// Takes the key of one stream in the types in which it meets another's.
class KeyColumns {
public:
    /// How a key that is no text is spelled when it meets text: by its mask, or as JavaText has it.
    enum class Spelling { Masked, Compatible };

    /// `key` has a field for each of the indexes.
    KeyColumns(const Schema& schema, std::vector<std::size_t> indexes, const Schema& key, Spelling spelling,
               const Conventions& conventions)
        : indexes_(std::move(indexes)) {
        for (std::size_t part = 0; part < indexes_.size(); ++part) {
            const Field& field = schema[indexes_[part]];
            if (field.type == key[part].type) {
                continue;
            }
            if (key[part].type == Type::String && spelling == Spelling::Compatible) {
                const JavaText spell(field, JavaText::Style::Compatible, conventions);
                converters_.emplace_back(part, [spell](const Column& column, Faults&) { return spell(column); });
            } else {
                converters_.emplace_back(part, Converter(field, key[part].type, conventions));
            }
        }
    }

    const std::vector<std::size_t>& indexes() const { return indexes_; }

    Batch operator()(const Batch& batch, Faults& faults) const {
        Batch key = batch.select(indexes_);
        for (const auto& [part, convert] : converters_) {
            key.set(part, convert(key[part], faults));
        }
        return key;
    }

private:
    std::vector<std::size_t> indexes_;
    std::vector<std::pair<std::size_t, std::function<Column(const Column&, Faults&)>>> converters_;
};

} // namespace lather
