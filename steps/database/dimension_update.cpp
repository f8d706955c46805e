#include "engine/step/run_facts.hpp"
#include "engine/value/calendar.hpp"
#include "steps/database/dimension.hpp"
#include "steps/database/writer_step.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

using Role = DimensionOptions::Role;
using StartDate = DimensionOptions::StartDate;

/// The columns that follow the incoming fields in the batches that are written.
enum Extra : std::uint8_t { RowDate, Now, Yes, No, End, Start, FoundKey, NewVersion };

class DimensionUpdate final : public WriterStep {
public:
    DimensionUpdate(const DimensionOptions& options, Binding& binding)
        : WriterStep(options.connection, options.commit_size, binding,
                     Schema({options.technical_key(binding.conventions())})),
          options_(options), environment_(binding), finder_(options, binding) {
        if (options.version_column.empty()) {
            throw Error("the column of the version's number is not named");
        }
        for (const DimensionOptions::Attribute& attribute : options.attributes) {
            sources_.push_back(attribute.has_field() ? input().index_of(attribute.field) : 0);
        }
        if (options.start() == StartDate::Field) {
            start_field_ = input().index_of(options.start_field);
            to_start_.emplace(input()[start_field_], Type::Date, binding.conventions());
        }
    }

private:
    struct Test {
        std::size_t source;
        Role role;
        ChangeTest differs;
    };

    /// What a lookup showed of some rows.
    struct Look {
        Batch rows;
        Batch stored;
        std::vector<Flag> is_new;
        std::vector<Flag> differs;
        std::vector<Flag> needs_version;
        std::vector<Flag> punches;
    };

    std::size_t at(Extra extra) const { return input().size() + extra; }

