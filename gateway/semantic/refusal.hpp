#pragma once

#include "engine/base/error.hpp"

#include <cstdint>

namespace lather::gateway {

/// An Error that a client may want to tell from a plain bad request.
class Refusal : public Error {
public:
    enum class Reason : std::uint8_t { NotFound, Forbidden, Expired, Limit, Busy, Database };

    Refusal(Reason reason, std::string message) : Error(std::move(message)), reason_(reason) {}

    Reason reason() const { return reason_; }

private:
    Reason reason_;
};

} // namespace lather::gateway
