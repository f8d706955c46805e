#include "gateway/remote/host_key.hpp"

#include "engine/base/text.hpp"
#include "engine/io/paths.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <cstdlib>

namespace lather {
namespace {

constexpr std::string_view fingerprint_prefix = "SHA256:";

/// As ssh shows it.
std::string fingerprint_of(const curl_khkey& key) {
    const std::string bytes = key.len == 0 ? from_base64(key.key) : std::string(key.key, key.len);
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
           reinterpret_cast<unsigned char*>(digest.data()));
    std::string text = to_base64(digest);
    std::erase(text, '=');
    return std::string(fingerprint_prefix) + text;
}

std::string users_known_hosts() {
    const char* const home = std::getenv("HOME");
    return path_in(home && *home ? home : "/", ".ssh/known_hosts");
}

} // namespace

HostKeyCheck::HostKeyCheck(const FileServer& server)
    : server_(server),
      known_hosts_(server.known_hosts.empty() ? users_known_hosts() : absolute_path(server.known_hosts)) {}

void HostKeyCheck::apply(CurlSession& session) {
    refusal_.clear();
    if (const std::string_view pinned = trimmed(server_.host_key); !pinned.empty()) {
        if (!pinned.starts_with(fingerprint_prefix) || pinned == fingerprint_prefix) {
            throw Error("host_key must be a fingerprint as `ssh-keygen -l` shows it, starting with SHA256:");
        }
        session.set_text(CURLOPT_SSH_HOST_PUBLIC_KEY_SHA256, std::string(pinned.substr(fingerprint_prefix.size())));
        return;
    }
    session.set_text(CURLOPT_SSH_KNOWNHOSTS, known_hosts_);
    session.set(CURLOPT_SSH_KEYDATA, this);
    session.set<curl_sshkeycallback>(
        CURLOPT_SSH_KEYFUNCTION,
        [](CURL*, const curl_khkey* /*known*/, const curl_khkey* offered, curl_khmatch match, void* self) -> int {
            if (match == CURLKHMATCH_OK) {
                return CURLKHSTAT_FINE;
            }
            static_cast<HostKeyCheck*>(self)->refuse(*offered, match);
            return CURLKHSTAT_REJECT;
        });
}

void HostKeyCheck::refuse(const curl_khkey& offered, curl_khmatch match) {
    const std::string fingerprint = fingerprint_of(offered);
    refusal_ = match == CURLKHMATCH_MISMATCH
                   ? fmt::format("the server's key is {}, which DIFFERS from the one in {}, so this may be another "
                                 "server. If its owner confirms the new key, replace the old one there",
                                 fingerprint, known_hosts_)
                   : fmt::format("the server's key {0} is not known. If its owner confirms it, trust it with "
                                 "`ssh-keyscan -p {1} {2} >> {3}`, or set the option host_key to {0}",
                                 fingerprint, server_.account.port, server_.account.host, known_hosts_);
}

} // namespace lather
