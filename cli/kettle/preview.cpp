#include "cli/kettle/run_arguments.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/row_writer.hpp"
#include "steps/builtin.hpp"

#include <mutex>

namespace lather {
namespace {

/// Prints the first rows of one step, and then stops the run.
class FirstRows final : public RunListener {
public:
    FirstRows(RowFormat format, std::size_t wanted) : format_(format), wanted_(wanted) {}

    void watch(Run& run) {
        run_ = &run;
        step_ = run.steps().back().identity.name; // a preview ends at the step that was asked for
    }

    void layout_known(const StepIdentity& step, const Schema& output) override {
        const std::lock_guard lock(mutex_);
        if (step.name == step_ && !writer_) {
            writer_ = make_row_writer(format_, output, Zone::local(), standard_output());
        }
    }

    void rows_written(const StepIdentity& step, const Schema& /*schema*/, const Batch& rows) override {
        if (step.name != step_) {
            return;
        }
        const std::lock_guard lock(mutex_);
        const std::size_t count = std::min(wanted_, rows.rows());
        writer_->write(rows.slice(0, count));
        if ((wanted_ -= count) == 0) {
            run_->stop();
        }
    }

    void finish() {
        if (writer_) {
            writer_->finish();
        }
    }

private:
    RowFormat format_;
    std::size_t wanted_;
    Run* run_ = nullptr;
    std::string step_;
    std::mutex mutex_;
    std::unique_ptr<RowWriter> writer_;
};

class PreviewCommand final : public Command {
public:
    PreviewCommand() { common_.level = "Error"; }

    void describe(Arguments& arguments) override {
        common_.describe(arguments);
        arguments.required("-s,--step", step_, "The step whose rows to show.");
        arguments.optional("-n,--rows,--limit", rows_, "How many rows at most.");
        arguments.choice("--format", format_, {"table", "csv", "jsonl"}, "How to print them.");
    }

    int run(const Cancellation& stop) override {
        if (rows_ < 1 || step_.empty()) {
            throw Error("--step needs a name, and --rows a number from 1 up");
        }
        const Transformation transformation = Transformation::load(common_.file);
        FirstRows first_rows(row_format_named(format_), rows_);
        RunOptions options = common_.options_for(transformation);
        options.preview_step = step_;
        options.listeners = {&first_rows};

        Run run(transformation, builtin_steps(), std::move(options));
        first_rows.watch(run);
        const RunResult result = run.execute(stop);
        stop.check();
        if (result.status != RunResult::Status::NotStarted) {
            first_rows.finish();
        }
        return result.errors.empty() ? 0 : 1;
    }

private:
    RunArguments common_;
    std::string step_;
    std::int64_t rows_ = 20;
    std::string format_ = "table";
};

} // namespace

CommandType preview_command() {
    return {"preview", "Shows a step's first rows, running only what feeds it and writing nothing.",
            std::make_unique<PreviewCommand>()};
}

} // namespace lather
