// The job entries that start and end a job.
#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "engine/job/entry_host.hpp"
#include "engine/job/schedule.hpp"
#include "engine/step/entry.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/conventions.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

struct SpecialEntry {
    bool is_start = false;
    bool repeats = false;
    Schedule schedule;

    void describe(Spec& spec) {
        spec.flag("start", is_start, "The job starts here. Otherwise the entry does nothing.");
        spec.flag("repeat", repeats, "The job starts over whenever it ends, until it is stopped or aborts.");
        schedule.describe(spec);
    }

    void check(const Environment& /*environment*/) const {
        if (is_start) {
            schedule.require_valid();
        }
    }

    bool execute(EntryContext& context, Result& result) const {
        if (!is_start) {
            return result.succeeded;
        }
        const Instant due = schedule.next_after(current_instant(), context.conventions().zone);
        if (const std::int64_t left = due.millis - current_instant().millis; left > 0) {
            context.log().basic(fmt::format("Sleeping: {} minutes (sleep time={})", left / 60'000, left));
        }
        // By the wall clock, which may be set or run on while the machine sleeps.
        constexpr std::int64_t longest_sleep = 60'000;
        while (current_instant() < due) {
            context.cancellation().sleep(std::min(due.millis - current_instant().millis, longest_sleep));
        }
        return true;
    }
};

struct SuccessEntry : NoOptions {
    static bool execute(EntryContext& /*context*/, Result& /*result*/) { return true; }
};

struct AbortEntry {
    std::string message;

    void describe(Spec& spec) { spec.expanded("message", message, "What the log says."); }

    bool execute(EntryContext& context, Result& /*result*/) const {
        dynamic_cast<EntryHost&>(context).abort_job();
        throw Error(message.empty() ? "Aborting job." : message);
    }
};

} // namespace

EntryType special_entry_type() {
    return entry_type<SpecialEntry>({
        .id = "SPECIAL",
        .title = "Start, Dummy",
        .summary = "Starts the job, at once or by a schedule; or does nothing.",
        .notes = "Only unconditional hops leave it. Times are local. In a month that lacks the day, it takes the last.",
    });
}

EntryType success_entry_type() {
    return entry_type<SuccessEntry>(
        {.id = "SUCCESS", .title = "Success", .summary = "Succeeds, and clears the count of errors."});
}

EntryType abort_entry_type() {
    return entry_type<AbortEntry>(
        {.id = "ABORT", .title = "Abort job", .summary = "Fails the job at once, and stops its other branches."},
        EarlierErrors::Kept);
}

} // namespace lather
