#pragma once

#include "gateway/http/client.hpp"
#include "wsdl/definitions.hpp"

namespace lather {

/// A WSDL from a file or a URL. What it names is not trusted: a remote one reads no local file, and credentials go
/// only where the user pointed.
class WsdlSource final : private wsdl::Loader {
public:
    /// `endpoint` is the user's own, or empty.
    WsdlSource(const std::string& location, std::string endpoint, HttpClient& client);

    const wsdl::Definitions& definitions() const { return *definitions_; }
    /// Where to call an operation. Throws Error rather than send credentials to a place that only the WSDL names.
    std::string address_of(const wsdl::Operation& operation, bool with_credentials) const;

private:
    std::string resolve(const std::string& base, const std::string& reference) override;
    wsdl::LoadedDocument load(const std::string& location) override;
    HttpResponse fetch(const std::string& url, bool anonymous);

    HttpClient& client_;
    std::string named_;    ///< the location as the user gave it
    std::string found_at_; ///< the same, after redirects
    std::string endpoint_;
    std::optional<wsdl::Definitions> definitions_;
};

} // namespace lather
