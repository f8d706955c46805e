#include "engine/base/text.hpp"
#include "steps/soap/row_calls.hpp"

#include <algorithm>

namespace lather {
namespace {

struct ServiceField {
    std::string name;
    std::string element;
    std::string type;

    void describe(Spec& spec) {
        spec.text("name", name, "The field.");
        spec.text("wsName", element, "The service's element.");
        spec.text("xsdType", type, "Its XML Schema type.");
    }
};

struct Options {
    std::string url;
    std::string operation;
    std::string in_container;
    std::string in_item;
    std::string out_item;
    std::string repeating_element;
    std::string proxy_host;
    std::string proxy_port;
    std::string user;
    std::string password;
    int rows_per_call = 1000;
    bool pass_input = false;
    bool compatible = true;
    bool reply_as_string = false;
    std::vector<ServiceField> inputs;
    std::vector<ServiceField> outputs;

    void describe(Spec& spec) {
        spec.location("wsURL", url, "The WSDL's URL or file.");
        spec.text("wsOperation", operation, "The operation to call.");
        spec.text("wsInFieldContainer", in_container, "The element around the list of inputs.");
        spec.text("wsInFieldArgument", in_item, "The element around each row's inputs.");
        spec.text("wsOutFieldArgument", out_item, "In compatible mode, the element that is a row of the reply.");
        spec.text("repeating_element", repeating_element, "Otherwise, that element. Empty finds it.");
        spec.location("proxyHost", proxy_host, "A proxy's host.");
        spec.expanded("proxyPort", proxy_port, "Its port; 8080 if empty.");
        spec.expanded("httpLogin", user, "The user to log in as.");
        spec.secret("httpPassword", password, "The user's password.");
        spec.integer("callStep", rows_per_call, "How many rows go into one call, if the operation takes a list.");
        spec.flag("passingInputData", pass_input, "Keeps the incoming fields before the reply's.");
        spec.flag("compatible", compatible, "Finds the rows as Kettle 3.0 did.");
        spec.flag("reply_as_string", reply_as_string, "Outside compatible mode, gives the reply as XML in one field.");
        spec.list("fieldsIn/field", inputs, "The arguments.");
        spec.list("fieldsOut/field", outputs, "The values to take from the reply.");
    }
};

/// Kettle knows only these, and reads even a long as text.
Type kettle_type(std::string_view schema_type) {
    constexpr std::pair<std::string_view, Type> known[] = {
        {"date", Type::Date},          {"time", Type::Date},       {"dateTime", Type::Date},
        {"int", Type::Integer},        {"integer", Type::Integer}, {"short", Type::Integer},
        {"boolean", Type::Boolean},    {"double", Type::Number},   {"decimal", Type::BigNumber},
        {"base64Binary", Type::Binary}};
    const auto* const found =
        std::ranges::find_if(known, [&](const auto& each) { return same_name(each.first, schema_type); });
    return found == std::end(known) ? Type::String : found->second;
}

/// A name may hold dots, which a path with a slash keeps.
std::string path_to(std::string_view element) {
    return element.empty() ? "" : "/" + std::string(xml::local_part(element));
}

RowCallPlan plan_of(const Options& options, const Binding& binding) {
    RowCallPlan plan{.call = {.wsdl = options.url, .operation = options.operation},
                     .pass_input = options.pass_input,
                     .trim_text = true};
    CallOptions& call = plan.call;
    call.whole_reply = options.reply_as_string && !options.compatible;
    if (call.whole_reply && (options.outputs.size() != 1 || kettle_type(options.outputs[0].type) != Type::String)) {
        throw Error("the reply as a string needs one output field, of text");
    }
    call.rows.rows = path_to(options.compatible ? options.out_item : options.repeating_element);
    for (const ServiceField& field : options.outputs) {
        call.rows.columns.push_back({path_to(field.element), field.name, kettle_type(field.type), true});
    }
    call.rows.no_columns = options.outputs.empty();
    HttpSettings& http = call.connection.http;
    http.user = options.user;
    http.password = options.password;
    if (!options.proxy_host.empty()) {
        http.proxy = options.proxy_host + ":" + (options.proxy_port.empty() ? "8080" : options.proxy_port);
    }
    // Kettle makes one call after another, and a file may count on that.
    http.parallel = call.is_safe() ? http.parallel : 1;
    for (const ServiceField& field : options.inputs) {
        if (binding.has_input()) {
            plan.arguments.push_back({wsdl::Path::parse(path_to(field.element)), binding.input().index_of(field.name)});
        }
    }
    return plan;
}

class WebServiceLookup final : public RowCalls {
public:
    WebServiceLookup(const Options& options, Binding& binding)
        : RowCalls(plan_of(options, binding), binding), options_(options) {}

    /// Only the WSDL tells which names are headers, and whether rows can share a call.
    void start(Context& context) override {
        RowCalls::start(context);
        const wsdl::Message& input = service_->invocation().operation->input;
        for (FieldArgument& argument : plan_.arguments) {
            if (!input.headers.find(argument.path.steps[0].name, false)) {
                place_in_body(argument.path, input.body);
            }
        }
        const bool listed = std::ranges::any_of(plan_.arguments, &FieldArgument::is_listed);
        plan_.group_size = listed && !plan_.pass_input ? std::max(options_.rows_per_call, 1) : 1;
    }

private:
    void place_in_body(wsdl::Path& path, const wsdl::Content& body) const {
        // For a list of plain values, Kettle names the item and the field alike.
        const std::string item = options_.in_item == path.steps[0].name ? "" : options_.in_item;
        for (const std::string& around : {item, options_.in_container}) {
            if (!around.empty()) {
                path.steps.insert(path.steps.begin(), {around});
            }
        }
        const wsdl::Content* content = &body;
        for (wsdl::Path::Step& step : path.steps) {
            const wsdl::Member* const member = content->find(step.name, false);
            step.each = member && member->repeated;
            if (!member || step.each) {
                return;
            }
            content = member->content;
        }
    }

    const Options& options_;
};

} // namespace

StepType web_service_lookup_type() {
    return step_type<WebServiceLookup, Options>({
        .id = "WebServiceLookup",
        .title = "Web services lookup",
        .summary = "Calls a SOAP operation with fields as its arguments, and gives the values of its reply.",
        .notes = "The request, its SOAP action and its values follow the WSDL. Rows share a call only if the operation "
                 "takes a list and the input is not passed on; otherwise each row has a call of its own. "
                 "SoapCall does more.",
        .error_code = "SOAP001",
    });
}

} // namespace lather
