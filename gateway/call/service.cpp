#include "gateway/call/service.hpp"

#include "engine/base/text.hpp"
#include "gateway/call/refusal.hpp"
#include "gateway/http/url.hpp"
#include "gateway/soap/reply.hpp"
#include "wsdl/reply/survey.hpp"
#include "wsdl/request/request.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather {
namespace {

/// A DOM takes about five times its text, and several replies are in flight.
constexpr std::size_t largest_parsed_whole = 16 << 20;
/// A session that other calls use up first is worth another try. One that is refused when new is not.
constexpr int most_logins_for_a_call = 3;
constexpr int most_resends = 20;
constexpr std::string_view mask = "********";

bool has_credentials(const CallOptions& options) {
    const HttpSettings& http = options.connection.http;
    const bool secret = std::ranges::any_of(options.arguments, [](const auto& each) { return !each.secret.empty(); });
    return secret || !http.user.empty() || !http.token.empty() || !http.headers.empty() ||
           !http.certificate_file.empty() || !options.connection.security.user.empty() ||
           !options.session.operation.empty();
}

std::string without_secrets(std::string text, const std::vector<std::string_view>& secrets) {
    // A shorter one would match ordinary words.
    constexpr std::size_t shortest = 4;
    for (const std::string_view secret : secrets) {
        for (std::size_t at = 0; secret.size() >= shortest && (at = text.find(secret, at)) != text.npos;
             at += mask.size()) {
            text.replace(at, secret.size(), mask);
        }
    }
    return text;
}

} // namespace

ArgumentList to_arguments(const std::vector<ArgumentOption>& options) {
    ArgumentList arguments;
    for (const ArgumentOption& option : options) {
        // A secret goes unchecked, so that no message quotes it.
        const bool secret = !option.secret.empty();
        arguments.push_back({wsdl::Path::parse(option.path), secret ? option.secret : option.value,
                             secret ? Type::None : Type::String});
    }
    return arguments;
}

SoapService::SoapService(CallOptions options, Zone zone, const Cancellation& cancellation, const Log& log)
    : options_(std::move(options)), zone_(std::move(zone)), cancellation_(cancellation), log_(log),
      client_(options_.connection, cancellation_, log_), invocation_{nullptr, to_arguments(options_.arguments),
                                                                     options_.is_safe()} {
    if (options_.wsdl.empty()) {
        return;
    }
    source_.emplace(options_.wsdl, options_.endpoint, client_.http());
    for (const std::string& warning : definitions()->warnings()) {
        log_.detailed("WSDL: " + warning);
    }
    invocation_.operation = &definitions()->operation(options_.operation, options_.port);
    login_ = options_.session.operation.empty() ? nullptr : &sibling(options_.session.operation);
}

const wsdl::Operation& SoapService::sibling(std::string_view name) const {
    const std::string& port = invocation_.operation->port;
    const bool on_port = std::ranges::any_of(definitions()->operations(), [&](const wsdl::Operation& each) {
        return each.name == name && each.port == port;
    });
    return definitions()->operation(name, on_port ? port : "");
}

std::string SoapService::address_of(const wsdl::Operation* operation) const {
    return operation ? source_->address_of(*operation, has_credentials(options_)) : options_.endpoint;
}

SoapRequest SoapService::write(Invocation invocation, const Session& session) const {
    const wsdl::Operation* const operation = invocation.operation;
    const bool is_login = login_ && operation == login_ && session.number == 0;
    if (!options_.session.into.empty() && !is_login) {
        invocation.arguments.push_back({wsdl::Path::parse(options_.session.into), session.id, Type::None});
    }
    SoapRequest request;
    if (!options_.envelope.empty() && !is_login) {
        request = parse_envelope(wsdl::fill_envelope(options_.envelope, invocation.arguments, zone_));
    } else {
        wsdl::Request written = wsdl::write_request(*operation, definitions()->types(), invocation.arguments, zone_);
        if (!written.missing.empty() && !warned_.exchange(true)) {
            log_.warning(fmt::format("{} requires arguments that were not given: {}", operation->name,
                                     join(written.missing, ", ")));
        }
        request = {.version = operation->soap12 ? SoapVersion::Soap12 : SoapVersion::Soap11,
                   .header = std::move(written.header),
                   .body = std::move(written.body)};
    }
    if (!options_.action.empty() && operation == invocation_.operation) {
        request.action = options_.action;
    } else if (operation) {
        const bool addressed = options_.connection.addressing && !operation->addressing_action.empty();
        request.action = addressed ? operation->addressing_action : operation->action;
    }
    request.safe = invocation.safe;
    request.spool_above = options_.whole_reply || is_login ? 0 : largest_parsed_whole;
    return request;
}

