#include "engine/base/ordered_work.hpp"
#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/io/charset.hpp"
#include "engine/step/result.hpp"
#include "steps/files/file_naming.hpp"
#include "steps/files/line_format.hpp"
#include "steps/files/text_files.hpp"

#include <algorithm>
#include <limits>

namespace lather {
namespace {

enum class LineEnd { Unix, Dos, Mac, None };

struct Options {
    OutputNameOptions name;
    bool name_in_field = false;
    std::string name_field;
    bool creates_folder = true;
    bool waits_for_rows = false;
    bool appends = false;
    bool adds_to_result = true;
    std::int64_t split_every = 0;
    LineEnd line_end = LineEnd::Unix;
    Compression compression = Compression::None;
    bool zipped = false;
    LineOptions line;

    void describe(Spec& spec) {
        spec.group("file", name);
        spec.flag("fileNameInField", name_in_field, "Each row names its own file.");
        spec.field("fileNameField", name_field, "The field with that name, which stands for the stem.");
        spec.flag("create_parent_folder", creates_folder, "Makes the file's folder if it is missing.");
        spec.flag("file/do_not_open_new_file_init", waits_for_rows, "Makes no file if no row comes.");
        spec.flag("file/append", appends, "Adds to the file. One that has text gets no second header.");
        spec.flag("file/add_to_result_filenames", adds_to_result,
                  "Lists the files in the result, for later job entries.");
        spec.integer("file/splitevery", split_every, "Starts a new, numbered file after so many lines; 0 for never.");
        spec.choice("format", line_end,
                    {{"UNIX", LineEnd::Unix},
                     {"DOS", LineEnd::Dos},
                     {"CR", LineEnd::Mac},
                     {"None", LineEnd::None},
                     {"mixed", LineEnd::Unix}},
                    "What ends a line.");
        spec.choice("compression", compression,
                    {{"None", Compression::None}, {"GZip", Compression::Gzip}, {"Zip", Compression::Zip}},
                    "GZip adds .gz to the name, and Zip puts .zip in place of the extension.");
        spec.flag("file/zipped", zipped, "Zip compression, in older files.");
        line.describe(spec);
        spec.unsupported("file/is_command", "piping rows to a command");
        spec.unsupported("file/servlet_output", "writing to a servlet's reply");
    }
};

std::string spelled(LineEnd end) {
    return end == LineEnd::None ? "" : (end == LineEnd::Dos ? "\r\n" : (end == LineEnd::Mac ? "\r" : "\n"));
}

/// A row that the encoding cannot spell gets a fault, and no bytes.
Lines encoded(const Lines& lines, const Charset& charset, Faults& faults) {
    Encoder encoder(charset);
    const auto bytes = std::make_shared<std::string>();
    std::vector<std::size_t> starts(lines.starts.size());
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
        try {
            encoder.append(*bytes, lines.rows(row, row + 1));
        } catch (const ValueError& error) {
            faults.push_back({row, {}, error.what()});
        }
        starts[row + 1] = bytes->size();
    }
    return {{bytes, bytes->size()}, bytes->data(), std::move(starts)};
}

class TextFileOutput final : public Step {
public:
    TextFileOutput(const Options& options, Binding& binding)
        : options_(options), charset_(options.line.encoding),
          format_(options.line, binding.input(), LineFormat::Purpose::File, spelled(options.line_end), binding),
          suffix_(name_suffix(options.name, binding)) {
        binding.declare_writes();
        // Batches are read ahead, so a bad row must be numbered by the rows that have left the step.
        binding.set_rejected(binding.input());
        if (options.name_in_field) {
            name_column_ = binding.input().index_of(options.name_field);
            name_text_ = Converter::formatter(binding.input()[*name_column_], binding.conventions());
        } else {
            base_ = path_of(options.name.stem, binding);
        }
        if (options.split_every > 0) {
            const int other_lines = (options.line.header ? 1 : 0) + (options.line.footer ? 1 : 0);
            rows_in_part_ = std::max<std::int64_t>(1, options.split_every - other_lines);
        }
    }

    void start(Context& context) override {
        Encoder encoder(charset_);
        TextFiles::Settings settings{
            .compression = options_.zipped ? Compression::Zip : options_.compression,
            .appends = options_.appends,
            .creates_folder = options_.creates_folder,
            .extension = options_.name.extension.empty() ? "" : "." + options_.name.extension,
            .heading = encoder.mark(),
        };
        has_header_ =
            options_.line.header &&
            !(options_.appends && context.variables().is_on("KETTLE_COMPATIBILITY_TEXT_FILE_OUTPUT_APPEND_NO_HEADER"));
        encoder.append(settings.heading, has_header_ ? format_.names() : "");
        encoder.append(footer_, options_.line.footer ? format_.names() : "");
        encoder.append(ending_, trimmed(options_.line.ending).empty() ? "" : options_.line.ending);
        if (options_.adds_to_result) {
            settings.on_first_opening = [&context](const std::string& path) { add_result_file(context, path); };
        }
        files_.emplace(context.files(), std::move(settings));
        if (!name_column_ && !options_.waits_for_rows) {
            files_->open(stem());
        }
    }

