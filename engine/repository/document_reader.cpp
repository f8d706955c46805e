#include "engine/base/text.hpp"
#include "engine/repository/documents.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

using Row = RepositoryRow;

constexpr int deepest_condition = 100;

/// On loading from a repository, Kettle gives a number with no mask the one that its early versions had.
void give_calculator_masks(Node& step) {
    for (Node& calculation : step.children) {
        const std::string type(calculation.text_at("value_type"));
        if (type == "Integer" || type == "Number") {
            for (const auto& [path, text] : {std::pair("conversion_mask", type == "Integer" ? "0" : "0.0"),
                                             {"decimal_symbol", "."},
                                             {"grouping_symbol", ","}}) {
                if (calculation.text_at(path).empty()) {
                    element_at(calculation, path).text = text;
                }
            }
        }
    }
}

class DocumentReader {
public:
    DocumentReader(const RepositoryRows& rows, const RepositoryObject& object, AttributeMaps& maps,
                   UnknownTypes unknown)
        : rows_(rows), object_(object), tables_(DocumentTables::of(object.kind)), maps_(maps), unknown_(unknown) {}

    Node read() {
        const Row* const own = rows_.with_id(tables_.own, object_.id);
        if (!own || (*own)["NAME"] != object_.name) {
            throw Error("it has just been deleted or renamed");
        }
        const bool is_job = object_.kind == DocumentKind::Job;
        Node document{is_job ? "job" : "transformation"};
        rows_.fill(document, *own);
        document.add(document_setting(object_.kind, "directory"), object_.directory);

        std::vector<Attribute> attributes;
        std::vector<Difference> kept_by_lather;
        for (Attribute& attribute : attributes_in(owned(tables_.attributes))) {
            if (attribute.code.starts_with(own_code_mark)) {
                kept_by_lather.push_back({parse_address(std::string_view(attribute.code).substr(own_code_mark.size())),
                                          attribute.number == 0 ? std::optional(attribute.text) : std::nullopt});
            } else {
                attributes.push_back(std::move(attribute));
            }
        }
        (is_job ? maps_.of_job() : maps_.of_transformation()).read(attributes, document, {});
        for (const Row* const link : owned(tables_.notes)) {
            if (const Row* const note = rows_.with_id("R_NOTE", (*link)["ID_NOTE"])) {
                rows_.fill(document.add("notepads/notepad"), *note);
            }
        }
        is_job ? read_entries(document) : read_steps(document);
        apply_differences(document, kept_by_lather);
        return document;
    }

private:
    std::vector<const Row*> owned(std::string_view table) const { return rows_.where(table, tables_.key, object_.id); }

    static std::vector<Attribute> attributes_in(const std::vector<const Row*>& rows) {
        std::vector<Attribute> attributes;
        for (const Row* const row : rows) {
            const auto number = [&](const char* column) {
                return (*row)[column].empty() ? 0 : iso::parse_integer((*row)[column]);
            };
            attributes.push_back({(*row)["CODE"], number("NR"), number("VALUE_NUM"), (*row)["VALUE_STR"]});
        }
        return attributes;
    }

    void read_steps(Node& document) {
        for (const Row* const dependency : owned("R_DEPENDENCY")) {
            rows_.fill(document.add("info/dependencies/dependency"), *dependency);
        }
        for (const Row* const hop : owned("R_TRANS_HOP")) {
            rows_.fill(document.add("order/hop"), *hop);
        }
        Node error_handling{"step_error_handling"};
        for (const Row* const row : owned("R_STEP")) {
            Node& step = document.add("step");
            rows_.fill(step, *row);
            if ((*row)["COPIES_STRING"].empty()) {
                element_at(step, "copies").text = (*row)["COPIES"];
            }
            within("step " + in_quotes((*row)["NAME"]), [&] {
                read_options(maps_.of_step(step.text_at("type")), rows_.where("R_STEP_ATTRIBUTE", "ID_STEP", row->id()),
                             step);
            });
            if (step.text_at("type") == "Calculator") {
                give_calculator_masks(step);
            }
            for (Node& error : take_all(step, "step_error_handling")) {
                error.name = "error";
                error_handling.children.push_back(std::move(error));
            }
        }
        document.children.push_back(std::move(error_handling));
    }

