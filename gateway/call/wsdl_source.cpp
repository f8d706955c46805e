#include "gateway/call/wsdl_source.hpp"

#include "engine/base/descriptor.hpp"
#include "engine/base/text.hpp"
#include "engine/io/file_name.hpp"
#include "engine/io/paths.hpp"
#include "gateway/http/url.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather {
namespace {

constexpr std::size_t most_bytes = 128 << 20;

bool is_loopback(std::string_view host) {
    const bool numeric = host.find_first_not_of("0123456789.") == std::string_view::npos;
    return host == "localhost" || host == "[::1]" || host == "0.0.0.0" || (numeric && host.starts_with("127."));
}

/// Behind a proxy or in a container, a server often names itself as localhost or with plain http.
/// Such a URL means the place that the document came from.
std::string as_seen_from(const std::string& document, const std::string& url) {
    const UrlParts from = parse_url(document);
    const UrlParts to = parse_url(url);
    if (to.host == from.host ? from.scheme == "http" || to.scheme == "https" : !is_loopback(to.host)) {
        return url;
    }
    const std::size_t path = url.find_first_of("/?", url.find("://") + 3);
    const std::size_t origin = document.find_first_of("/?", document.find("://") + 3);
    return document.substr(0, origin) + (path == std::string::npos ? "/" : url.substr(path));
}

bool has_scheme(std::string_view reference) {
    return reference.find(':') < reference.find_first_of("/?");
}

} // namespace

WsdlSource::WsdlSource(const std::string& location, std::string endpoint, HttpClient& client)
    : client_(client), named_(is_web_url(location) ? location : local_path(location)), endpoint_(std::move(endpoint)) {
    within(is_web_url(named_) ? display_url(named_) : named_,
           [&] { definitions_.emplace(named_, static_cast<wsdl::Loader&>(*this)); });
}

std::string WsdlSource::resolve(const std::string& base, const std::string& reference) {
    if (is_web_url(base)) {
        if (has_scheme(reference) && !is_web_url(reference)) {
            throw Error("a WSDL from the network may import only http and https URLs");
        }
        return as_seen_from(base, resolve_url(base, reference));
    }
    if (is_web_url(reference)) {
        return reference;
    }
    std::string path = has_scheme(reference) ? local_path(reference) : reference;
    std::ranges::replace(path, '\\', '/');
    const std::string folder = parent_folder(absolute_path(base));
    // It should be written as a URL is, and often is not.
    for (const std::string& name : {path, percent_decoded(path)}) {
        if (std::string file = absolute_path(name.starts_with('/') ? name : path_in(folder, name));
            status_of(file).is_file()) {
            return file;
        }
    }
    throw Error(fmt::format("there is no such file in {}", folder));
}

HttpResponse WsdlSource::fetch(const std::string& url, bool anonymous) {
    return client_.send({.url = url, .safe = true, .anonymous = anonymous, .stream_above = most_bytes});
}

wsdl::LoadedDocument WsdlSource::load(const std::string& location) {
    if (!is_web_url(location)) {
        return {location, read_file(location)};
    }
    // A login is the service's. If the WSDL lies elsewhere, its host gets the login only by asking.
    const bool at_service = !endpoint_.empty() && may_share_credentials(endpoint_, location);
    const bool at_named = is_web_url(named_) && may_share_credentials(named_, location);
    const bool anonymous = !(at_service || (at_named && endpoint_.empty()));
    HttpResponse response = fetch(location, anonymous);
    if (anonymous && at_named && (response.status == 401 || response.status == 403)) {
        response = fetch(location, false);
    }
    if (!response.succeeded()) {
        const bool may_be_endpoint = location == named_ && location.find('?') == std::string::npos;
        throw Error(response.describe_status() + (may_be_endpoint ? " (a WSDL's URL often ends in ?wsdl)" : ""));
    }
    if (response.more) {
        throw Error(fmt::format("the document is larger than {} MB", most_bytes >> 20));
    }
    if (location == named_) {
        found_at_ = response.url;
    }
    return {response.url, std::move(response.body), header_parameter(response.header("Content-Type"), "charset")};
}

std::string WsdlSource::address_of(const wsdl::Operation& operation, bool with_credentials) const {
    if (!endpoint_.empty()) {
        return endpoint_;
    }
    std::string address = operation.address;
    if (is_web_url(named_)) {
        address = is_web_url(address) ? as_seen_from(found_at_, address) : found_at_.substr(0, found_at_.find('?'));
    } else if (!is_web_url(address)) {
        throw Error(fmt::format("the WSDL gives no http address for {}: give the endpoint", operation.name));
    }
    const UrlParts parts = parse_url(address);
    const bool trusted = is_web_url(named_) ? may_share_credentials(named_, address)
                                            : parts.scheme == "https" || is_loopback(parts.host);
    if (with_credentials && !trusted) {
        throw Error(fmt::format("credentials do not follow the WSDL's address {} {}: if that is right, give it as the "
                                "endpoint",
                                display_url(address), is_web_url(named_) ? "to another host" : "over plain http"));
    }
    return address;
}

} // namespace lather
