#include "engine/base/log.hpp"
#include "engine/base/text.hpp"
#include "engine/step/run_facts.hpp"
#include "steps/entries/remote/mail_options.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

std::string_view ending_of(const Result& result) {
    return result.succeeded ? "succeeded" : "failed";
}

std::string report_of(const EntryContext& context) {
    std::string report = fmt::format("Job: {}\nFile: {}\nEntry: {}\n\n", context.run_facts().name,
                                     context.run_facts().file, context.identity().name);
    const std::vector<EntryOutcome> history = context.history();
    if (history.empty()) {
        return report;
    }
    // The result that this entry is handed has lost its count of errors.
    const Result& last = history.back().result;
    const Counters& counters = last.counters;
    report +=
        fmt::format("Previous entry: {} ({})\nErrors: {}\nLines read: {}\nLines written: {}\nLines input: {}\n"
                    "Lines output: {}\nLines updated: {}\nLines rejected: {}\nExit status: {}\n\nEntries so far:\n",
                    history.back().name, ending_of(last), counters.errors, counters.read, counters.written,
                    counters.input, counters.output, counters.updated, counters.rejected, last.exit_status);
    for (const EntryOutcome& outcome : history) {
        report +=
            fmt::format("{} {}: {}\n", mail_time(outcome.ended, context), outcome.name, ending_of(outcome.result));
    }
    return report + '\n';
}

struct SendMail {
    MailTexts texts;
    MailStyle style;
    bool attaches = false;
    std::vector<std::string> kinds;
    bool zips = false;
    std::string archive_name;

    void describe(Spec& spec) {
        texts.describe(spec, false);
        style.describe(spec);
        spec.flag("include_files", attaches, "Attaches files of the result.");
        spec.texts("filetypes/filetype", ".", kinds, "Which kinds: GENERAL, LOG, ERRORLINE, ERROR and WARNING.");
        spec.flag("zip_files", zips, "Attaches them as one archive.");
        spec.expanded("zip_name", archive_name, "The archive's name.");
    }

    std::vector<ListedFile> files_to_attach(const EntryContext& context, const Result& result) const {
        std::vector<ListedFile> files;
        for (const ResultFile& file : result.files.all()) {
            const auto is_its_kind = [&](const auto& kind) { return same_name(kind, result_file_code(file.kind)); };
            if (!attaches || std::ranges::none_of(kinds, is_its_kind)) {
                continue;
            }
            if (status_of(file.path).is_file()) {
                files.push_back({file.path});
            } else {
                context.log().warning(file.path + " is no longer there, and is not attached");
            }
        }
        return files;
    }

    bool execute(EntryContext& context, Result& result) const {
        Attachments attachments(files_to_attach(context, result));
        if (zips) {
            attachments.pack(archive_name, context);
        }
        MailMessage message = style.message_of(texts, report_of(context), context);
        message.attachments = attachments.parts();
        Mailer(context.cancellation()).send(style.server_of(texts, context), message);
        return true;
    }
};

} // namespace

EntryType mail_entry() {
    return entry_type<SendMail>({
        .id = "MAIL",
        .title = "Mail",
        .summary = "Sends a mail, with a report of the job so far and the result's files.",
        .notes = "If the server refuses one recipient, nobody gets the mail. A line break in an address is an error, "
                 "and one in a subject or name becomes a blank. The text is always sent as UTF-8. A file of the "
                 "result that is gone is left out with a warning, so that the mail about a failure still goes. "
                 "Without use_secure_auth, the password and the mail are sent unencrypted.",
    });
}

} // namespace lather
