#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "engine/base/text.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/database/connection.hpp"

namespace lather {
namespace {

struct CheckConnections {
    struct Trial {
        std::string connection;
        int hold = 0;
        int unit = 1;
    };

    std::vector<Trial> trials;

    void describe(Spec& spec) {
        spec.list("connections/connection", trials, "The connections to try.", [&](Trial& trial) {
            spec.connection("name", trial.connection, "The connection.");
            spec.integer("waitfor", trial.hold, "How long to hold it open.");
            spec.choice("waittime", trial.unit,
                        {{"millisecond", 1}, {"second", 1000}, {"minute", 60'000}, {"hour", 3'600'000}}, "The unit.");
        });
    }

    bool execute(EntryContext& context, Result& result) const {
        Attempts attempts(context, result);
        for (const Trial& trial : trials) {
            attempts.run([&] {
                const std::unique_ptr<Database> held = connect(trial.connection, context);
                context.log().detailed("Connected to " + in_quotes(trial.connection));
                context.cancellation().sleep(std::int64_t{std::max(trial.hold, 0)} * trial.unit);
            });
        }
        return attempts.succeeded();
    }
};

} // namespace

EntryType check_db_connections_entry() {
    return entry_type<CheckConnections>({
        .id = "CHECK_DB_CONNECTIONS",
        .title = "Check DB connections",
        .summary = "Succeeds if each of several database connections can be opened.",
        .notes = "All are tried, and each failure is logged.",
    });
}

} // namespace lather