    void run(Context& context) override {
        OrderedWork work;
        while (std::optional<Batch> read = context.read()) {
            work.add([this, &context, batch = std::move(*read)] {
                Faults faults;
                Lines lines = format_.lines(batch, faults);
                if (!charset_.is_utf8()) {
                    lines = encoded(lines, charset_, faults);
                }
                return [this, &context, batch, lines = std::move(lines), faults = std::move(faults)]() mutable {
                    write(batch, lines, faults, context);
                    context.emit(batch, batch, std::move(faults));
                };
            });
            if (!context.input_ready()) {
                work.drain();
            }
        }
        work.drain();
        if (!ending_.empty() && rows_written_ == 0 && !name_column_) {
            OutputFile& file = files_->open(stem());
            file.write_heading(Encoder(charset_).mark());
            file.write(ending_);
        }
        finish_files(footer_ + ending_, context);
        context.count_output(ending_.empty() ? 0 : 1);
    }

private:
    std::string stem() const { return base_ + suffix_ + (options_.split_every > 0 ? "_" + std::to_string(part_) : ""); }

    /// Writes the rows that have no fault.
    void write(const Batch& batch, const Lines& lines, Faults& faults, Context& context) {
        const Column names = name_column_ ? (*name_text_)(batch[*name_column_], faults) : Column();
        std::vector<std::size_t> stops{batch.rows()};
        for (const Fault& fault : faults) {
            stops.push_back(fault.row);
        }
        std::sort(stops.begin(), stops.end());
        std::size_t first = 0;
        for (const std::size_t stop : stops) {
            if (name_column_) {
                write_named(names, lines, first, stop, context);
            } else {
                write_in_parts(lines, first, stop, context);
            }
            context.count_output(stop - std::min(first, stop));
            first = stop + 1;
        }
    }

    void write_in_parts(const Lines& lines, std::size_t first, std::size_t last, Context& context) {
        while (first < last) {
            if (rows_written_ == rows_in_part_) {
                finish_files(footer_, context);
                ++part_;
                rows_written_ = 0;
            }
            const std::size_t rows = std::min(last - first, rows_in_part_ - rows_written_);
            files_->write(stem(), lines.rows(first, first + rows));
            rows_written_ += rows;
            first += rows;
        }
    }

    void write_named(const Column& names, const Lines& lines, std::size_t first, std::size_t last, Context& context) {
        for (std::size_t row = first; row < last; ++row) {
            const std::string_view name = names.texts()[row];
            auto known = stems_.find(name);
            if (known == stems_.end()) {
                base_ = within(options_.name_field, [&] { return path_of(name, context); });
                known = stems_.emplace(name, stem()).first;
            }
            files_->gather(known->second, lines.rows(row, row + 1));
        }
    }

    void finish_files(const std::string& last_lines, Context& context) {
        const std::size_t with_rows = files_->finish(last_lines);
        context.count_output(with_rows * ((has_header_ ? 1 : 0) + (footer_.empty() ? 0 : 1)));
    }

    const Options& options_;
    Charset charset_;
    LineFormat format_;
    std::string base_;
    std::string suffix_;
    std::optional<std::size_t> name_column_;
    std::optional<Converter> name_text_;
    std::map<std::string, std::string, std::less<>> stems_; ///< by the name in the field
    bool has_header_ = false;
    std::string footer_;
    std::string ending_;
    std::optional<TextFiles> files_;
    std::size_t rows_in_part_ = std::numeric_limits<std::size_t>::max();
    std::size_t rows_written_ = 0; ///< to this part
    std::size_t part_ = 0;
};

} // namespace

StepType text_file_output_type() {
    return step_type<TextFileOutput, Options>({
        .id = "TextFileOutput",
        .title = "Text file output",
        .summary = "Writes rows to delimited or fixed-width text files, and passes them on.",
        .notes =
            R"(- A file appears when the step ends. If the run fails, the old file comes back and appended lines are removed.
  Pipes and devices, such as `/dev/stdout`, are written directly.
- A length in this step's list of fields pads or cuts a String. With no list, the incoming length pads, and cuts only
  where there is no separator. A length from a metadata service pads only for fixed widths.
- Unless that is disabled, a value of any type is quoted if it holds the separator, the quote or a line break.
- A character that the encoding lacks fails its row.
- The header is written with the first row, so a file with no rows is empty. Splitting counts header and footer too.
- Several steps or copies may append to one file. Two that would replace the same file are refused.)",
    });
}

} // namespace lather
