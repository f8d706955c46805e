// What Kettle's HTTP, HTTP Post and REST steps have in common.
#pragma once

#include "engine/io/charset.hpp"
#include "steps/web/calling_step.hpp"

namespace lather {

/// A parameter or header whose value is an incoming field's.
struct NamedField {
    std::string name;
    std::string field;
};

struct RequestOptions {
    std::string url;
    bool url_in_field = false;
    std::string url_field;
    std::string user;
    std::string password;
    std::string proxy_host;
    int proxy_port = 8080;
    std::int64_t connect_milliseconds = 0;
    std::int64_t socket_milliseconds = 0;
    std::string encoding;
    std::string body_field;
    std::string status_field;
    std::string time_field;
    std::string headers_field;
    /// One call at a time, as in Kettle, since a server may depend on their order.
    HttpSettings http{.parallel = 1};

    void describe_request(Spec& spec);
    /// `http`, overruled by Kettle's own options.
    HttpSettings settings(HttpLogin login) const;
};

/// A list at `path` in the layout of the HTTP and HTTP Post steps.
void describe_lookup(Spec& spec, std::string_view path, std::vector<NamedField>& items, std::string_view help);

inline constexpr std::string_view request_step_notes =
    "A status of 400 or more fails the row, unless a status field is kept. Time-outs are finite, and a failed GET is "
    "retried. The reply's encoding is what its Content-Type says, else its XML declaration, else `encoding`, else "
    "UTF-8. Calls are made one at a time unless `http/parallel` says more.";

class RequestStep : public CallingStep {
protected:
    struct Parameter {
        std::string name;
        Slot value;
    };
    using Parameters = std::vector<Parameter>;

    RequestStep(const RequestOptions& options, Binding& binding, HttpSettings settings);

    Parameters use_all(const std::vector<NamedField>& fields);
    /// A request with its URL and headers. It is safe if the method only reads.
    HttpRequest make_request(std::string method, const Row& row, const Parameters& headers) const;
    const Charset& charset() const { return charset_; }
    /// Whether status 401 fails the row even where a status field is kept.
    virtual bool fails_when_unauthorised() const { return true; }

    /// name=value for each, percent-encoded, with `separator` between.
    static std::string encoded(const Parameters& parameters, const Row& row, char separator = '&',
                               const Charset& charset = Charset());
    static void add_query(std::string& url, std::string_view query);
    static void default_content_type(HttpRequest& request, std::string type);

private:
    void append_answer(HttpCall* call, BatchBuilder& output) const final;

    const RequestOptions& options_;
    Charset charset_;
    std::string url_;
    std::optional<Slot> url_field_;
};

} // namespace lather
