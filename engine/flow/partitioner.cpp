#include "engine/flow/partitioner.hpp"

#include "engine/value/hash_code.hpp"

namespace lather {

std::vector<RowList> rows_by_remainder(const Column& keys, std::size_t partitions) {
    std::vector<RowList> shares(partitions);
    with_storage(keys.type(), [&]<class T>(std::type_identity<T>) {
        const auto values = keys.values<T>();
        for (RowIndex row = 0; row < keys.size(); ++row) {
            const std::int64_t number =
                keys.is_null(row) ? hash_code_of_null(keys.type()) : hash_code(values[row], keys.type());
            shares[std::abs(number % static_cast<std::int64_t>(partitions))].push_back(row);
        }
    });
    return shares;
}

} // namespace lather
