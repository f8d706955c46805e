#include "steps/web/request_step.hpp"

namespace lather {
namespace {

struct Options : RequestOptions {
    std::vector<NamedField> query;
    std::vector<NamedField> headers;

    void describe(Spec& spec) {
        describe_request(spec);
        describe_lookup(spec, "lookup/arg", query, "Parameters to add to the URL's query.");
        describe_lookup(spec, "lookup/header", headers, "HTTP headers.");
    }
};

class Http final : public RequestStep {
public:
    Http(const Options& options, Binding& binding)
        : RequestStep(options, binding, options.settings(HttpLogin::AsAsked)), query_(use_all(options.query)),
          headers_(use_all(options.headers)) {}

private:
    std::optional<HttpRequest> request(const Row& row) const override {
        HttpRequest request = make_request("GET", row, headers_);
        add_query(request.url, encoded(query_, row));
        return request;
    }

    Parameters query_;
    Parameters headers_;
};

} // namespace

StepType http_type() {
    return step_type<Http, Options>({
        .id = "HTTP",
        .title = "HTTP client",
        .summary = "Gets a URL for each row, and appends the reply.",
        .notes = request_step_notes,
        .error_code = "HTTP001",
    });
}

} // namespace lather
