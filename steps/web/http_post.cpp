#include "engine/base/descriptor.hpp"
#include "engine/io/file_name.hpp"
#include "steps/web/request_step.hpp"

namespace lather {
namespace {

struct Options : RequestOptions {
    struct Argument : NamedField {
        bool is_header = false;
    };

    std::string entity_field;
    bool posts_file = false;
    std::vector<Argument> arguments;
    std::vector<NamedField> query;

    void describe(Spec& spec) {
        describe_request(spec);
        spec.expanded("requestEntity", entity_field, "The field that holds the body. Without one, a form is sent.");
        spec.flag("postafile", posts_file, "That field names a file whose bytes are the body.");
        spec.list("lookup/arg", arguments, "Form parameters and HTTP headers.", [&](Argument& argument) {
            spec.field("name", argument.field, "The field that holds the value.");
            spec.expanded("parameter", argument.name, "The name to send it under.");
            spec.flag("header", argument.is_header, "Sends it as a header.");
        });
        describe_lookup(spec, "lookup/query", query, "More form parameters. With a body, they go in the URL's query.");
    }
};

class HttpPost final : public RequestStep {
public:
    HttpPost(const Options& options, Binding& binding)
        : RequestStep(options, binding, options.settings(HttpLogin::AsAsked)), posts_file_(options.posts_file),
          query_(use_all(options.query)) {
        for (const Options::Argument& argument : options.arguments) {
            (argument.is_header ? headers_ : form_).push_back({argument.name, use(argument.field)});
        }
        if (options.entity_field.empty()) {
            form_.insert(form_.end(), query_.begin(), query_.end());
        } else {
            entity_ = use(options.entity_field);
            if (!form_.empty()) {
                binding.warn("the form parameters are not sent, because the request entity is the body");
            }
        }
        binding.declare_writes();
    }

private:
    std::optional<HttpRequest> request(const Row& row) const override {
        HttpRequest request = make_request("POST", row, headers_);
        if (!entity_) {
            request.body = encoded(form_, row, '&', charset());
            default_content_type(request, "application/x-www-form-urlencoded");
            return request;
        }
        add_query(request.url, encoded(query_, row));
        const std::string_view entity = row[*entity_];
        request.body = posts_file_ ? read_file(local_path(std::string(entity))) : charset().encode(entity);
        default_content_type(request, posts_file_ ? "text/xml" : "text/xml; charset=" + charset().name());
        return request;
    }

    bool posts_file_;
    Parameters query_;
    Parameters headers_;
    Parameters form_;
    std::optional<Slot> entity_;
};

} // namespace

StepType http_post_type() {
    return step_type<HttpPost, Options>({
        .id = "HTTPPOST",
        .title = "HTTP post",
        .summary = "Posts a field, a file or a form for each row, and appends the reply.",
        .notes = request_step_notes,
        .error_code = "HTTPPOST001",
    });
}

} // namespace lather
