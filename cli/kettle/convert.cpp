#include "cli/command.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/document/document.hpp"
#include "engine/io/file_journal.hpp"

namespace lather {
namespace {

bool names_json(const std::string& path) {
    return ascii_lower(path).ends_with(".json");
}

class ConvertCommand final : public Command {
public:
    void describe(Arguments& arguments) override {
        arguments.required("FILE", input_, "A Kettle document, as XML or as JSON.");
        arguments.optional("OUTPUT,-o,--output", output_, "The file to write. Default: standard output.");
        arguments.choice("--to", form_, {"json", "xml"},
                         "The form to write. Default: what OUTPUT's name says, or else the other one.");
    }

    int run(const Cancellation& stop) override {
        const Node document = load_document(input_);
        const bool to_json = !form_.empty()    ? form_ == "json"
                             : output_.empty() ? !names_json(input_)
                                               : names_json(output_);
        const std::string text =
            within(input_, [&] { return to_json ? to_json_document(document) : to_xml_document(document); });
        FileJournal journal(stop);
        const auto file = journal.open(output_.empty() ? "/dev/stdout" : output_, FileJournal::Mode::Replace);
        file->write(text);
        file->finish();
        journal.commit();
        return 0;
    }

private:
    std::string input_;
    std::string output_;
    std::string form_;
};

} // namespace

CommandType convert_command() {
    return {"convert", "Turns a Kettle document from XML to JSON, or back.", std::make_unique<ConvertCommand>()};
}

} // namespace lather
