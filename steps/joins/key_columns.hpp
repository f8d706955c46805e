#pragma once

#include "engine/data/batch.hpp"
#include "engine/data/converter.hpp"

namespace lather {

/// Takes the key of one stream in the types in which it meets another's.
class KeyColumns {
public:
    /// `key` has a field for each of the indexes.
    KeyColumns(const Schema& schema, std::vector<std::size_t> indexes, const Schema& key,
               const Conventions& conventions)
        : indexes_(std::move(indexes)) {
        for (std::size_t part = 0; part < indexes_.size(); ++part) {
            if (const Field& field = schema[indexes_[part]]; field.type != key[part].type) {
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
    std::vector<std::pair<std::size_t, Converter>> converters_;
};

} // namespace lather