std::string SoapService::preview(const Invocation& invocation) const {
    Invocation masked = invocation;
    for (wsdl::Argument& argument : masked.arguments) {
        argument.value = argument.type == Type::None ? Value(std::string(mask)) : argument.value;
    }
    SoapRequest request = write(std::move(masked), {.number = 1, .id = std::string(mask)});
    request.url = options_.connection.addressing ? address_of(invocation.operation) : "";
    return build_envelope(request, options_.connection, Passwords::Masked);
}

SoapCall SoapService::send(const Invocation& invocation, const Session& session) {
    SoapRequest request = write(invocation, session);
    request.url = session.endpoint.empty() ? address_of(invocation.operation) : session.endpoint;
    return client_.start(std::move(request));
}

SoapService::Session SoapService::session() const {
    const std::lock_guard lock(mutex_);
    return session_;
}

SoapService::Session SoapService::open_session(int number) {
    const SessionOptions& options = options_.session;
    SoapCall call = send({login_, to_arguments(options.arguments), true}, {});
    SoapReply answer = wait_for(call, {});
    if (options.value.empty() && options.endpoint.empty()) {
        return {number};
    }
    const wsdl::Expectation expectation{&definitions()->types(), login_->output ? &*login_->output : nullptr};
    const wsdl::Reply reply(std::move(answer.envelope).release(), expectation);
    wsdl::Survey survey(expectation);
    survey.observe(reply);
    const auto value_at = [&](const std::string& path) {
        std::string value =
            path.empty() ? "" : survey.value(reply, survey.find_or_add(wsdl::Path::parse(path))).value_or("");
        if (!path.empty() && value.empty()) {
            throw Error(fmt::format("the reply has no value at {}", in_quotes(path)));
        }
        return value;
    };
    Session opened{number, value_at(options.value), value_at(options.endpoint)};
    if (!opened.endpoint.empty() && parse_url(opened.endpoint).scheme == "http" &&
        parse_url(address_of(login_)).scheme == "https") {
        throw Error(fmt::format("the session does not follow {} down to plain http", display_url(opened.endpoint)));
    }
    return opened;
}

void SoapService::log_in() {
    const std::lock_guard lock(mutex_);
    if (login_) {
        session_ = within(login_->name, [&] { return open_session(1); });
    }
}

/// A fault may quote the request, passwords included.
SoapReply SoapService::wait_for(SoapCall& call, const Session& session) const {
    try {
        return call.wait();
    } catch (const SoapFault& fault) {
        const SoapSettings& connection = options_.connection;
        std::vector<std::string_view> secrets{session.id, connection.security.password, connection.http.password,
                                              connection.http.token};
        for (const auto* const arguments : {&options_.arguments, &options_.session.arguments}) {
            for (const ArgumentOption& argument : *arguments) {
                secrets.push_back(argument.secret);
            }
        }
        throw SoapFault(without_secrets(fault.what(), secrets), fault.code, fault.text, fault.detail);
    }
}

bool SoapService::means_expiry(const Error& error) const {
    const std::string& text = options_.session.expired;
    return login_ && (text.empty() ? says_session_expired(error) : says(error, text));
}

SoapReply SoapService::call_in_new_session(const Invocation& invocation, int expired) {
    for (int logins = 0, resends = 1;; ++resends) {
        std::unique_lock lock(mutex_);
        if (session_.number == expired) {
            log_.detailed("The session has expired: logging in again");
            session_ = within(login_->name, [&] { return open_session(expired + 1); });
            ++logins;
        }
        const Session current = session_;
        // The call that opens a session goes first, or the others could use it up for ever.
        if (current.number != expired + 1 || logins == 0) {
            lock.unlock();
        }
        try {
            SoapCall call = send(invocation, current);
            return wait_for(call, current);
        } catch (const Error& error) {
            if (!means_expiry(error) || logins == most_logins_for_a_call || resends == most_resends) {
                throw;
            }
            expired = current.number;
        }
    }
}

SoapService::Started SoapService::start(Invocation invocation) {
    const Session current = session();
    SoapCall started = send(invocation, current);
    return {std::move(started), [this, kept = std::move(invocation), current](SoapCall& call) {
                try {
                    return wait_for(call, current);
                } catch (const Error& error) {
                    if (!means_expiry(error)) {
                        throw;
                    }
                }
                return call_in_new_session(kept, current.number);
            }};
}

} // namespace lather
