#include "engine/base/log.hpp"
#include "engine/step/entry.hpp"

namespace lather {
namespace {

struct WriteToLog {
    std::string subject;
    std::string message;
    LogLevel level = LogLevel::Basic;

    void describe(Spec& spec) {
        using enum LogLevel;
        spec.expanded("logsubject", subject, "What the line starts with. Empty is the entry's name.");
        spec.expanded("logmessage", message, "The message.");
        spec.choice("loglevel", level,
                    {{"Nothing", Nothing},
                     {"Error", LogLevel::Error},
                     {"Minimal", Minimal},
                     {"Basic", Basic},
                     {"Detailed", Detailed},
                     {"Debug", Debug},
                     {"Rowlevel", Rowlevel}},
                    "The level from which the log shows it.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        if (!message.empty()) {
            (subject.empty() ? context.log() : context.log().about(subject)).write(level, message);
        }
        return true;
    }
};

struct MessageBox : WriteToLog {
    void describe(Spec& spec) {
        spec.expanded("titremessage", subject, "The title, which the line starts with.");
        spec.expanded("bodymessage", message, "The message.");
    }
};

} // namespace

EntryType write_to_log_entry() {
    return entry_type<WriteToLog>(
        {
            .id = "WRITE_TO_LOG",
            .title = "Write to log",
            .summary = "Logs a message.",
            .notes = "It succeeds even at the level Error. The errors of the entry before it stay counted.",
        },
        EarlierErrors::Kept);
}

EntryType message_box_entry() {
    return entry_type<MessageBox>(
        {
            .id = "MSGBOX_INFO",
            .title = "Display msgbox info",
            .summary = "Logs what Spoon would show in a box, and goes on.",
        },
        EarlierErrors::Kept);
}

} // namespace lather
