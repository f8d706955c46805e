#include "engine/base/text.hpp"
#include "steps/web/request_step.hpp"

#include <algorithm>
#include <array>

namespace lather {
namespace {

constexpr auto media_types = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"XML", "application/xml"},
    {"JSON", "application/json"},
    {"OCTET STREAM", "application/octet-stream"},
    {"XHTML", "application/xhtml+xml"},
    {"FORM URLENCODED", "application/x-www-form-urlencoded"},
    {"ATOM XML", "application/atom+xml"},
    {"SVG XML", "application/svg+xml"},
    {"TEXT XML", "text/xml"},
});

struct Options : RequestOptions {
    std::string method = "GET";
    bool method_in_field = false;
    std::string method_field;
    std::string entity_field;
    std::string application_type;
    std::vector<NamedField> headers;
    std::vector<NamedField> query;
    std::vector<NamedField> matrix;

    void describe(Spec& spec) {
        describe_request(spec);
        spec.expanded("method", method, "GET, POST, PUT, PATCH, DELETE, HEAD or OPTIONS.");
        spec.flag("dynamicMethod", method_in_field, "Takes the method from a field instead.");
        spec.expanded("methodFieldName", method_field, "That field.");
        spec.expanded("bodyField", entity_field, "The field that holds the body of a POST, PUT or PATCH.");
        spec.text("applicationType", application_type,
                  "The body's type: TEXT PLAIN, XML, JSON, OCTET STREAM, XHTML, FORM URLENCODED, ATOM XML, SVG XML "
                  "or TEXT XML.");
        const auto describe_item = [&](NamedField& item) {
            spec.expanded("field", item.field, "The field that holds the value.");
            spec.expanded("name", item.name, "The name to send it under.");
        };
        spec.list("headers/header", headers, "HTTP headers.", describe_item);
        spec.list("parameters/parameter", query, "Parameters to add to the URL's query.", describe_item);
        spec.list("matrixParameters/matrixParameter", matrix, "Parameters to add to the URL's path.", describe_item);
        spec.unsupported("trustStoreFile", "a Java trust store (give its certificates as PEM in http/ca_file)");
        spec.unsupported("ignoreSsl", "skipping the check of certificates (trust the server's own in http/ca_file)");
    }

    /// In Kettle, the login of a step with a proxy is the proxy's.
    HttpSettings rest_settings() const {
        HttpSettings result = settings(HttpLogin::Basic);
        if (!trimmed(proxy_host).empty() && !trimmed(user).empty()) {
            result.proxy_user = std::exchange(result.user, http.user);
            result.proxy_password = std::exchange(result.password, http.password);
            result.login = http.login;
        }
        return result;
    }
};

bool has_body(std::string_view method) {
    return method == "POST" || method == "PUT" || method == "PATCH";
}

class Rest final : public RequestStep {
public:
    Rest(const Options& options, Binding& binding)
        : RequestStep(options, binding, options.rest_settings()), method_(ascii_upper(trimmed(options.method))),
          headers_(use_all(options.headers)), query_(use_all(options.query)), matrix_(use_all(options.matrix)) {
        if (options.method_in_field) {
            method_field_ = use(options.method_field);
        } else if (method_.empty()) {
            throw Error("no HTTP method is given");
        }
        if (!options.entity_field.empty() && (method_field_ || has_body(method_))) {
            entity_ = use(options.entity_field);
        }
        if (method_field_ || has_body(method_) || method_ == "DELETE") {
            binding.declare_writes();
        }
        const auto* const known = std::ranges::find(media_types, options.application_type,
                                                    &std::pair<std::string_view, std::string_view>::first);
        media_type_ = known == media_types.end() ? "text/plain" : known->second;
    }

private:
    std::optional<HttpRequest> request(const Row& row) const override {
        HttpRequest request =
            make_request(method_field_ ? ascii_upper(trimmed(row[*method_field_])) : method_, row, headers_);
        if (!matrix_.empty()) {
            request.url.insert(std::min(request.url.find('?'), request.url.size()), ';' + encoded(matrix_, row, ';'));
        }
        add_query(request.url, encoded(query_, row));
        if (has_body(request.method)) {
            default_content_type(request, media_type_);
            const std::string declared = header_parameter(find_header(request.headers, "Content-Type"), "charset");
            request.body = entity_ ? (declared.empty() ? charset() : Charset(declared)).encode(row[*entity_]) : "";
        }
        return request;
    }

    bool fails_when_unauthorised() const override { return false; }

    std::string method_;
    std::string media_type_;
    Parameters headers_;
    Parameters query_;
    Parameters matrix_;
    std::optional<Slot> method_field_;
    std::optional<Slot> entity_;
};

} // namespace

StepType rest_type() {
    return step_type<Rest, Options>({
        .id = "Rest",
        .title = "REST client",
        .summary = "Calls a URL with any HTTP method for each row, and appends the reply.",
        .notes = request_step_notes,
        .error_code = "Rest001",
    });
}

} // namespace lather
