#include "steps/web/request_step.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/io/json_text.hpp"
#include "engine/step/run_facts.hpp"
#include "gateway/http/url.hpp"
#include "wsdl/xml/document.hpp"

#include <fmt/core.h>
#include <map>

namespace lather {
namespace {

std::string body_text(const HttpResponse& response, const Charset& otherwise) {
    std::string encoding = header_parameter(response.header("Content-Type"), "charset");
    const std::string_view head = std::string_view(response.body).substr(0, response.body.find('>'));
    if (encoding.empty() && head.starts_with("<?xml") && head.find("encoding") != std::string_view::npos) {
        encoding = xml::charset_of(response.body);
    }
    return decode_text(response.body, encoding.empty() ? otherwise.name() : encoding);
}

/// A header that comes several times is an array.
std::string headers_as_json(const HttpResponse& response) {
    static const Charset latin1("ISO-8859-1");
    std::map<std::string, std::vector<std::string>> values;
    for (const auto& [name, value] : response.headers) {
        append_json_string(values[latin1.decode(name)].emplace_back(), latin1.decode(value));
    }
    std::string json = "{";
    for (const auto& [name, texts] : values) {
        json += json.size() > 1 ? "," : "";
        append_json_string(json, name);
        json += texts.size() == 1 ? ":" + texts.front() : ":[" + join(texts, ",") + "]";
    }
    return json + "}";
}

} // namespace

void RequestOptions::describe_request(Spec& spec) {
    spec.text("url", url, "The URL to call. It takes variables.");
    spec.flag("urlInField", url_in_field, "Takes the URL from a field instead.");
    spec.expanded("urlField", url_field, "That field.");
    spec.expanded("httpLogin", user, "The user to log in as.");
    spec.secret("httpPassword", password, "The user's password.");
    spec.location("proxyHost", proxy_host, "A proxy's host.");
    spec.integer("proxyPort", proxy_port, "The proxy's port.");
    spec.integer("connectionTimeout", connect_milliseconds, "Milliseconds to wait for a connection.");
    spec.integer("socketTimeout|readTimeout", socket_milliseconds, "Milliseconds to wait for a reply.");
    spec.expanded("encoding", encoding, "The encoding of the body sent, and of a reply that declares none.");
    spec.expanded("result/name", body_field, "The new field for the reply's body.");
    spec.expanded("result/code", status_field, "The new field for its status.");
    spec.expanded("result/response_time", time_field, "The new field for the milliseconds that it took.");
    spec.expanded("result/response_header", headers_field, "The new field for its headers, as JSON.");
    spec.group("http", http);
}

HttpSettings RequestOptions::settings(HttpLogin login) const {
    HttpSettings settings = http;
    if (!trimmed(user).empty()) {
        settings.user = user;
        settings.password = password;
        settings.login = login;
    }
    if (!trimmed(proxy_host).empty()) {
        settings.proxy = fmt::format("{}:{}", trimmed(proxy_host), proxy_port);
    }
    settings.connect_timeout = timeout_from(connect_milliseconds, http.connect_timeout);
    settings.timeout = timeout_from(socket_milliseconds, http.timeout);
    return settings;
}

void describe_lookup(Spec& spec, std::string_view path, std::vector<NamedField>& items, std::string_view help) {
    spec.list(path, items, help, [&](NamedField& item) {
        spec.field("name", item.field, "The field that holds the value.");
        spec.expanded("parameter", item.name, "The name to send it under.");
    });
}

RequestStep::RequestStep(const RequestOptions& options, Binding& binding, HttpSettings settings)
    : CallingStep(binding, std::move(settings)), options_(options), charset_(options.encoding) {
    if (options.url_in_field) {
        url_field_ = use(options.url_field);
    } else if (!binding.run_facts().checking) {
        url_ = trimmed(binding.variables().expand_all(options.url));
        parse_url(url_);
    }
    for (const auto& [name, type] : {std::pair(options.body_field, Type::String),
                                     {options.status_field, Type::Integer},
                                     {options.time_field, Type::Integer},
                                     {options.headers_field, Type::String}}) {
        if (!name.empty()) {
            add_output(name, type);
        }
    }
}

RequestStep::Parameters RequestStep::use_all(const std::vector<NamedField>& fields) {
    Parameters parameters;
    for (const NamedField& each : fields) {
        parameters.push_back({each.name, use(each.field)});
    }
    return parameters;
}

HttpRequest RequestStep::make_request(std::string method, const Row& row, const Parameters& headers) const {
    const std::string_view url = url_field_ ? trimmed(row[*url_field_]) : url_;
    const bool reads = method == "GET" || method == "HEAD" || method == "OPTIONS";
    HttpRequest request{.method = std::move(method), .url = std::string(url.substr(0, url.find('#'))), .safe = reads};
    for (const Parameter& header : headers) {
        request.headers.push_back({header.name, std::string(row[header.value])});
    }
    return request;
}

std::string RequestStep::encoded(const Parameters& parameters, const Row& row, char separator, const Charset& charset) {
    std::vector<std::string> pairs;
    for (const Parameter& each : parameters) {
        pairs.push_back(percent_encoded(charset.encode(each.name)) + '=' +
                        percent_encoded(charset.encode(row[each.value])));
    }
    return join(pairs, {&separator, 1});
}

void RequestStep::add_query(std::string& url, std::string_view query) {
    if (!query.empty()) {
        url += url.find('?') == std::string::npos ? "?" : url.ends_with('?') || url.ends_with('&') ? "" : "&";
        url += query;
    }
}

void RequestStep::default_content_type(HttpRequest& request, std::string type) {
    if (find_header(request.headers, "Content-Type").empty()) {
        request.headers.push_back({"Content-Type", std::move(type)});
    }
}

void RequestStep::append_answer(HttpCall* call, BatchBuilder& output) const {
    const HttpResponse response = call->wait();
    // A redirect that was not followed means that the request may not have been carried out.
    const bool failed = response.status >= 400 || response.status == 307 || response.status == 308;
    if (options_.status_field.empty() ? failed : response.status == 401 && fails_when_unauthorised()) {
        throw HttpError(response.describe_status());
    }
    std::size_t index = 0;
    if (!options_.body_field.empty()) {
        output[index++].append(body_text(response, charset_));
    }
    if (!options_.status_field.empty()) {
        output[index++].append(std::int64_t{response.status});
    }
    if (!options_.time_field.empty()) {
        output[index++].append(response.milliseconds);
    }
    if (!options_.headers_field.empty()) {
        output[index].append(headers_as_json(response));
    }
}

} // namespace lather
