#pragma once

#include "engine/database/database.hpp"

#include <sql.h>
#include <sqlext.h>

namespace lather::odbc {

/// ODBC's wide calls take UTF-16, which does not depend on the locale as its narrow ones do.
using WideText = std::vector<SQLWCHAR>;
/// With a terminator.
WideText to_wide(std::string_view text);
void append_narrow(std::string& text, std::span<const SQLWCHAR> wide);

/// An environment, a connection or a statement.
class Handle {
public:
    Handle(SQLSMALLINT type, SQLHANDLE parent);
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    SQLHANDLE get() const { return handle_; }
    /// Throws what the driver says of a call that failed. False if the call found no data.
    bool check(SQLRETURN status) const;
    DatabaseError latest_error() const;

private:
    SQLSMALLINT type_;
    SQLHANDLE handle_ = nullptr;
};

/// Names a driver or a data source. Throws an Error that says what to install if there is no driver.
std::string connection_string(const ConnectionSettings& settings, const Handle& environment);

} // namespace lather::odbc
