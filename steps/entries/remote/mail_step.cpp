#include "engine/data/converter.hpp"
#include "steps/entries/remote/mail_options.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    MailTexts fields;
    MailStyle style;
    bool attaches_content = false;
    std::string content_field;
    std::string content_name_field;
    bool names_files_by_field = false;
    std::string file_field;
    std::string wildcard_field;
    FileQuery files{.must_exist = true};
    bool zips = false;
    std::int64_t zip_above_mebibytes = 0;
    std::string archive_name;
    bool names_archive_by_field = false;
    std::string archive_field;

    void describe(Spec& spec) {
        fields.describe(spec, true);
        style.describe(spec);
        spec.flag("attachContentFromField", attaches_content, "Attaches a field's value, and no files.");
        spec.field("attachContentField", content_field, "That field.");
        spec.field("attachContentFileNameField", content_name_field, "The field with the attachment's name.");
        spec.flag("isFilenameDynamic", names_files_by_field, "Fields say which files to attach.");
        spec.field("dynamicFieldname", file_field, "The field with a file or folder.");
        spec.field("dynamicWildcard", wildcard_field, "The field with a regular expression for the names in a folder.");
        location_if(!attaches_content && !names_files_by_field, spec, "sourcefilefoldername", files.name,
                    "Otherwise, the file or folder to attach.");
        spec.expanded("sourcewildcard", files.wildcard, "A regular expression for the names in that folder.");
        spec.flag("include_subfolders", files.subfolders, "Takes the files in subfolders too.");
        spec.flag("zip_files", zips, "Attaches the files as one archive.");
        spec.integer("zip_limit_size", zip_above_mebibytes, "Does so only if they are larger than this many MiB.");
        spec.expanded("zip_name", archive_name, "The archive's name.");
        spec.flag("zipFilenameDynamic", names_archive_by_field, "A field names the archive instead.");
        spec.field("dynamicZipFilename", archive_field, "That field.");
    }
};

/// An incoming field that is read as text or bytes. One that is not named reads as empty.
class TextSource {
public:
    TextSource(const std::string& name, const Binding& binding) {
        if (!name.empty()) {
            index_ = binding.input().index_of(name);
            const Field& field = binding.input()[index_];
            converter_.emplace(field, field.type == Type::Binary ? Type::Binary : Type::String, binding.conventions());
        }
    }

    std::string operator()(const Batch& row) const {
        return converter_ ? std::string((*converter_)(row[index_]).texts().front()) : std::string();
    }

private:
    std::size_t index_ = 0;
    std::optional<Converter> converter_;
};

std::string required(const std::string& field, std::string_view purpose) {
    return field.empty() ? throw Error("no field is named for " + std::string(purpose)) : field;
}

class Mail final : public BatchStep {
public:
    Mail(const Options& options, Binding& binding)
        : options_(options), names_files_(options.names_files_by_field && !options.attaches_content),
          content_(options.attaches_content ? required(options.content_field, "the attachment") : "", binding),
          content_name_(options.attaches_content ? required(options.content_name_field, "its name") : "", binding),
          file_(names_files_ ? required(options.file_field, "the files to attach") : "", binding),
          wildcard_(names_files_ ? options.wildcard_field : "", binding),
          archive_name_(options.zips && options.names_archive_by_field ? options.archive_field : "", binding) {
        binding.declare_writes();
        MailTexts fields = options.fields;
        required(fields.server, "the server");
        required(fields.from, "the sender");
        required(fields.to, "the recipients");
        if (!options.style.logs_in) {
            fields.user = fields.password = {};
        } else if (!binding.input().find(fields.password)) {
            // People type the password itself here, so it is not quoted.
            throw Error("auth_password must name the incoming field that holds the password");
        }
        for (const MailTexts::Option& option : MailTexts::options()) {
            texts_.emplace_back(option.member, TextSource(fields.*option.member, binding));
        }
    }

    void start(Context& context) override { mailer_.emplace(context.cancellation()); }

    void process(const Batch& batch, Context& context) override {
        for (std::size_t index = 0; index < batch.rows(); ++index) {
            const Batch row = batch.slice(index, 1);
            try {
                send(row, context);
            } catch (const Error& error) {
                context.reject(batch, {{.row = index, .message = error.what()}});
                continue;
            }
            context.emit(row);
        }
    }

private:
    void send(const Batch& row, Context& context) {
        MailTexts texts;
        for (const auto& [member, source] : texts_) {
            texts.*member = source(row);
        }
        const std::vector<ListedFile> files = files_for(row, context);
        std::int64_t bytes = 0;
        for (const ListedFile& file : files) {
            bytes += file.status.size;
        }
        Attachments attachments(files);
        if (options_.zips && (bytes - 1) >> 20 >= options_.zip_above_mebibytes) {
            attachments.pack(options_.names_archive_by_field ? archive_name_(row) : options_.archive_name, context);
        }
        MailMessage message = options_.style.message_of(texts, {}, context);
        message.attachments = attachments.parts();
        if (options_.attaches_content) {
            message.attachments.push_back({.name = content_name_(row), .content = content_(row)});
        }
        mailer_->send(options_.style.server_of(texts, context), message);
    }

    std::vector<ListedFile> files_for(const Batch& row, const Context& context) const {
        FileQuery query = options_.files;
        if (names_files_) {
            query.name = file_(row);
            query.wildcard = wildcard_(row);
        }
        return options_.attaches_content || query.name.empty() ? std::vector<ListedFile>()
                                                               : list_files(query, context.cancellation());
    }

    const Options& options_;
    bool names_files_;
    TextSource content_;
    TextSource content_name_;
    TextSource file_;
    TextSource wildcard_;
    TextSource archive_name_;
    std::vector<std::pair<std::string MailTexts::*, TextSource>> texts_;
    std::optional<Mailer> mailer_;
};

} // namespace

StepType mail_type() {
    return step_type<Mail, Options>({
        .id = "Mail",
        .title = "Mail",
        .summary = "Sends a mail for each row, and passes the row on.",
        .notes = "The options from server to contact_phone name the fields that hold those values. A row fails, and "
                 "nobody gets its mail, if a file to attach is missing or the server refuses one recipient. A line "
                 "break in an address fails the row, and one in a subject or name becomes a blank. The text is always "
                 "sent as UTF-8. One connection serves all rows. Mail that has gone stays sent if the run fails later.",
        .error_code = "MAIL001",
    });
}

} // namespace lather
