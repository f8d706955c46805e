#include "gateway/remote/host_key.hpp"

#include "engine/base/text.hpp"
#include "engine/io/paths.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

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

/// Of a known_hosts line's first word: "|1|salt|digest", or patterns parted by commas.
bool names_server(std::string_view word, const std::string& server) {
    if (const auto parts = split(word, '|'); parts.size() == 4) {
        const std::string salt = from_base64(parts[2]);
        std::string digest(SHA_DIGEST_LENGTH, '\0');
        HMAC(EVP_sha1(), salt.data(), static_cast<int>(salt.size()),
             reinterpret_cast<const unsigned char*>(server.data()), server.size(),
             reinterpret_cast<unsigned char*>(digest.data()), nullptr);
        return to_base64(digest) == parts[3];
    }
    bool named = false;
    for (const std::string_view pattern : split(word, ',')) {
        const bool excludes = pattern.starts_with('!');
        std::string glob;
        for (const char letter : pattern.substr(excludes ? 1 : 0)) {
            glob.append(letter == '[' ? "\\" : "").push_back(letter);
        }
        if (fnmatch(glob.c_str(), server.c_str(), FNM_CASEFOLD) == 0) {
            if (excludes) {
                return false;
            }
            named = true;
        }
    }
    return named;
}

/// The lines of a known_hosts file that are about one server. libcurl asks a server for the kind of key in the first
/// line that may be its own, and takes every hashed line for that, so it is shown no others.
std::string keys_of(const FileServer::Account& account, const std::string& known_hosts) {
    const std::string host(trimmed(account.host));
    const std::string server = account.port == 22 ? host : fmt::format("[{}]:{}", host, account.port);
    std::vector<std::string> keys;
    std::vector<std::string> revoked;
    for (const std::string_view line : split(known_hosts, '\n')) {
        std::istringstream words{std::string(line)};
        std::string hosts;
        std::string kind;
        std::string key;
        if (words >> hosts; hosts == "@revoked" && words >> hosts >> kind >> key) {
            revoked.push_back(fmt::format("{} {}", kind, key));
        } else if (words >> kind >> key && !hosts.starts_with('#') && names_server(hosts, ascii_lower(server))) {
            keys.push_back(fmt::format("{} {}", kind, key));
        }
    }
    // Newer servers refuse the only way in which libssh2 1.10 uses RSA.
    std::stable_partition(keys.begin(), keys.end(), [](const auto& key) { return !key.starts_with("ssh-rsa"); });
    std::string lines;
    for (const std::string& key : keys) {
        lines += std::ranges::count(revoked, key) == 0 ? fmt::format("{} {}\n", server, key) : "";
    }
    return lines;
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
    if (!own_keys_) {
        const std::string all = status_of(known_hosts_).exists() ? read_file(known_hosts_) : "";
        const std::string own = within(known_hosts_, [&] { return keys_of(server_.account, all); });
        own_keys_ = Descriptor::temporary();
        own_keys_.write_all(own);
    }
    session.set_text(CURLOPT_SSH_KNOWNHOSTS, fmt::format("/proc/self/fd/{}", own_keys_.get()));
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