    void prepare(Database& database, Context& context, bool has_rows) override {
        if (!has_rows) {
            return;
        }
        const NamedTable table(database, options_.schema, options_.table);
        const ColumnInfo key = table.column(options_.key.column);
        const ColumnInfo version = table.column(options_.version_column);
        const ColumnInfo to = table.column(options_.to_column);
        selection_ = {{key, version}, Schema({{key.name, Type::Integer}, {version.name, Type::Integer}})};
        std::vector<Assignment> inserted{
            {version, at(NewVersion)}, {table.column(options_.from_column), at(Start)}, {to, at(End)}};
        std::vector<Assignment> closed{{to, at(Start)}};
        std::vector<Assignment> updated;
        std::vector<Assignment> punched;
        for (const KeyCondition& natural : finder_.natural_key(table)) {
            inserted.push_back({natural.column, natural.source});
        }
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const ColumnInfo column = table.column(options_.attributes[index].column);
            const Role role = options_.attributes[index].role();
            if (options_.attributes[index].has_field()) {
                add_test(column, sources_[index], role);
                inserted.push_back({column, sources_[index]});
                updated.push_back(inserted.back());
                role == Role::PunchThrough ? punched.push_back(inserted.back()) : void();
            } else if (role == Role::LastVersion) {
                inserted.push_back({column, at(Yes)});
                closed.push_back({column, at(No)});
            }
            if (role == Role::DateWritten || role == Role::DateInserted) {
                inserted.push_back({column, at(Now)});
            }
            if (role == Role::DateWritten || role == Role::DateUpdated) {
                closed.push_back({column, at(Now)});
                punched.push_back({column, at(Now)});
                updated.push_back({column, at(RowDate)});
            }
        }
        const std::vector<KeyCondition> by_key{{key, KeyTest::Equal, at(FoundKey)}};
        versions_.emplace(database, table.sql(), finder_.conditions(table), std::move(inserted));
        closing_.emplace(database, table.sql(), by_key, std::move(closed));
        overwriting_.emplace(database, table.sql(), by_key, std::move(updated));
        punching_.emplace(database, table.sql(), finder_.natural_key(table), std::move(punched));
        pace_ = pace_for(database, table.sql());
        if (context.identity().copy == 0) {
            add_unknown_row(database, table.sql());
        }
    }

    void add_test(const ColumnInfo& column, std::size_t source, Role role) {
        // The database spelled the stored number, so another spelling of it is no change.
        tests_.push_back({source, role,
                          ChangeTest(column, link().parameter_field(input()[source]), environment_.conventions(),
                                     ChangeTest::Text::Parsed)});
        selection_.columns.push_back(column);
        selection_.fields.add(tests_.back().differs.stored_field());
    }

    void add_unknown_row(Database& database, const std::string& table) {
        const DatabaseKind kind = database.dialect().kind();
        const std::string key = database.dialect().quote(selection_.columns[0].name);
        const std::string version = database.dialect().quote(selection_.columns[1].name);
        const std::int64_t unknown = options_.unknown_key(kind);
        if (!database.query(fmt::format("SELECT 1 FROM {} WHERE {} = {}", table, key, unknown))->rest().empty()) {
            return;
        }
        const std::string sql = fmt::format("INSERT INTO {} ({}, {}) VALUES ({}, 1)", table, key, version, unknown);
        const bool guarded = kind == DatabaseKind::SqlServer && options_.key.method() == KeySource::Method::Generated;
        link().begin();
        database.execute(
            guarded ? fmt::format("SET IDENTITY_INSERT {0} ON; {1}; SET IDENTITY_INSERT {0} OFF", table, sql) : sql);
    }

    Pace pace(Database& /*database*/, const Batch& /*rows*/) override { return pace_; }

    Written write(Database& database, const Batch& rows) override {
        const Zone& zone = environment_.conventions().zone;
        const auto constant = [&](Type type, const Value& value) { return Column::repeated(type, value, rows.rows()); };
        const Instant end = zone.to_instant({options_.last_year, 12, 31, 23, 59, 59, 999'000'000});
        Batch values = link().parameters(rows, input());
        values.add(finder_.dates(rows));
        values.add(constant(Type::Date, current_instant()));
        values.add(
            link().parameters(Batch({constant(Type::Boolean, true), constant(Type::Boolean, false)}, rows.rows()),
                              Schema({{"yes", Type::Boolean}, {"no", Type::Boolean}})));
        values.add(constant(Type::Date, end));
        values.add(to_start_                                 ? (*to_start_)(rows[start_field_])
                   : options_.start() == StartDate::RunStart ? constant(Type::Date, environment_.run_facts().started)
                                                             : values[at(RowDate)]);

        Written written{Batch(rows.rows())};
        ColumnBuilder keys(Type::Integer, rows.rows());
        Look look;
        versions_->in_runs(
            values,
            [&](const Batch& window) {
                look = look_up(window);
                return look.differs;
            },
            [&](std::size_t count) { apply(database, look, count, keys, written.counts); });
        written.added.add(keys.finish());
        return written;
    }

    Look look_up(const Batch& rows) {
        const Matches matches = versions_->find(rows, selection_);
        const RowList places = first_matches(matches.origins, rows.rows());
        const std::vector<Flag> none(rows.rows());
        Look look{rows, matches.rows.take(places), none, none, none, none};
        for (std::size_t index = 0; index < tests_.size(); ++index) {
            const auto& [source, role, test] = tests_[index];
            test.mark(look.stored[index + 2], rows[source],
                      role == Role::Insert         ? look.needs_version
                      : role == Role::PunchThrough ? look.punches
                                                   : look.differs);
        }
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            look.is_new[row] = places[row] == no_row ? 1 : 0;
            look.differs[row] |= look.is_new[row] | look.needs_version[row] | look.punches[row];
        }
        return look;
    }

    void apply(Database& database, const Look& look, std::size_t count, ColumnBuilder& keys, Counters& counts) {
        RowList inserts;
        RowList closes;
        RowList overwrites;
        RowList punches;
        ColumnBuilder starts(Type::Date, count);
        std::vector<std::int64_t> versions(count);
        for (RowIndex row = 0; row < count; ++row) {
            const bool is_new = look.is_new[row] != 0;
            if (is_new || look.needs_version[row] != 0) {
                inserts.push_back(row);
                is_new ? void() : closes.push_back(row);
            } else if (look.differs[row] != 0) {
                overwrites.push_back(row);
            }
            if (!is_new && look.punches[row] != 0) {
                punches.push_back(row);
            }
            versions[row] = look.stored[1].values<std::int64_t>()[row] + 1;
            append_start(starts, look.rows[at(Start)], row, is_new);
        }
        Batch rows = look.rows.slice(0, count);
        rows.set(at(Start), starts.finish());
        rows.add(look.stored[0].slice(0, count));
        rows.add(Column(Type::Integer, std::move(versions)));

        // Closing comes first, for tables that allow one current version of each key.
        closing_->update(rows.take(closes));
        const Column made = options_.key.insert(database, *versions_, selection_.columns[0], options_.schema,
                                                rows.take(inserts), environment_);
        overwriting_->update(rows.take(overwrites));
        punching_->update(rows.take(punches));
        for (std::size_t row = 0, next = 0; row < count; ++row) {
            next < inserts.size() && inserts[next] == row ? keys.append_from(made, next++)
                                                          : keys.append_from(look.stored[0], row);
        }
        counts.input += static_cast<std::int64_t>(count);
        counts.output += std::ssize(inserts);
        counts.updated += std::ssize(overwrites) + std::ssize(punches);
    }

    void append_start(ColumnBuilder& starts, const Column& usual, std::size_t row, bool is_first) const {
        if (is_first && options_.start() == StartDate::Usual) {
            starts.append(environment_.conventions().zone.to_instant({options_.first_year}));
        } else if (is_first && options_.start() == StartDate::RunStart) {
            starts.append(environment_.run_facts().range_start);
        } else if (is_first && options_.start() == StartDate::Null) {
            starts.append_null();
        } else {
            starts.append_from(usual, row);
        }
    }

    std::optional<TableDesign> design() const override {
        TableDesign table{.schema = options_.schema,
                          .table = options_.table,
                          .technical_key = options_.key.column,
                          .key_is_generated = options_.key.method() == KeySource::Method::Generated};
        table.add(options_.version_column, {.type = Type::Integer});
        table.add(options_.from_column, {.type = Type::Date});
        table.add(options_.to_column, {.type = Type::Date});
        for (const KeyOption& key : options_.keys) {
            table.add(key.column, input()[input().index_of(key.field)]);
            table.indexed.push_back(key.column);
        }
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const DimensionOptions::Attribute& attribute = options_.attributes[index];
            const Type own_type = attribute.role() == Role::LastVersion ? Type::Boolean : Type::Date;
            table.add(attribute.column, attribute.has_field() ? input()[sources_[index]] : Field{.type = own_type});
        }
        return table;
    }

    const DimensionOptions& options_;
    const Environment& environment_;
    VersionFinder finder_;
    std::vector<std::size_t> sources_; ///< of each attribute
    std::size_t start_field_ = 0;
    std::optional<Converter> to_start_;

    Selection selection_; ///< the key, the version, and a column for each test
    std::vector<Test> tests_;
    std::optional<KeyedTable> versions_;
    std::optional<KeyedTable> closing_;
    std::optional<KeyedTable> overwriting_;
    std::optional<KeyedTable> punching_;
    Pace pace_ = Pace::Bulk;
};

} // namespace

std::unique_ptr<Step> bind_dimension_update(const DimensionOptions& options, Binding& binding) {
    return std::make_unique<DimensionUpdate>(options, binding);
}

} // namespace lather
