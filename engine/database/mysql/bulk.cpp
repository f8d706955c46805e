// MariaDB runs a prepared statement for arrays of values, which spares it the parsing that is a third of an insert.
#include "engine/database/drivers.hpp"
#include "engine/database/mysql/wire.hpp"

#include <algorithm>

namespace lather::mysql {
namespace {

/// One column's values as the library wants them.
class BoundArray {
public:
    BoundArray(const Column& column, const Zone& zone)
        : column_(column.type() == Type::BigNumber ? as_text(column, zone) : column),
          nulls_(column.null_flags().begin(), column.null_flags().end()) {
        static_assert(STMT_INDICATOR_NULL == 1);
        nulls_.resize(column.size());
        with_storage(column_.type(), [&]<class T>(std::type_identity<T>) { point_at(column_.values<T>(), zone); });
        type_ = column.type() == Type::BigNumber ? MYSQL_TYPE_NEWDECIMAL : type_;
    }

    std::size_t bytes_at(std::size_t row) const {
        return sizeof(MYSQL_TIME) / 2 + (lengths_.empty() ? 0 : lengths_[row]);
    }

    MYSQL_BIND bound_from(std::size_t row) {
        MYSQL_BIND bound{};
        bound.buffer_type = type_;
        // The library only reads it.
        bound.buffer = const_cast<char*>(static_cast<const char*>(values_)) + row * stride_; // NOLINT(*-const-cast)
        bound.length = lengths_.empty() ? nullptr : &lengths_[row];
        bound.u.indicator = &nulls_[row];
        return bound;
    }

private:
    static Column as_text(const Column& decimals, const Zone& zone) {
        ColumnBuilder texts(Type::String, decimals.size());
        std::string text;
        for (std::size_t row = 0; row < decimals.size(); ++row) {
            text.clear();
            append_plain(text, decimals, row, zone);
            texts.append(std::string_view(text));
        }
        return texts.finish();
    }

    template <class T> void use(std::span<const T> values, enum_field_types type) {
        values_ = values.data();
        stride_ = sizeof(T);
        type_ = type;
    }

    void point_at(std::span<const std::int64_t> values, const Zone& /*zone*/) { use(values, MYSQL_TYPE_LONGLONG); }
    void point_at(std::span<const Flag> values, const Zone& /*zone*/) { use(values, MYSQL_TYPE_TINY); }
    void point_at(std::span<const Decimal> /*made text before*/, const Zone& /*zone*/) {}

    void point_at(std::span<const double> values, const Zone& /*zone*/) {
        std::ranges::for_each(values, require_finite);
        use(values, MYSQL_TYPE_DOUBLE);
    }

    void point_at(std::span<const std::string_view> values, const Zone& /*zone*/) {
        for (const std::string_view text : values) {
            pointers_.push_back(text.empty() ? "" : text.data());
            lengths_.push_back(text.size());
        }
        use<const void*>(pointers_, column_.type() == Type::Binary ? MYSQL_TYPE_LONG_BLOB : MYSQL_TYPE_STRING);
    }

    void point_at(std::span<const Instant> values, const Zone& zone) {
        times_.reserve(values.size());
        for (const Instant instant : values) {
            const CivilTime time = zone.to_civil(instant);
            const auto part = [](int number) { return static_cast<unsigned>(number); };
            if (time.year < 0 || time.year > 9999) {
                throw ValueError("MySQL cannot store the year " + std::to_string(time.year));
            }
            pointers_.push_back(&times_.emplace_back(MYSQL_TIME{part(time.year), part(time.month), part(time.day),
                                                                part(time.hour), part(time.minute), part(time.second),
                                                                part(time.nanos / 1000), 0, MYSQL_TIMESTAMP_DATETIME}));
        }
        use<const void*>(pointers_, MYSQL_TYPE_DATETIME);
    }

    Column column_;
    std::vector<char> nulls_;
    std::vector<const void*> pointers_;
    std::vector<unsigned long> lengths_;
    std::vector<MYSQL_TIME> times_;
    const void* values_ = nullptr;
    std::size_t stride_ = 0;
    enum_field_types type_ = MYSQL_TYPE_NULL;
};

} // namespace

bool takes_arrays(const Wire& wire) {
    unsigned long capabilities = 0;
    mariadb_get_infov(wire.handle(), MARIADB_CONNECTION_EXTENDED_SERVER_CAPABILITIES, &capabilities);
    return (capabilities & (MARIADB_CLIENT_STMT_BULK_OPERATIONS >> 32)) != 0;
}

void execute_arrays(Wire& wire, std::string_view sql, const Batch& rows) {
    std::vector<BoundArray> arrays;
    arrays.reserve(rows.width());
    for (const Column& column : rows.columns()) {
        arrays.emplace_back(column, wire.owner().zone());
    }
    const Prepared statement = wire.prepare(sql);
    for (std::size_t row = 0; row < rows.rows();) {
        std::vector<MYSQL_BIND> bound;
        bound.reserve(arrays.size());
        for (BoundArray& array : arrays) {
            bound.push_back(array.bound_from(row));
        }
        unsigned count = 0;
        for (std::size_t bytes = 0; row < rows.rows() && bytes < packet_bytes * 4; ++row, ++count) {
            for (const BoundArray& array : arrays) {
                bytes += array.bytes_at(row);
            }
        }
        if (mysql_stmt_attr_set(statement.get(), STMT_ATTR_ARRAY_SIZE, &count) != 0 ||
            mysql_stmt_bind_param(statement.get(), bound.data()) != 0 ||
            wire.call([&] { return mysql_stmt_execute(statement.get()); }) != 0) {
            wire.fail(statement);
        }
    }
}

} // namespace lather::mysql
