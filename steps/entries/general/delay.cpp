#include "engine/base/cancellation.hpp"
#include "engine/step/entry.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Delay {
    int count = 0;
    int unit_seconds = 1;

    void describe(Spec& spec) {
        spec.integer("maximumTimeout", count, "How long to wait.");
        spec.choice("scaletime", unit_seconds, {{"0", 1}, {"1", 60}, {"2", 3600}}, "In seconds, minutes or hours.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        context.cancellation().sleep(std::int64_t{1000} * unit_seconds * std::max(count, 0));
        return true;
    }
};

} // namespace

EntryType delay_entry() {
    return entry_type<Delay>({.id = "DELAY", .title = "Wait for", .summary = "Waits for a time."}, EarlierErrors::Kept);
}

} // namespace lather
