#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "engine/data/converter.hpp"
#include "engine/step/step.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

struct Options {
    LogLevel level = LogLevel::Basic;
    bool show_names = false;
    bool limit_rows = false;
    std::int64_t most_rows = 5;
    std::string message;
    std::vector<std::string> fields;

    void describe(Spec& spec) {
        spec.choice("loglevel", level,
                    {{"log_level_nothing", LogLevel::Nothing},
                     {"log_level_error", LogLevel::Error},
                     {"log_level_minimal", LogLevel::Minimal},
                     {"log_level_basic", LogLevel::Basic},
                     {"log_level_detailed", LogLevel::Detailed},
                     {"log_level_debug", LogLevel::Debug},
                     {"log_level_rowlevel", LogLevel::Rowlevel}},
                    "The level of the lines.");
        spec.flag("displayHeader", show_names, "Puts each field's name before its value.");
        spec.flag("limitRows", limit_rows, "Logs only the first rows.");
        spec.integer("limitRowsNumber", most_rows, "How many; as in Kettle, at least one.");
        spec.expanded("logmessage", message, "Text to put above each row.");
        spec.texts("fields/field", "name", fields, "The fields to log; all, if none is listed.", Spec::Kind::Field);
    }
};

class WriteToLog final : public BatchStep {
public:
    WriteToLog(const Options& options, Binding& binding) : options_(options) {
        const Schema& input = binding.input();
        for (const std::size_t index : input.indexes_of(options.fields.empty() ? input.names() : options.fields)) {
            shown_.push_back({index, options.show_names ? input[index].name + " = " : "",
                              Converter::formatter(input[index], binding.conventions())});
        }
    }

    void process(const Batch& batch, Context& context) override {
        for (std::size_t row = 0; row < batch.rows() && context.log().shows(options_.level); ++row) {
            if (options_.limit_rows && logged_ >= std::max<std::int64_t>(options_.most_rows, 1)) {
                break;
            }
            context.cancellation().check();
            context.log().write(options_.level, describe(batch, row));
        }
        context.emit(batch);
    }

private:
    struct Shown {
        std::size_t index;
        std::string label;
        Converter to_text;
    };

    std::string describe(const Batch& batch, std::size_t row) {
        std::string text = fmt::format("\n------------> Linenr {}------------------------------\n", ++logged_);
        text += options_.message.empty() ? "" : options_.message + "\n\n";
        for (const Shown& field : shown_) {
            Faults unprintable; // logging must not fail a run
            const Column value = field.to_text(batch[field.index].slice(row, 1), unprintable);
            text += fmt::format("{}{}\n", field.label,
                                !unprintable.empty() ? "(not text)"
                                : value.is_null(0)   ? "null"
                                                     : value.texts()[0]);
        }
        return text + "\n====================";
    }

    const Options& options_;
    std::vector<Shown> shown_;
    std::int64_t logged_ = 0;
};

} // namespace

StepType write_to_log_type() {
    return step_type<WriteToLog, Options>({
        .id = "WriteToLog",
        .title = "Write to log",
        .summary = "Logs rows, and passes them on.",
    });
}

} // namespace lather
