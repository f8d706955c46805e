#pragma once

#include "engine/base/descriptor.hpp"
#include "gateway/remote/remote_folder.hpp"
#include "gateway/remote/session.hpp"

namespace lather {

/// Lets an SSH connection go on only if the server's key is known.
class HostKeyCheck {
public:
    explicit HostKeyCheck(const FileServer& server);

    /// For the request that has been begun.
    void apply(CurlSession& session);
    /// After a key was refused: why, and how to trust it. Otherwise empty.
    const std::string& refusal() const { return refusal_; }

private:
    void refuse(const curl_khkey& offered, curl_khmatch match);

    const FileServer& server_;
    std::string known_hosts_;
    Descriptor own_keys_;
    std::string refusal_;
};

} // namespace lather
