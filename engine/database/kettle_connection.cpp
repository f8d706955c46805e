// Kettle's <connection> element, and the JNDI names that it may stand for.
#include "engine/base/descriptor.hpp"
#include "engine/base/error.hpp"
#include "engine/base/password.hpp"
#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/database/connection_settings.hpp"
#include "engine/document/node.hpp"
#include "engine/io/file_name.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace lather {
namespace {

class ConnectionReader {
public:
    ConnectionReader(const Node& node, const Variables& variables) : node_(node), variables_(variables) {
        for (const Node* each : node.find_all("attributes/attribute")) {
            attributes_.emplace(each->text_at("code"), each->text_at("attribute"));
        }
    }

    ConnectionSettings read() {
        settings_.name = node_.text_at("name");
        if (flag("IS_CLUSTERED", false)) {
            throw Error("clustered connections are not supported");
        }
        const std::string access = text("access");
        if (same_name(access, "JNDI")) {
            read_jndi(text("database"));
        } else {
            settings_.user = text("username");
            settings_.password = secret(node_.text_at("password"));
            same_name(access, "ODBC") ? read_odbc() : read_native();
        }
        read_attributes();
        return std::move(settings_);
    }

private:
    std::string text(std::string_view path) const { return variables_.expand_all(trimmed(node_.text_at(path))); }
    std::string secret(std::string_view stored) const {
        // Only what was saved readable can hold a variable: a revealed password may hold "${" of its own.
        return reveal_password(variables_.expand_all(stored));
    }
    std::string attribute(const std::string& code) const {
        const auto found = attributes_.find(code);
        return found == attributes_.end() ? std::string() : variables_.expand_all(found->second);
    }
    bool flag(const std::string& code, bool otherwise) const {
        const std::string value = attribute(code);
        return value.empty() ? otherwise : same_name(value, "Y") || same_name(value, "true");
    }

    void read_odbc() {
        settings_.odbc = text("database");
        try {
            settings_.kind = database_kind_named(text("type"));
        } catch (const Error&) {
            settings_.kind = DatabaseKind::Generic;
        }
    }

    void read_native() {
        settings_.kind = database_kind_named(text("type"));
        if (settings_.kind == DatabaseKind::Generic) {
            settings_.apply_jdbc_url(attribute("CUSTOM_URL"));
            return;
        }
        settings_.database = text("database");
        if (settings_.kind == DatabaseKind::SQLite) {
            settings_.database =
                settings_.database.starts_with("file:/") ? local_path(settings_.database) : settings_.database;
            return;
        }
        settings_.host = text("server");
        const std::string port = node_.find("port") != nullptr ? text("port") : attribute("PORT_NUMBER");
        const std::optional<std::int64_t> number = port.empty() ? 0 : parse_whole_number(port);
        constexpr int highest_port = 65'535;
        if (!number || *number > highest_port) {
            throw Error(fmt::format("{} is no port number", in_quotes(port)));
        }
        settings_.port = static_cast<int>(std::max<std::int64_t>(*number, 0));
        // People add options to the database's name, which works because Kettle pastes it into a URL.
        if (settings_.database.find_first_of("?;") != std::string::npos) {
            settings_.apply_jdbc_url(settings_.jdbc_url());
        }
    }

    void read_jndi(const std::string& name) {
        const std::string path = jndi_file();
        std::map<std::string, std::string> entries;
        for (auto& [key, value] : parse_properties(read_file(path))) {
            entries[key] = std::move(value);
        }
        if (!entries.contains(name + "/url")) {
            throw Error(fmt::format("{} does not define the JNDI name {}", path, in_quotes(name)));
        }
        settings_.user = variables_.expand_all(entries[name + "/user"]);
        settings_.password = secret(entries[name + "/password"]);
        settings_.apply_jdbc_url(variables_.expand_all(entries[name + "/url"]));
    }

    std::string jndi_file() const {
        if (const std::optional<std::string> root = variables_.find("KETTLE_JNDI_ROOT")) {
            return *root + "/jdbc.properties";
        }
        const std::vector<std::string> paths{"simple-jndi/jdbc.properties",
                                             kettle_folder() + "/simple-jndi/jdbc.properties"};
        for (const std::string& path : paths) {
            if (access(path.c_str(), F_OK) == 0) {
                return path;
            }
        }
        throw Error(fmt::format("JNDI names are read from {}, and neither exists: set KETTLE_JNDI_ROOT to the folder "
                                "of jdbc.properties",
                                join(paths, " or ")));
    }

    void read_attributes() {
        // Spoon keeps the options of every type that the connection ever had.
        const std::string prefix = fmt::format("EXTRA_OPTION_{}.", ascii_upper(text("type")));
        for (const auto& [code, value] : attributes_) {
            if (code.starts_with(prefix) && !value.empty() && value != "><EMPTY><") {
                settings_.options[code.substr(prefix.size())] = secret(value);
            }
        }
        settings_.initial_sql = attribute("SQL_CONNECT");
        settings_.booleans = flag("SUPPORTS_BOOLEAN_DATA_TYPE", false);
        settings_.timestamps = flag("SUPPORTS_TIMESTAMP_DATA_TYPE", false);
        settings_.naming = {.quote_all = flag("QUOTE_ALL_FIELDS", false),
                            .force_lower = flag("FORCE_IDENTIFIERS_TO_LOWERCASE", false),
                            .force_upper = flag("FORCE_IDENTIFIERS_TO_UPPERCASE", false),
                            .keep_reserved_case = flag("PRESERVE_RESERVED_WORD_CASE", true),
                            .preferred_schema = attribute("PREFERRED_SCHEMA_NAME")};
    }

    const Node& node_;
    const Variables& variables_;
    std::map<std::string, std::string> attributes_;
    ConnectionSettings settings_;
};

} // namespace

ConnectionSettings ConnectionSettings::from_kettle(const Node& connection, const Variables& variables) {
    return within("connection " + in_quotes(connection.text_at("name")),
                  [&] { return ConnectionReader(connection, variables).read(); });
}

const Node& find_connection(const Node& document, std::string_view name) {
    if (name.empty()) {
        throw Error("no database connection is chosen");
    }
    std::vector<std::string> known;
    for (const Node* each : document.find_all("connection")) {
        if (same_name(each->text_at("name"), name)) {
            return *each;
        }
        known.emplace_back(each->text_at("name"));
    }
    throw Error(fmt::format("there is no connection {}{}", in_quotes(name), suggest_names(name, known)));
}

} // namespace lather
