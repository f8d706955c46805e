#include "engine/database/connection_settings.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

struct KindNames {
    DatabaseKind kind;
    std::string_view kettle;
    std::string_view others; ///< each between bars
};

constexpr std::array kind_names = std::to_array<KindNames>({
    {DatabaseKind::SQLite, "SQLITE", "|SQLITE3|"},
    {DatabaseKind::PostgreSQL, "POSTGRESQL", "|POSTGRES|GREENPLUM|"},
    {DatabaseKind::MySQL, "MYSQL", "|MARIADB|MYSQL8|"},
    {DatabaseKind::SqlServer, "MSSQLNATIVE", "|MSSQL|SQLSERVER|AZURESQLDB|"},
    {DatabaseKind::Oracle, "ORACLE", ""},
    {DatabaseKind::Generic, "GENERIC", "|ODBC|"},
});

constexpr std::size_t none = std::string_view::npos;

/// Cuts `text` at the first of `separators`, and gives what was before it.
std::string_view take_until(std::string_view& text, std::string_view separators) {
    const std::size_t end = text.find_first_of(separators);
    const std::string_view head = text.substr(0, end);
    text = end == none ? std::string_view() : text.substr(end + 1);
    return head;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded(take_until(text, "%"));
    while (!text.empty()) {
        const std::string_view part = take_until(text, "%");
        decoded += from_hex(part.substr(0, 2));
        decoded += part.substr(std::min<std::size_t>(2, part.size()));
    }
    return decoded;
}

void apply_address(ConnectionSettings& settings, std::string_view address) {
    const std::size_t colon = address.rfind(':');
    if (colon != none && !address.ends_with(']')) {
        const std::optional<std::int64_t> port = parse_whole_number(address.substr(colon + 1));
        if (!port) {
            throw Error("the port in the JDBC URL is no number");
        }
        settings.port = static_cast<int>(*port);
        address = address.substr(0, colon);
    }
    settings.host = address.starts_with('[') ? address.substr(1, address.size() - 2) : address;
}

void apply_options(ConnectionSettings& settings, std::string_view options) {
    const bool in_query = settings.kind != DatabaseKind::SqlServer;
    for (std::string_view option : split(options, in_query ? '&' : ';')) {
        const std::string name(trimmed(take_until(option, "=")));
        const std::string value = in_query ? percent_decoded(option) : std::string(option);
        if (same_name(name, "user")) {
            settings.user = value;
        } else if (same_name(name, "password")) {
            settings.password = value;
        } else if (same_name(name, "databaseName") || same_name(name, "database")) {
            settings.database = value;
        } else if (!name.empty()) {
            settings.options[name] = value;
        }
    }
}

/// What follows the @: host:port:SID, which Kettle saves with no slash, or //host:port/service, or a descriptor.
void apply_oracle_address(ConnectionSettings& settings, std::string_view address) {
    const std::size_t service = address.rfind('/');
    const std::size_t end = service != none ? service : address.rfind(':');
    if (address.starts_with('(') || end == none) {
        settings.database = address;
        return;
    }
    settings.database = address.substr(service != none ? end : end + 1);
    address = address.substr(0, end);
    apply_address(settings, address.substr(address.starts_with("//") ? 2 : 0));
}

} // namespace

DatabaseKind database_kind_named(std::string_view name) {
    const std::string word = ascii_upper(trimmed(name));
    for (const KindNames& each : kind_names) {
        if (each.kettle == word || each.others.find('|' + word + '|') != none) {
            return each.kind;
        }
    }
    throw Error(fmt::format("Lather has no driver of its own for the database type {}. It has them for PostgreSQL, "
                            "MySQL, MariaDB and SQLite; for any other, install its ODBC driver, define a data source "
                            "in odbc.ini, and connect to that through ODBC",
                            in_quotes(name)));
}

std::string_view database_kind_name(DatabaseKind kind) {
    return std::ranges::find(kind_names, kind, &KindNames::kind)->kettle;
}

std::string ConnectionSettings::option(std::string_view option_name) const {
    const auto found =
        std::ranges::find_if(options, [&](const auto& each) { return same_name(each.first, option_name); });
    return found == options.end() ? std::string() : found->second;
}

void ConnectionSettings::apply_jdbc_url(std::string_view url) {
    url = trimmed(url);
    if (!same_name(take_until(url, ":"), "jdbc")) {
        throw Error("a JDBC URL begins with 'jdbc:'");
    }
    std::string_view scheme = take_until(url, ":");
    const bool jtds = scheme == "jtds";
    scheme = jtds ? take_until(url, ":") : scheme;
    kind = database_kind_named(scheme);
    if (kind == DatabaseKind::Generic) {
        odbc = url;
    } else if (kind == DatabaseKind::Oracle) {
        apply_oracle_address(*this, url.substr(url.rfind('@') + 1));
    } else {
        std::string_view place = take_until(url, kind == DatabaseKind::SqlServer ? ";" : "?");
        if (kind != DatabaseKind::SQLite && place.starts_with("//")) {
            place.remove_prefix(2);
            apply_address(*this, take_until(place, "/"));
        }
        database = kind == DatabaseKind::SQLite ? std::string(place) : percent_decoded(place);
        apply_options(*this, url);
    }
}

std::string ConnectionSettings::jdbc_url() const {
    const std::string address =
        (host.find(':') == none ? host : '[' + host + ']') + (port > 0 ? fmt::format(":{}", port) : "");
    // A whole connection string may hold a password.
    if (!odbc.empty()) {
        return "jdbc:odbc:" + (odbc.find('=') == none ? odbc : "");
    }
    switch (kind) {
    case DatabaseKind::SQLite:
        return "jdbc:sqlite:" + database;
    case DatabaseKind::SqlServer:
        return fmt::format("jdbc:sqlserver://{};databaseName={}", address, database);
    case DatabaseKind::Oracle:
        return host.empty()
                   ? "jdbc:oracle:thin:@" + database
                   : fmt::format("jdbc:oracle:thin:@{}{}{}", address, database.starts_with('/') ? "" : ":", database);
    default:
        return fmt::format("jdbc:{}://{}/{}", ascii_lower(database_kind_name(kind)), address, database);
    }
}

} // namespace lather
