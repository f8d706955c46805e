#include "engine/base/text.hpp"
#include "gateway/http/url.hpp"
#include "steps/web/calling_step.hpp"

namespace lather {
namespace {

struct Options {
    std::string url_field;
    std::string result_field = "result";
    std::int64_t connect_milliseconds = 0;
    std::int64_t read_milliseconds = 0;
    HttpSettings http{.retries = 0};

    void describe(Spec& spec) {
        spec.field("urlField", url_field, "The field that holds the URL.");
        spec.text("resultfieldname", result_field, "The new Boolean field.");
        spec.integer("connectTimeOut", connect_milliseconds, "Milliseconds to wait for a connection.");
        spec.integer("readTimeOut", read_milliseconds, "Milliseconds to wait for a reply.");
        spec.group("http", http);
    }

    HttpSettings settings() const {
        HttpSettings settings = http;
        settings.connect_timeout = timeout_from(connect_milliseconds, http.connect_timeout);
        settings.timeout = timeout_from(read_milliseconds, http.timeout);
        return settings;
    }
};

class WebServiceAvailable final : public CallingStep {
public:
    WebServiceAvailable(const Options& options, Binding& binding)
        : CallingStep(binding, options.settings()), url_(use(options.url_field)) {
        if (options.result_field.empty()) {
            throw Error("the result field has no name");
        }
        add_output(options.result_field, Type::Boolean);
    }

private:
    std::optional<HttpRequest> request(const Row& row) const override {
        const std::string url(trimmed(row[url_]));
        if (url.empty()) {
            throw Error("the URL is empty");
        }
        try {
            parse_url(url);
        } catch (const Error&) {
            return std::nullopt;
        }
        return HttpRequest{.url = url, .safe = true, .stream_above = 1}; // The first bytes are answer enough.
    }

    void append_answer(HttpCall* call, BatchBuilder& output) const override {
        try {
            output[0].append(call && call->wait().status < 400);
        } catch (const HttpError&) {
            output[0].append(false);
        }
    }

    Slot url_;
};

} // namespace

StepType web_service_available_type() {
    return step_type<WebServiceAvailable, Options>({
        .id = "WebServiceAvailable",
        .title = "Check if webservice is available",
        .summary = "Says for each row whether its URL answers a GET with a status below 400.",
        .notes = "Anything but a well-formed http or https URL is unavailable, and an empty one fails the row.",
        .error_code = "WebServiceAvailable001",
    });
}

} // namespace lather
