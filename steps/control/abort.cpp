#include "engine/base/log.hpp"
#include "engine/data/row_text.hpp"
#include "engine/step/step.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

enum class Ending { ByOldFlag, WithError, Quietly, AfterRowsUnderWay };

struct Options {
    std::int64_t threshold = 0;
    std::string message;
    bool log_rows = false;
    Ending ending = Ending::ByOldFlag;
    bool with_error = true;

    void describe(Spec& spec) {
        spec.integer("row_threshold", threshold, "How many rows may come before the run is aborted.");
        spec.expanded("message", message, "What the log says then.");
        spec.flag("always_log_rows", log_rows, "Logs the rows up to the threshold too.");
        spec.choice("abort_option", ending,
                    {{"ABORT_WITH_ERROR", Ending::WithError},
                     {"ABORT", Ending::Quietly},
                     {"SAFE_STOP", Ending::AfterRowsUnderWay}},
                    "Fail the run; stop it with no error; or end the sources and finish the rows under way.");
        spec.flag("abort_with_error", with_error, "Without abort_option: whether the run fails or only stops.");
    }
};

class Abort final : public BatchStep {
public:
    Abort(const Options& options, Binding& /*binding*/) : options_(options) {}

    void process(const Batch& batch, Context& context) override {
        if (tripped_) {
            return;
        }
        const auto allowed = static_cast<std::size_t>(std::max<std::int64_t>(options_.threshold - seen_, 0));
        const Batch taken = batch.slice(0, std::min(batch.rows(), allowed + 1));
        for (std::size_t row = 0; options_.log_rows && row < std::min(batch.rows(), allowed); ++row) {
            context.log().write(LogLevel::Minimal, shown(batch, row, context));
        }
        context.emit(taken);
        if (batch.rows() > allowed) {
            end_run(fmt::format("{} ({})", options_.message.empty() ? "aborted" : options_.message,
                                shown(batch, allowed, context)),
                    context);
        }
        seen_ += static_cast<std::int64_t>(batch.rows());
    }

private:
    std::string shown(const Batch& batch, std::size_t row, const Context& context) const {
        return fmt::format("row {}: {}", seen_ + row + 1, row_text(batch, row, context.conventions()));
    }

    void end_run(const std::string& reason, Context& context) {
        if (options_.ending == Ending::WithError || (options_.ending == Ending::ByOldFlag && options_.with_error)) {
            throw Error(reason);
        }
        if (options_.ending == Ending::AfterRowsUnderWay) {
            context.log().warning("The sources stop here: " + reason);
            context.stop_sources();
            tripped_ = true;
            return;
        }
        context.log().warning("The run stops here, and its files stay as they were: " + reason);
        context.stop_run();
    }

    const Options& options_;
    std::int64_t seen_ = 0;
    bool tripped_ = false;
};

} // namespace

StepType abort_type() {
    return step_type<Abort, Options>({
        .id = "Abort",
        .title = "Abort",
        .summary = "Ends the run when more rows come than a threshold allows.",
        .notes = "Except with SAFE_STOP, nothing is committed: files stay as they were before the run.",
    });
}

} // namespace lather