    void read_entries(Node& document) {
        for (const Row* const copy : owned("R_JOBENTRY_COPY")) {
            const Row& row = required("R_JOBENTRY", (*copy)["ID_JOBENTRY"]);
            Node& entry = document.add("entries/entry");
            rows_.fill(entry, row);
            // Kettle goes by the copy's type, and may have saved none with the entry.
            element_at(entry, "type").text = required("R_JOBENTRY_TYPE", (*copy)["ID_JOBENTRY_TYPE"])["CODE"];
            within("entry " + in_quotes(row["NAME"]), [&] {
                read_options(maps_.of_entry(entry.text_at("type")),
                             rows_.where("R_JOBENTRY_ATTRIBUTE", "ID_JOBENTRY", row.id()), entry);
            });
            rows_.fill(entry, *copy);
        }
        for (const Row* const row : owned("R_JOB_HOP")) {
            Node& hop = document.add("hops/hop");
            for (const std::string side : {"from", "to"}) {
                const Row& copy = required("R_JOBENTRY_COPY", (*row)["ID_JOBENTRY_COPY_" + ascii_upper(side)]);
                hop.add(side, required("R_JOBENTRY", copy["ID_JOBENTRY"])["NAME"]);
                hop.add(side + "_nr", copy["NR"]);
            }
            rows_.fill(hop, *row);
        }
    }

    const Row& required(std::string_view table, const std::string& id) const {
        const Row* const row = rows_.with_id(table, id);
        return row ? *row : throw Error(fmt::format("{} lacks the row {} that it refers to", table, in_quotes(id)));
    }

    void read_options(const AttributeMap* map, const std::vector<const Row*>& rows, Node& element) const {
        if (!map) {
            if (unknown_ == UnknownTypes::Refused) {
                throw unknown_type(element);
            }
            return;
        }
        map->read(attributes_in(rows), element, [&](AttributeForm form, std::int64_t id, Node& option) {
            if (form == AttributeForm::Condition) {
                read_condition(required("R_CONDITION", std::to_string(id)), option, 0);
            } else if (const Row* const connection = rows_.with_id("R_DATABASE", std::to_string(id))) {
                option.text = (*connection)["NAME"];
            }
        });
    }

    void read_condition(const Row& row, Node& condition, int depth) const {
        if (depth > deepest_condition) {
            throw Error(fmt::format("its condition is nested more than {} deep", deepest_condition));
        }
        const auto parts = rows_.where("R_CONDITION", "ID_CONDITION_PARENT", row.id());
        Node columns;
        rows_.fill(columns, row);
        for (Node& column : columns.children) {
            if (column.name == "operator") {
                column.text = std::string(trimmed(column.text));
            }
            if (column.name == "operator" ? column.text != "-" : column.name == "negated" || parts.empty()) {
                condition.children.push_back(std::move(column));
            }
        }
        for (const Row* const part : parts) {
            read_condition(*part, condition.add("conditions/condition"), depth + 1);
        }
        if (parts.empty() && parse_whole_number(row["ID_VALUE_RIGHT"]).value_or(0) > 0) {
            const Row& constant = required("R_VALUE", row["ID_VALUE_RIGHT"]);
            const std::string& type = constant["VALUE_TYPE"];
            Node& value = condition.add("value");
            rows_.fill(value, constant);
            value.add("length", "-1");
            value.add("precision", type == "Integer" ? "0" : "-1");
            value.add("mask", type == "Integer" ? "#" : type == "Number" ? "#.#" : "");
        }
    }

    const RepositoryRows& rows_;
    const RepositoryObject& object_;
    const DocumentTables& tables_;
    AttributeMaps& maps_;
    UnknownTypes unknown_;
};

} // namespace

Error unknown_type(const Node& element) {
    return Error("Lather does not know the attributes of the type " + in_quotes(element.text_at("type")));
}

const DocumentTables& DocumentTables::of(DocumentKind kind) {
    static constexpr DocumentTables job{"R_JOB", "ID_JOB", "R_JOB_ATTRIBUTE", "R_JOB_NOTE", "R_JOB_LOCK"};
    static constexpr DocumentTables transformation{"R_TRANSFORMATION", "ID_TRANSFORMATION", "R_TRANS_ATTRIBUTE",
                                                   "R_TRANS_NOTE", "R_TRANS_LOCK"};
    return kind == DocumentKind::Job ? job : transformation;
}

Node read_document(const RepositoryRows& rows, const RepositoryObject& object, AttributeMaps& maps,
                   UnknownTypes unknown) {
    return DocumentReader(rows, object, maps, unknown).read();
}

} // namespace lather
