#include "engine/io/charset.hpp"
#include "steps/entries/file_options.hpp"

namespace lather {
namespace {

struct WriteToFile {
    std::string name;
    bool creates_folder = false;
    bool appends = false;
    std::string content;
    std::string encoding;

    void describe(Spec& spec) {
        spec.location("filename", name, "The file.");
        spec.flag("createParentFolder", creates_folder, "Makes its folder.");
        spec.flag("appendFile", appends, "Appends to it.");
        spec.expanded("content", content, "The text. No line break is added.");
        spec.expanded("encoding", encoding, "Its encoding. Empty is UTF-8.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        Encoder encoder{Charset(encoding)};
        std::string bytes;
        encoder.append(bytes, content);
        const std::string path = absolute_path(name);
        require_folder(parent_folder(path), creates_folder);
        const auto mode = appends ? FileJournal::Mode::Append : FileJournal::Mode::Replace;
        write_whole_file(path, mode, context, [&](OutputFile& file) {
            file.write_heading(encoder.mark());
            file.write(bytes);
        });
        return true;
    }
};

} // namespace

EntryType write_to_file_entry() {
    return entry_type<WriteToFile>({
        .id = "WRITE_TO_FILE",
        .title = "Write to file",
        .summary = "Writes or appends a text to a file.",
        .notes = "A character that the encoding lacks is an error. After any error the file is as it was.",
    });
}

} // namespace lather
