#pragma once

#include "gateway/semantic/data_source.hpp"

namespace lather::gateway {

/// What one user may keep open.
struct ServiceLimits {
    std::int64_t open_queries = 64;
    std::int64_t open_writes = 16;
    std::int64_t disk_megabytes = 10'000;
    std::int64_t idle_seconds = 1800;
};

struct ServiceSettings {
    std::vector<DataSourceSettings> sources; ///< the first is the default
    std::string language = "english";
    ServiceLimits limits;
};

/// Who waits for an answer.
struct Caller {
    const Identity& identity;
    /// Whether the caller has hung up, so that waiting is of no use.
    std::function<bool()> gone;
};

struct ServiceState;

/// IMetaWebService, from the bytes of a request to those of its reply. It knows no HTTP. Safe on any thread.
class MetaService {
public:
    static constexpr std::string_view path = "/uapws/service/IMetaWebService";

    struct Reply {
        std::string envelope;
        bool is_fault = false;
    };

    /// Throws for a mistake in a data source or model, and Cancelled if `stop` is requested meanwhile.
    MetaService(ServiceSettings settings, const Log& log, const Cancellation& stop);
    ~MetaService();

    /// The WSDL, advertising `url`.
    static std::string contract(std::string_view url);
    /// `code` is one of BusinessException's.
    static Reply fault(std::string_view code, std::string_view message);

    Reply answer(std::string request, std::string_view charset, const Caller& caller);
    /// Drops what lay idle too long, and reads changed models. One thread calls it a few times a second.
    void maintain();
    /// Stops every query and write, so that calls in progress return.
    void close();

private:
    std::unique_ptr<ServiceState> state_;
};

} // namespace lather::gateway
