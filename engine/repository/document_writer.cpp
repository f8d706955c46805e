#include "engine/base/text.hpp"
#include "engine/repository/documents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lather {
namespace {

using Row = RepositoryRow;

/// Whether Kettle, which does not see this, might run the document otherwise than Lather does.
bool may_change_result(const Difference& difference) {
    const Address& address = difference.address;
    const bool spells_constant = address.size() > 2 && address.rbegin()[1].name == "value" &&
                                 address.rbegin()[2].name == "condition" && address.back().name != "text";
    const bool is_option = address.front().name == "step" || address.front().name == "entries";
    return is_option && !spells_constant && difference.text &&
           (difference.text->empty() || !is_idle_value(trimmed(*difference.text)));
}

class DocumentWriter {
public:
    DocumentWriter(RepositoryRows& rows, RepositoryObject& object, Node document, AttributeMaps& maps)
        : rows_(rows), object_(object), tables_(DocumentTables::of(object.kind)), document_(std::move(document)),
          maps_(maps) {}

    std::vector<std::string> write(const std::string& directory_id) {
        const bool is_job = object_.kind == DocumentKind::Job;
        object_.id =
            rows_.add(tables_.own, {{tables_.key, object_.id}, {"ID_DIRECTORY", directory_id}}, document_).id();
        for (const Attribute& attribute : (is_job ? maps_.of_job() : maps_.of_transformation()).write(document_, {})) {
            add_attribute(tables_.attributes, attribute);
        }
        for (const Node* const note : document_.find_all("notepads/notepad")) {
            add_owned(tables_.notes)["ID_NOTE"] = rows_.add("R_NOTE", {}, *note).id();
        }
        is_job ? write_entries() : write_steps();
        keep_the_rest();
        return {warnings_.begin(), warnings_.end()};
    }

private:
    Row& add_owned(std::string_view table, const Node& element = {}) {
        return rows_.add(table, {{tables_.key, object_.id}}, element);
    }

    Row& add_attribute(std::string_view table, const Attribute& attribute) {
        return rows_.add(table, {{tables_.key, object_.id},
                                 {"NR", std::to_string(attribute.nr)},
                                 {"CODE", attribute.code},
                                 {"VALUE_NUM", std::to_string(attribute.number)},
                                 {"VALUE_STR", attribute.text}});
    }

    /// Reads back what has been written, and keeps each difference under a code of Lather's own.
    void keep_the_rest() {
        std::set<std::string> unseen;
        for (const Difference& each :
             differences(document_, read_document(rows_, object_, maps_, UnknownTypes::Refused))) {
            if (each.address.empty()) {
                continue;
            }
            add_attribute(tables_.attributes, {.code = std::string(own_code_mark) + address_text(each.address),
                                               .number = each.text ? 0 : 1,
                                               .text = each.text.value_or("")});
            if (may_change_result(each)) {
                unseen.insert(each.address.back().name);
            }
        }
        if (!unseen.empty()) {
            warnings_.insert("only Lather will read these options as they are written: " +
                             join(std::vector(unseen.begin(), unseen.end()), ", "));
        }
    }

    void write_steps() {
        for (const Node* const dependency : document_.find_all("info/dependencies/dependency")) {
            add_owned("R_DEPENDENCY", *dependency);
        }
        std::vector<Node> errors = take_all(document_, "step_error_handling/error");
        std::vector<Node> errors_by_step;
        for (const Node* const element : document_.find_all("step")) {
            Node step = *element;
            const auto is_its = [&](const Node& error) {
                return same_name(error.text_at("source_step"), step.text_at("name"));
            };
            std::ranges::copy_if(errors, std::back_inserter(errors_by_step), is_its);
            if (const auto error = std::ranges::find_if(errors, is_its); error != errors.end()) {
                step.add("step_error_handling").children = error->children;
            }
            Row& row = add_owned("R_STEP", step);
            row["COPIES"] = std::to_string(parse_whole_number(row["COPIES_STRING"]).value_or(1));
            within("step " + in_quotes(row["NAME"]),
                   [&] { write_options(maps_.of_step(step.text_at("type")), step, row); });
        }
        for (Node& error : errors_by_step) {
            document_.add("step_error_handling/error") = std::move(error);
        }
        write_hops("order/hop", "R_TRANS_HOP", [&](const Node& hop, const std::string& side) {
            return std::pair("ID_STEP_" + ascii_upper(side), rows_.named("R_STEP", hop.text_at(side)));
        });
    }

