#pragma once

#include "gateway/http/client.hpp"
#include "gateway/soap/envelope.hpp"
#include "gateway/soap/fault.hpp"

namespace lather {

/// In reply.hpp, which includes pugixml.
struct SoapReply;

/// A call in flight. Destroying it abandons the call.
class SoapCall {
public:
    explicit SoapCall(HttpCall call) : call_(std::move(call)) {}

    /// Parses on the thread that calls it. Throws SoapFault, HttpError, or Cancelled when the run stops.
    SoapReply wait();
    /// After a fault that says to try later: as HttpCall::retry.
    bool retry(std::string_view reason) { return call_.retry(reason); }
    bool was_retried() const { return call_.was_retried(); }
    void linger(std::int64_t milliseconds) const { call_.linger(milliseconds); }
    /// Safe on any thread.
    void abandon() const { call_.abandon(); }

private:
    HttpCall call_;
};

/// The one SOAP client. Safe on any thread. It outlives its calls.
class SoapClient {
public:
    SoapClient(const SoapSettings& settings, const Cancellation& cancellation, const Log& log)
        : settings_(settings), http_(settings.http, cancellation, log) {}

    const SoapSettings& settings() const { return settings_; }
    /// With the same login, connections and cookies: for fetching a WSDL.
    HttpClient& http() { return http_; }

    /// Returns at once.
    SoapCall start(SoapRequest request);
    SoapReply call(SoapRequest request);

private:
    SoapSettings settings_;
    HttpClient http_;
};

} // namespace lather
