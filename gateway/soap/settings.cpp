#include "gateway/soap/settings.hpp"

#include "engine/step/spec.hpp"

namespace lather {

void WsSecurity::describe(Spec& spec) {
    spec.expanded("user", user, "The user of a WS-Security UsernameToken. Empty sends none.");
    spec.secret("password", password, "That user's password.");
    spec.flag("digest", digest, "Sends a digest of the password, with a nonce, instead of its text.");
    spec.flag("nonce", nonce, "Adds a nonce and a creation time to a password sent as text.");
    spec.flag("timestamp", timestamp, "Adds a WS-Security Timestamp that expires after five minutes.");
}

void SoapSettings::describe(Spec& spec) {
    http.describe(spec);
    spec.group("ws_security", security);
    spec.flag("ws_addressing", addressing, "Adds the WS-Addressing headers Action, MessageID, ReplyTo and To.");
}

} // namespace lather