    void write_entries() {
        std::map<std::pair<std::string, std::string>, const Row*> copies; // by their entry's id and their number
        for (const Node* const entry : document_.find_all("entries/entry")) {
            const Row* row = rows_.named("R_JOBENTRY", entry->text_at("name"));
            if (!row) {
                row = &add_owned("R_JOBENTRY", *entry);
                within("entry " + in_quotes((*row)["NAME"]),
                       [&] { write_options(maps_.of_entry(entry->text_at("type")), *entry, *row); });
            }
            Row& copy = add_owned("R_JOBENTRY_COPY", *entry);
            copy["ID_JOBENTRY"] = row->id();
            copy["ID_JOBENTRY_TYPE"] = (*row)["ID_JOBENTRY_TYPE"];
            copies[{row->id(), copy["NR"]}] = &copy;
        }
        write_hops("hops/hop", "R_JOB_HOP", [&](const Node& hop, const std::string& side) {
            const Row* const entry = rows_.named("R_JOBENTRY", hop.text_at(side));
            const std::string number = std::to_string(parse_whole_number(hop.text_at(side + "_nr")).value_or(0));
            return std::pair("ID_JOBENTRY_COPY_" + ascii_upper(side), entry ? copies[{entry->id(), number}] : nullptr);
        });
    }

    /// `end_of(hop, side)` gives a column and the row for it to refer to. A disabled hop to nowhere is dropped.
    template <class EndOf> void write_hops(std::string_view path, std::string_view table, EndOf end_of) {
        for (Node& hop : take_all(document_, path)) {
            const auto [from_column, from] = end_of(hop, "from");
            const auto [to_column, to] = end_of(hop, "to");
            if (from && to) {
                rows_.add(table, {{tables_.key, object_.id}, {from_column, from->id()}, {to_column, to->id()}}, hop);
                document_.add(path) = std::move(hop);
            } else if (hop.text_at("enabled") != "N") {
                throw Error(
                    fmt::format("a hop names {}, which does not exist", in_quotes(hop.text_at(from ? "to" : "from"))));
            }
        }
    }

    /// `owner` is the row of the step or entry.
    void write_options(const AttributeMap* map, const Node& element, const Row& owner) {
        if (!map) {
            throw unknown_type(element);
        }
        if (!map->is_in_table()) {
            warnings_.insert("Kettle may look for the options of " + in_quotes(element.text_at("type")) +
                             " under other codes");
        }
        const std::string& table = owner.table->name;
        const std::string key = "ID_" + table.substr(2);
        const auto id_of = [&](AttributeForm form, const Node& option) {
            const bool is_condition = form == AttributeForm::Condition;
            const Row* const target =
                is_condition ? &write_condition(option, "") : rows_.named("R_DATABASE", option.text);
            if (!target) {
                return std::int64_t{0};
            }
            rows_.add(is_condition ? "R_TRANS_STEP_CONDITION" : table + "_DATABASE",
                      {{tables_.key, object_.id},
                       {key, owner.id()},
                       {is_condition ? "ID_CONDITION" : "ID_DATABASE", target->id()}});
            return parse_whole_number(target->id()).value_or(0);
        };
        for (const Attribute& attribute : map->write(element, id_of)) {
            add_attribute(table + "_ATTRIBUTE", attribute)[key] = owner.id();
        }
    }

    const Row& write_condition(const Node& condition, const std::string& parent) {
        Row& row = rows_.add("R_CONDITION", {{"ID_CONDITION_PARENT", parent}}, condition);
        row["OPERATOR"] = fmt::format("{:7}", row["OPERATOR"].empty() ? "-" : row["OPERATOR"]);
        if (const Node* const constant = condition.find("value")) {
            row["ID_VALUE_RIGHT"] = rows_.add("R_VALUE", {}, *constant).id();
        }
        for (const Node* const part : condition.find_all("conditions/condition")) {
            write_condition(*part, row.id());
        }
        return row;
    }

    RepositoryRows& rows_;
    RepositoryObject& object_;
    const DocumentTables& tables_;
    Node document_;
    AttributeMaps& maps_;
    std::set<std::string> warnings_;
};

} // namespace

std::vector<std::string> write_document(RepositoryRows& rows, RepositoryObject& object, const std::string& directory_id,
                                        Node document, AttributeMaps& maps) {
    return DocumentWriter(rows, object, std::move(document), maps).write(directory_id);
}

} // namespace lather
