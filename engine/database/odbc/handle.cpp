#include "engine/database/odbc/handle.hpp"

#include "engine/base/text.hpp"
#include "engine/database/drivers.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

namespace lather::odbc {
namespace {

/// Stays one value whatever it holds.
std::string braced(std::string_view value) {
    if (value.find_first_of(";{}= ") == std::string_view::npos) {
        return std::string(value);
    }
    std::string text = "{";
    for (const char each : value) {
        text.append(each == '}' ? 2 : 1, each);
    }
    return text + '}';
}

/// The newest of the installed drivers whose name holds `word`.
std::string driver_with(std::string_view word, const Handle& environment) {
    std::string best;
    std::array<SQLCHAR, 256> name{};
    SQLSMALLINT length = 0;
    for (SQLUSMALLINT direction = SQL_FETCH_FIRST; SQL_SUCCEEDED(
             SQLDrivers(environment.get(), direction, name.data(), name.size(), &length, nullptr, 0, nullptr));
         direction = SQL_FETCH_NEXT) {
        const std::string found(reinterpret_cast<const char*>(name.data()));
        best = ascii_lower(found).find(word) != std::string::npos ? std::max(best, found) : best;
    }
    return best;
}

std::string sql_server_string(const ConnectionSettings& settings, const Handle& environment) {
    std::string driver = driver_with("sql server", environment);
    driver = driver.empty() ? driver_with("freetds", environment) : driver;
    if (driver.empty()) {
        throw Error("no ODBC driver for SQL Server is installed: install Debian's tdsodbc, or Microsoft's msodbcsql18");
    }
    const std::string instance = settings.option("instance") + settings.option("instanceName");
    std::string text =
        fmt::format("Driver={};Server={}{}{};Database={};ClientCharset=UTF-8", braced(driver), braced(settings.host),
                    instance.empty() ? "" : '\\' + instance, settings.port > 0 ? fmt::format(",{}", settings.port) : "",
                    braced(settings.database));
    for (const auto& [name, value] : settings.options) {
        const std::string_view yes_or_no = same_name(value, "true") ? "yes" : same_name(value, "false") ? "no" : "";
        if (same_name(name, "integratedSecurity")) {
            text += fmt::format(";Trusted_Connection={}", yes_or_no);
        } else if (same_name(name, "encrypt") || same_name(name, "trustServerCertificate") ||
                   same_name(name, "hostNameInCertificate") || same_name(name, "applicationIntent") ||
                   same_name(name, "multiSubnetFailover")) {
            text += fmt::format(";{}={}", name, yes_or_no.empty() ? braced(value) : yes_or_no);
        } else {
            refuse_option(name, "|instance|instanceName|loginTimeout|applicationName|selectMethod|useCursors|"
                                "sendStringParametersAsUnicode|responseBuffering|defaultFetchSize|useLOBs|");
        }
    }
    return text;
}

std::string oracle_string(const ConnectionSettings& settings, const Handle& environment) {
    const std::string driver = driver_with("oracle", environment);
    if (driver.empty()) {
        throw Error("no ODBC driver for Oracle is installed: install Oracle Instant Client with its ODBC package, and "
                    "register it in odbcinst.ini");
    }
    for (const auto& [name, value] : settings.options) {
        refuse_option(name, "|defaultRowPrefetch|defaultFetchSize|defaultBatchValue|");
    }
    // As in Kettle, a name that begins with a slash is a service, and any other a SID.
    constexpr int usual_port = 1521;
    const bool service = settings.database.starts_with('/');
    const std::string address =
        settings.host.empty()
            ? settings.database
            : fmt::format("(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST={})(PORT={}))(CONNECT_DATA=({}={})))",
                          settings.host, settings.port > 0 ? settings.port : usual_port,
                          service ? "SERVICE_NAME" : "SID",
                          settings.database.substr(service || settings.database.starts_with(':') ? 1 : 0));
    return fmt::format("Driver={};DBQ={}", braced(driver), address);
}

} // namespace

WideText to_wide(std::string_view text) {
    const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
    WideText wide(units.getBuffer(), units.getBuffer() + units.length());
    wide.push_back(0);
    return wide;
}

void append_narrow(std::string& text, std::span<const SQLWCHAR> wide) {
    icu::UnicodeString(UBool{0}, reinterpret_cast<const char16_t*>(wide.data()), static_cast<int>(wide.size()))
        .toUTF8String(text);
}

Handle::Handle(SQLSMALLINT type, SQLHANDLE parent) : type_(type) {
    if (!SQL_SUCCEEDED(SQLAllocHandle(type, parent, &handle_))) {
        throw fatal_error("the connection to the database is lost");
    }
}

Handle::~Handle() {
    if (type_ == SQL_HANDLE_DBC) {
        SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_ROLLBACK);
        SQLDisconnect(handle_);
    }
    SQLFreeHandle(type_, handle_);
}

bool Handle::check(SQLRETURN status) const {
    if (!SQL_SUCCEEDED(status) && status != SQL_NO_DATA) {
        throw latest_error();
    }
    return status != SQL_NO_DATA;
}

DatabaseError Handle::latest_error() const {
    std::array<SQLWCHAR, SQL_SQLSTATE_SIZE + 1> wide_state{};
    std::array<SQLWCHAR, 1024> wide_message{};
    SQLINTEGER number = 0;
    SQLSMALLINT length = 0;
    SQLGetDiagRecW(type_, handle_, 1, wide_state.data(), &number, wide_message.data(), wide_message.size(), &length);
    std::string state;
    std::string message;
    append_narrow(state, std::span(wide_state).first(SQL_SQLSTATE_SIZE));
    append_narrow(message, std::span(wide_message).first(std::min<std::size_t>(length, wide_message.size() - 1)));
    std::ranges::replace(message, '\n', ' ');
    if (state == "IM002" || message.find("Can't open lib") != std::string::npos) {
        message += ": install the database's ODBC driver, and name the data source in odbc.ini";
    }
    DatabaseError error(message.empty() ? "the ODBC driver failed, and gave no reason" : message);
    // Connection, transaction state, deadlock, operator, time-out and driver manager.
    constexpr std::array<std::string_view, 6> fatal_classes{"08", "25", "40", "57", "HYT", "IM"};
    error.fatal =
        message.empty() || std::ranges::any_of(fatal_classes, [&](auto each) { return state.starts_with(each); });
    return error;
}

std::string connection_string(const ConnectionSettings& settings, const Handle& environment) {
    std::string text;
    if (!settings.odbc.empty()) {
        text = settings.odbc.find('=') == std::string::npos ? "DSN=" + braced(settings.odbc) : settings.odbc;
    } else if (settings.kind == DatabaseKind::SqlServer) {
        text = sql_server_string(settings, environment);
    } else if (settings.kind == DatabaseKind::Oracle) {
        text = oracle_string(settings, environment);
    } else {
        throw Error("no ODBC data source is named");
    }
    text += settings.user.empty() ? "" : ";UID=" + braced(settings.user);
    return text + (settings.password.empty() ? "" : ";PWD=" + braced(settings.password));
}

} // namespace lather::odbc
