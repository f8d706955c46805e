#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "gateway/call/options.hpp"
#include "gateway/call/wsdl_source.hpp"
#include "gateway/soap/client.hpp"
#include "wsdl/request/argument.hpp"

#include <atomic>
#include <functional>
#include <mutex>

namespace lather {

using ArgumentList = std::vector<wsdl::Argument>;

ArgumentList to_arguments(const std::vector<ArgumentOption>& options);

/// One call to make.
struct Invocation {
    const wsdl::Operation* operation = nullptr; ///< null with no WSDL
    ArgumentList arguments;
    bool safe = false;
};

/// A SOAP service as the options describe it: its WSDL, its address and its session. Safe on any thread.
class SoapService {
public:
    /// A call in flight.
    struct Started {
        SoapCall call;
        /// Waits for the reply to `call`. If the session has expired, it logs in and calls again.
        std::function<SoapReply(SoapCall&)> finish;
    };

    /// Loads the WSDL, and calls nothing yet.
    SoapService(CallOptions options, Zone zone, const Cancellation& cancellation, const Log& log);

    const CallOptions& options() const { return options_; }
    const Zone& zone() const { return zone_; }
    const Cancellation& cancellation() const { return cancellation_; }
    const Log& log() const { return log_; }
    /// Null with no WSDL.
    const wsdl::Definitions* definitions() const { return source_ ? &source_->definitions() : nullptr; }
    /// Another operation, on the same port if that has it.
    const wsdl::Operation& sibling(std::string_view name) const;
    /// The call that the options describe.
    const Invocation& invocation() const { return invocation_; }

    /// Does nothing where there is no session to open.
    void log_in();
    /// Returns at once. Throws ValueError for an argument that does not fit.
    Started start(Invocation invocation);
    /// The envelope that start() would send, with secrets masked.
    std::string preview(const Invocation& invocation) const;

private:
    struct Session {
        int number = 0; ///< how many logins there have been
        std::string id;
        std::string endpoint;
    };

    Session session() const;
    Session open_session(int number);
    SoapReply call_in_new_session(const Invocation& invocation, int expired);
    SoapReply wait_for(SoapCall& call, const Session& session) const;
    bool means_expiry(const Error& error) const;
    SoapRequest write(Invocation invocation, const Session& session) const;
    SoapCall send(const Invocation& invocation, const Session& session);
    std::string address_of(const wsdl::Operation* operation) const;

    CallOptions options_;
    Zone zone_;
    Cancellation cancellation_;
    Log log_;
    SoapClient client_;
    std::optional<WsdlSource> source_;
    Invocation invocation_;
    const wsdl::Operation* login_ = nullptr;
    mutable std::atomic<bool> warned_ = false;
    mutable std::mutex mutex_;
    Session session_;
};

} // namespace lather
