#include "engine/flow/run_record.hpp"

#include "engine/base/log_copy.hpp"
#include "engine/base/text.hpp"
#include "engine/database/run_log.hpp"
#include "engine/flow/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

constexpr std::string_view place = "the log table";

bool has_connection(const Node& document, std::string_view name) {
    return std::ranges::any_of(document.find_all("connection"), [&](const Node* connection) {
        return same_name(trimmed(connection->text_at("name")), trimmed(name));
    });
}

} // namespace

struct RunRecord::Table {
    Variables variables;
    std::optional<RunLog> log;
    std::shared_ptr<LogText> text;
    bool has_row = false;
};

RunRecord::RunRecord(Scope& scope) : scope_(scope), table_(std::make_unique<Table>(Table{scope.variables()})) {
    if (!scope.facts.checking) {
        table_->log = within(scope.definition.origin(), [&] {
            return within(place, [&] { return RunLog::of(*scope.facts.document, table_->variables); });
        });
    }
    // Files often keep the name of a connection that was deleted, and Kettle runs them.
    if (table_->log && !has_connection(*scope.facts.document, table_->log->connection())) {
        scope.log.warning(fmt::format("{}: the log table is not written, because there is no connection {}",
                                      scope.definition.origin(), in_quotes(table_->log->connection())));
        table_->log.reset();
    }
    if (table_->log && table_->log->wants_text()) {
        table_->text = std::make_shared<LogText>();
        scope.log = scope.log.copied_to(table_->text);
    }
}

RunRecord::~RunRecord() = default;

void RunRecord::begin(const Cancellation& stop) {
    if (std::optional<RunLog>& log = table_->log) {
        const bool writes = !scope_.is_preview();
        within(place, [&] { log->begin(scope_.facts, scope_.conventions.zone, stop, writes); });
        table_->has_row = writes;
    }
}

void RunRecord::end(bool stopped, const Counters& totals, const std::vector<StepOutcome>& steps) {
    if (std::optional<RunLog>& log = table_->log; log && std::exchange(table_->has_row, false)) {
        within(place, [&] { log->end(stopped, totals, steps, table_->text ? table_->text->text() : ""); });
    }
}

} // namespace lather
