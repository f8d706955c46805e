// Any SQLite column may hold any kind of value, so each cell is checked against its field.
#include "engine/database/cell_reader.hpp"
#include "engine/database/sqlite/statement.hpp"
#include "engine/value/digits.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather::sqlite {
namespace {

/// How many rows are looked at to find the type of a column that declares none.
constexpr std::size_t rows_sampled = 1000;

using OwnedValue = std::unique_ptr<sqlite3_value, decltype(&sqlite3_value_free)>;

Decimal decimal_of(double number, int scale) {
    std::uint64_t digits = 0;
    if (scale >= 0 && scale <= double_digits && has_short_digits(std::abs(number), scale, digits)) {
        return Decimal(number < 0 ? -Int128{digits} : Int128{digits}, scale);
    }
    return with_least_scale(Decimal::from_double(number), scale);
}

/// JDBC stores times as milliseconds since 1970. A small number is more likely seconds, or 20240131.
Instant instant_of(std::int64_t millis) {
    constexpr std::uint64_t surely_millis = 100'000'000'000;
    if (magnitude_of(millis) < surely_millis && millis % 1000 != 0) {
        throw ValueError(fmt::format("the number {} may be seconds, milliseconds or a date's digits: convert it in the "
                                     "query, as with datetime(x, 'unixepoch')",
                                     millis));
    }
    return {millis};
}

class SqliteCursor final : public Cursor {
public:
    SqliteCursor(std::shared_ptr<Statement> statement, Batch parameters, TypeRules rules)
        : statement_(std::move(statement)), parameters_(std::move(parameters)), zone_(statement_->database().zone()) {
        if (parameters_.rows() > 1 && sqlite3_stmt_readonly(statement_->handle()) != 0) {
            read_lock_.emplace(sqlite3_db_handle(statement_->handle()), statement_->database(),
                               "SELECT 1 FROM sqlite_master");
            read_lock_->step();
        }
        // Only the first step notices that the table has changed since the statement was prepared.
        statement_->bind(parameters_, 0);
        advance();
        sqlite3_stmt* const handle = statement_->handle();
        width_ = sqlite3_column_count(handle);
        std::vector<ColumnInfo> found;
        for (int index = 0; index < width_; ++index) {
            const char* const declared = sqlite3_column_decltype(handle, index);
            found.push_back(declared_column(sqlite3_column_name(handle, index),
                                            declared != nullptr ? declared : sampled_type(index)));
        }
        Schema fields = statement_->database().schema_of(found, rules);
        set_columns(std::move(found), std::move(fields));
    }
    SqliteCursor(const SqliteCursor&) = delete;
    SqliteCursor& operator=(const SqliteCursor&) = delete;
    ~SqliteCursor() override { sqlite3_reset(statement_->handle()); }

private:
    void fill() override {
        for (; has_room() && sample_read_ < sample_origins_.size(); ++sample_read_) {
            append_row(sample_origins_[sample_read_], [this](ColumnBuilder& builder, int index, const Field& field) {
                append(builder, sample_[sample_read_ * width_ + index].get(), field);
            });
        }
        sqlite3_stmt* const handle = statement_->handle();
        for (; has_room() && on_row_; advance()) {
            append_row(origin_, [this, handle](ColumnBuilder& builder, int index, const Field& field) {
                append(builder, sqlite3_column_value(handle, index), field);
            });
        }
    }

    void advance() {
        for (on_row_ = statement_->step(); !on_row_ && ++origin_ < parameters_.rows(); on_row_ = statement_->step()) {
            statement_->bind(parameters_, origin_);
        }
    }

    const char* sampled_type(int index) {
        for (; on_row_ && sample_origins_.size() < rows_sampled; advance()) {
            sample_origins_.push_back(origin_);
            for (int each = 0; each < width_; ++each) {
                sample_.emplace_back(sqlite3_value_dup(sqlite3_column_value(statement_->handle(), each)),
                                     sqlite3_value_free);
            }
        }
        // Each kind holds those before it.
        constexpr std::array names{"TEXT", "BIGINT", "DOUBLE", "TEXT", "BLOB"};
        int widest = 0;
        for (std::size_t cell = index; cell < sample_.size(); cell += width_) {
            widest = std::max(widest, sqlite3_value_type(sample_[cell].get()) % SQLITE_NULL);
        }
        return names.at(widest);
    }

    void append(ColumnBuilder& builder, sqlite3_value* value, const Field& field) {
        switch (sqlite3_value_type(value)) {
        case SQLITE_NULL:
            return builder.append_null();
        case SQLITE_INTEGER:
            return append_integer(builder, sqlite3_value_int64(value), field);
        case SQLITE_FLOAT:
            return append_real(builder, sqlite3_value_double(value), field);
        default: {
            // As a blob, text is not copied to give it a terminator. Only text in UTF-16 needs converting.
            const bool wide = sqlite3_value_encoding(value) != SQLITE_UTF8 && sqlite3_value_type(value) == SQLITE_TEXT;
            const void* const bytes = wide ? sqlite3_value_text(value) : sqlite3_value_blob(value);
            const std::string_view text(static_cast<const char*>(bytes), sqlite3_value_bytes(value));
            // The shell's .import stores an empty cell as empty text, whatever the column.
            if (text.empty() && field.type != Type::String && field.type != Type::Binary) {
                return builder.append_null();
            }
            count_bytes(text.size());
            return append_cell(builder, text, field, zone_);
        }
        }
    }

    void append_integer(ColumnBuilder& builder, std::int64_t number, const Field& field) const {
        if (field.type == Type::Integer) {
            builder.append(number);
        } else if (field.type == Type::Number) {
            builder.append(static_cast<double>(number));
        } else if (field.type == Type::BigNumber) {
            builder.append(with_least_scale(Decimal(number), field.precision));
        } else if (field.type == Type::Boolean && (number == 0 || number == 1)) {
            builder.append(number == 1);
        } else if (is_temporal(field.type)) {
            builder.append(instant_of(number));
        } else {
            append_cell(builder, std::to_string(number), field, zone_);
        }
    }

    void append_real(ColumnBuilder& builder, double number, const Field& field) const {
        if (field.type == Type::Number) {
            builder.append(number);
        } else if (field.type == Type::BigNumber) {
            builder.append(decimal_of(number, field.precision));
        } else {
            append_cell(builder, iso::to_text(number, Type::Number, zone_), field, zone_);
        }
    }

    std::shared_ptr<Statement> statement_;
    std::optional<Statement> read_lock_; ///< while it is under way, the file is not locked anew for each query
    Batch parameters_;
    Zone zone_;
    int width_ = 0;
    bool on_row_ = false;
    std::vector<OwnedValue> sample_;
    std::size_t sample_read_ = 0;
    RowList sample_origins_;
    RowIndex origin_ = 0;
};

} // namespace

std::unique_ptr<Cursor> open_cursor(std::shared_ptr<Statement> statement, Batch parameters, TypeRules rules) {
    return std::make_unique<SqliteCursor>(std::move(statement), std::move(parameters), rules);
}

} // namespace lather::sqlite
