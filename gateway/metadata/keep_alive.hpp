#pragma once

#include "gateway/metadata/client.hpp"

#include <thread>

namespace lather::metadata {

/// Repeats a harmless call for as long as it lives, so that the service does not take a query or a write for
/// abandoned while slow steps hold the run up.
class KeepAlive {
public:
    KeepAlive(Client& client, std::string_view operation, std::string content);

private:
    std::jthread thread_;
};

} // namespace lather::metadata
