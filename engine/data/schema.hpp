#pragma once

#include "engine/value/field.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lather {

/// The fields of a stream, in order. As in Kettle, names are matched ignoring case.
class Schema {
public:
    Schema() = default;
    explicit Schema(std::vector<Field> fields);

    std::size_t size() const { return fields_.size(); }
    bool empty() const { return fields_.empty(); }
    const Field& operator[](std::size_t index) const { return fields_[index]; }
    Field& operator[](std::size_t index) { return fields_[index]; }
    auto begin() const { return fields_.begin(); }
    auto end() const { return fields_.end(); }

    std::optional<std::size_t> find(std::string_view name) const;
    /// Throws an Error that offers the nearest names.
    std::size_t index_of(std::string_view name) const;
    std::vector<std::size_t> indexes_of(const std::vector<std::string>& names) const;
    std::vector<std::string> names() const;

    /// Appends, and gives the index. As in Kettle, a name that is taken gets _1, _2 and so on.
    std::size_t add(Field field);
    void add(const Schema& other);
    void remove(std::size_t index);
    Schema select(const std::vector<std::size_t>& indexes) const;

    /// Empty if rows of both can share a stream; else what differs, in count or types.
    std::string layout_difference(const Schema& other) const;

private:
    std::vector<Field> fields_;
};

} // namespace lather
