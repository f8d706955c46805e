#pragma once

#include "gateway/server/gateway.hpp"

namespace lather::gateway {

/// A gateway on loopback that needs no login, and serves only a scratch copy of made-up data. Its data source is
/// `design`, with the models `employees` and `sales`, and tables of which BONUSES starts empty.
class DemoGateway {
public:
    /// Port 0 picks a free one.
    DemoGateway(int port, const Log& log, const Cancellation& stop);

    std::string url() const { return gateway_.url(); }

private:
    /// A private temporary folder, removed with all that it holds.
    struct Scratch {
        Scratch();
        Scratch(const Scratch&) = delete;
        Scratch& operator=(const Scratch&) = delete;
        ~Scratch();

        std::string path;
    };

    Scratch scratch_;
    Gateway gateway_;
};

} // namespace lather::gateway
