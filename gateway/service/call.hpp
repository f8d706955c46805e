#pragma once

#include "gateway/service/service.hpp"
#include "gateway/service/sessions.hpp"
#include "wsdl/xml/nodes.hpp"

#include <deque>

namespace lather::gateway {

struct ServiceState {
    ServiceState(ServiceSettings settings, const Log& log, const Cancellation& stop);

    DiskShare disk_share(const Identity& user);

    Log log;
    Cancellation closing;
    std::string language;
    ServiceLimits limits;
    std::deque<DataSource> sources;
    std::mutex mutex;
    std::map<std::string, std::atomic<std::int64_t>> disk_use; ///< by user
    // Last, because sessions use the members above.
    Sessions queries;
    Sessions writes;
};

/// One request on its way through gSOAP, which keeps it in soap::user.
struct Call {
    ServiceState& service;
    const Caller& caller;
    /// The rows of a writeBatch. They are read by column from the parsed request, and gSOAP never sees them.
    xml::Element rows;
    std::string_view unread;
    std::string reply;
    std::string page; ///< what the reply's rows point at
    std::exception_ptr failure;
};

/// Text for a reply, with what XML cannot carry replaced by a question mark.
std::string printable(std::string_view text);

} // namespace lather::gateway
