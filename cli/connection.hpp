#pragma once

#include "cli/command.hpp"
#include "engine/base/log.hpp"
#include "gateway/soap/settings.hpp"

namespace lather {

/// The options of every command that calls a service.
class ConnectionArguments {
public:
    void describe(Arguments& arguments);

    /// With passwords from the environment, or else from a prompt.
    SoapSettings settings(const Cancellation& stop) const;
    /// With ${LATHER_PASSWORD} and its like in place of the passwords.
    SoapSettings settings_to_save() const;
    /// Quiet, unless --verbose asks to see calls and retries.
    Log log() const { return Log("lather", verbose_ ? LogLevel::Debug : LogLevel::Minimal); }

private:
    /// `secret(variable, prompt)` gives each password that is needed.
    template <class Secret> SoapSettings settings_with(Secret secret) const;

    SoapSettings given_;
    std::string login_ = "basic";
    std::vector<std::string> headers_;
    std::int64_t retries_ = given_.http.retries;
    std::int64_t parallel_ = given_.http.parallel;
    bool verbose_ = false;
};

} // namespace lather
