#include "cli/connection.hpp"
#include "engine/base/text.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/row_writer.hpp"
#include "gateway/call/wsdl_source.hpp"
#include "wsdl/reply/layout.hpp"
#include "wsdl/request/inputs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lather {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_choices_shown = 8;

std::string style_of(const wsdl::Operation& operation) {
    return fmt::format("{}/{}", operation.input.rpc ? "rpc" : "document",
                       operation.input.encoded ? "encoded" : "literal");
}

Json summary_of(const wsdl::Operation& operation) {
    return {{"name", operation.name},       {"service", operation.service},
            {"port", operation.port},       {"soap", operation.soap12 ? "1.2" : "1.1"},
            {"style", style_of(operation)}, {"action", operation.action},
            {"address", operation.address}, {"documentation", operation.documentation}};
}

Json inputs_of(const wsdl::Operation& operation) {
    Json inputs = Json::array();
    for (const wsdl::InputValue& input : wsdl::list_inputs(operation)) {
        inputs.push_back(
            {{"path", input.path}, {"type", input.type}, {"required", input.required}, {"choices", input.choices}});
    }
    return inputs;
}

Json columns_of(const Schema& schema) {
    const auto size = [](int number) { return number < 0 ? Json() : Json(number); };
    Json columns = Json::array();
    for (const Field& field : schema) {
        columns.push_back({{"name", field.name},
                           {"type", type_name(field.type)},
                           {"length", size(field.length)},
                           {"precision", size(field.precision)},
                           {"nullable", field.nullable}});
    }
    return columns;
}

std::string cell_of(const Json& value) {
    if (value.is_array()) {
        auto choices = value.get<std::vector<std::string>>();
        if (choices.size() > most_choices_shown) {
            choices.resize(most_choices_shown);
            choices.emplace_back("...");
        }
        return join(choices, ", ");
    }
    if (value.is_boolean()) {
        return value ? "yes" : "no";
    }
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

/// Some keys of each object, as a table.
void print_table(const Json& objects, std::initializer_list<const char*> keys) {
    Schema schema;
    for (const char* const key : keys) {
        schema.add({.name = key, .type = Type::String});
    }
    BatchBuilder rows(schema);
    for (const Json& object : objects) {
        for (std::size_t column = 0; column < schema.size(); ++column) {
            rows[column].append(cell_of(object[schema[column].name]));
        }
        rows.end_row();
    }
    const auto writer = make_row_writer(RowFormat::Table, schema, {}, standard_output());
    writer->write(rows.finish());
    writer->finish();
}

class WsdlCommand final : public Command {
public:
    void describe(Arguments& arguments) override {
        arguments.required("SOURCE", source_, "The WSDL's file or URL");
        arguments.optional("OPERATION", operation_, "Show this operation's inputs and columns");
        arguments.optional("--port", port_, "The WSDL's port, instead of the first that has the operation");
        arguments.optional("--rows", rows_.rows, "The path of the repeating element, instead of the one that is found");
        arguments.flag("--parents", rows_.parents, "Include the single values around the rows");
        arguments.choice("--format", format_, {"table", "json"}, "How to print");
        connection_.describe(arguments);
    }

    int run(const Cancellation& stop) override {
        const Log log = connection_.log();
        HttpClient client(connection_.settings(stop).http, stop, log);
        const WsdlSource source(source_, "", client);
        for (const std::string& warning : source.definitions().warnings()) {
            log.warning(warning);
        }
        if (operation_.empty()) {
            list_operations(source.definitions());
        } else {
            show_operation(source.definitions());
        }
        return 0;
    }

private:
    /// Each once, as `lather call` would choose it.
    void list_operations(const wsdl::Definitions& definitions) const {
        Json operations = Json::array();
        std::map<std::string_view, std::size_t> places;
        for (const wsdl::Operation& operation : definitions.operations()) {
            if (port_.empty() || operation.port == port_) {
                const auto [place, is_new] = places.emplace(operation.name, operations.size());
                if (is_new) {
                    operations.push_back(summary_of(operation));
                }
                operations[place->second]["ports"].push_back(operation.port);
            }
        }
        if (operations.empty()) {
            definitions.operation("", port_); // Throws, and offers the ports that there are.
        }
        if (format_ == "json") {
            standard_output().write(Json{{"operations", operations}}.dump(2) + "\n");
        } else {
            print_table(operations, {"name", "style", "soap", "ports"});
        }
    }

    void show_operation(const wsdl::Definitions& definitions) const {
        const wsdl::Operation& operation = definitions.operation(operation_, port_);
        const wsdl::Message output = operation.output.value_or(wsdl::Message());
        const wsdl::RowLayout layout(wsdl::Survey({&definitions.types(), &output}), rows_);
        const std::string rows = layout.row().parent ? layout.row().path() : "";
        Json shown = summary_of(operation);
        shown["inputs"] = inputs_of(operation);
        shown["rows"] = rows;
        shown["columns"] = columns_of(layout.schema());
        shown["open"] = layout.is_open();
        OutputFile& out = standard_output();
        if (format_ == "json") {
            out.write(Json{{"operations", Json::array({shown})}}.dump(2) + "\n");
            return;
        }
        out.write(fmt::format("{}: {}, SOAP {}, {}\n{}\nInputs\n", operation.name, style_of(operation),
                              cell_of(shown["soap"]), operation.address.empty() ? "no address" : operation.address,
                              operation.documentation.empty() ? "" : operation.documentation + "\n"));
        print_table(shown["inputs"], {"path", "type", "required", "choices"});
        out.write(layout.row().repeated ? fmt::format("\nColumns, with a row for each {}\n", rows) : "\nColumns\n");
        print_table(shown["columns"], {"name", "type", "length", "precision", "nullable"});
        out.write(layout.is_open() ? "The schema leaves the reply open, so it may bring more columns.\n" : "");
    }

    std::string source_;
    std::string operation_;
    std::string port_;
    std::string format_ = "table";
    wsdl::RowOptions rows_;
    ConnectionArguments connection_;
};

} // namespace

CommandType wsdl_command() {
    return {"wsdl", "List a WSDL's operations, or show one's inputs and columns", std::make_unique<WsdlCommand>()};
}

} // namespace lather
