#include "steps/database/link.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/data/map_values.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/value/conventions.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/digits.hpp"
#include "steps/database/named_connection.hpp"

#include <algorithm>
#include <filesystem>

namespace lather {
namespace {

double rounded(double number, int places) {
    std::uint64_t digits = 0;
    if (!std::isfinite(number) || has_short_digits(std::abs(number), std::min(places, double_digits), digits)) {
        return number;
    }
    return rescaled(Decimal::from_double(number), places, Rounding::HalfEven).to_double();
}

} // namespace

Link::Link(std::string_view connection, Binding& binding)
    : environment_(binding), transactional_(binding.run_facts().transactional) {
    // A check also runs where connections are not set up, such as on a developer's machine.
    if (!binding.run_facts().checking) {
        settings_ = settings_named(connection, binding);
    } else if (connection.find("${") == std::string_view::npos) {
        try {
            settings_ = settings_named(connection, binding);
        } catch (const UnsetVariable&) { // NOLINT(bugprone-empty-catch): the run will be given it
        } catch (const Error& error) {
            binding.warn(error.what());
        }
    }
}

void Link::open(const Context& context) {
    const bool sqlite = settings_.kind == DatabaseKind::SQLite && settings_.odbc.empty();
    if (sqlite) {
        // As Kettle's driver does, whose tables these steps must go on matching.
        settings_.options.try_emplace("date_class", "INTEGER");
        std::error_code ignored;
        const auto path =
            std::filesystem::weakly_canonical(std::filesystem::absolute(settings_.database, ignored), ignored);
        session_ = &context.shared<Session>("file " + path.string());
    } else if (transactional_) {
        session_ = &context.shared<Session>(settings_.name + ' ' + settings_.jdbc_url());
    }
    const std::scoped_lock lock(session_->mutex);
    if (!session_->database) {
        session_->database = open_database(settings_, context.conventions().zone, context.cancellation());
        // SQLite's would lock out other programs, so there it waits for a step that writes.
        if (transactional_ && !sqlite) {
            begin();
        }
    }
}

bool Link::is_shared() const {
    if (session_ == &own_session_) {
        return false;
    }
    // Steps that are bound late have not opened theirs yet, so the file is asked.
    const auto may_share = [&](const Node* step) {
        const std::string_view connection = step->text_at("connection");
        return !connection.empty() &&
               (settings_.kind == DatabaseKind::SQLite || same_name(connection, settings_.name) ||
                connection.find('$') != std::string_view::npos);
    };
    return environment_.identity().copies > 1 || environment_.run_facts().spliced ||
           std::ranges::count_if(environment_.run_facts().document->find_all("step"), may_share) > 1;
}

void Link::begin() const {
    if (!session_->database->in_transaction()) {
        session_->database->begin();
    }
}

void Link::commit_session() const {
    if (session_->database->in_transaction()) {
        session_->database->commit();
    }
    ++session_->commits;
}

void Link::commit_now() const {
    if (!transactional_) {
        commit_session();
    }
}

std::optional<Schema> Link::foreseen_layout(std::string_view sql, const Schema& parameters) const {
    Batch nulls(1);
    for (const Field& field : parameters) {
        nulls.add(Column::nulls(parameter_field(field).type, 1));
    }
    Database& database = *session_->database;
    std::optional<std::vector<ColumnInfo>> columns;
    // An earlier step may yet make the table.
    database.attempt([&] { columns = database.foresee(sql, nulls); });
    return columns ? std::optional(database.schema_of(*columns, TypeRules::Kettle)) : std::nullopt;
}

void Link::commit_run() const {
    const std::scoped_lock lock(session_->mutex);
    if (session_->database) {
        commit_session();
    }
}

Field Link::parameter_field(Field field) const {
    if (field.type == Type::Boolean && !settings_.booleans) {
        field.type = Type::String;
        field.length = 1;
    }
    return field;
}

Batch Link::parameters(const Batch& rows, const Schema& schema) const {
    Batch values(rows.rows());
    Faults none;
    for (std::size_t index = 0; index < schema.size(); ++index) {
        const Field& field = schema[index];
        if (field.type == Type::Number && field.precision >= 0) {
            const auto round = [&](double number) { return rounded(number, field.precision); };
            values.add(map_values<double>(Type::Number, none, round, rows[index]));
        } else if (field.type == Type::Boolean && !settings_.booleans) {
            const auto spell = [](Flag flag) { return std::string_view(flag != 0 ? "Y" : "N"); };
            values.add(map_values<Flag>(Type::String, none, spell, rows[index]));
        } else {
            values.add(environment_.nulls_of(rows[index]));
        }
    }
    return values;
}

void describe_connection(Spec& spec, std::string& connection) {
    spec.connection("connection", connection, "The database connection.");
}

} // namespace lather
