#include "engine/base/variables.hpp"

#include "engine/base/descriptor.hpp"
#include "engine/base/text.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <map>

namespace lather {

struct Variables::Table : std::map<std::string, std::string, std::less<>> {};

namespace {

constexpr int deepest_nesting = 50;
constexpr std::size_t longest_expansion = std::size_t{64} << 20;

std::string environment(const char* name, const std::string& otherwise = {}) {
    const char* const value = std::getenv(name);
    return value && *value ? value : otherwise;
}

/// Replaces each `open`...`close` by what `replace` gives for the text between, unless that is nothing.
template <class Replace>
std::string replace_marked(std::string_view text, std::string_view open, std::string_view close, Replace replace) {
    std::string result;
    for (std::size_t start = text.find(open); start != std::string_view::npos; start = text.find(open)) {
        const std::size_t end = text.find(close, start + open.size());
        if (end == std::string_view::npos) {
            break;
        }
        const std::optional<std::string> replacement =
            replace(text.substr(start + open.size(), end - start - open.size()));
        result += text.substr(0, replacement ? start : end + close.size());
        result += replacement.value_or("");
        if (result.size() > longest_expansion) {
            throw Error(fmt::format("variables expand to more than {} MiB", longest_expansion >> 20));
        }
        text.remove_prefix(end + close.size());
    }
    return result.append(text);
}

std::optional<std::string> hex_bytes(std::string_view list) {
    std::string bytes;
    for (const std::string_view part : split(list, ',')) {
        unsigned char byte = 0;
        const auto [end, failure] = std::from_chars(part.data(), part.data() + part.size(), byte, 16);
        if (failure != std::errc() || end != part.data() + part.size()) {
            return std::nullopt;
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

std::string substitute(const Variables& variables, std::string_view text, bool strict, int depth) {
    const auto in_braces = [&](std::string_view name) {
        return variables.find(name) ? std::optional(fmt::format("${{{}}}", name)) : std::nullopt;
    };
    const auto value_of = [&](std::string_view name) -> std::optional<std::string> {
        if (const auto value = variables.find(name)) {
            if (depth == deepest_nesting) {
                throw Error(fmt::format("the variable {} refers to itself", name));
            }
            return substitute(variables, *value, strict, depth + 1);
        }
        if (!strict) {
            return std::nullopt;
        }
        if (const char* const inherited = std::getenv(std::string(name).c_str())) {
            return inherited;
        }
        throw UnsetVariable(fmt::format("the variable {} is not set", name));
    };
    return replace_marked(replace_marked(text, "%%", "%%", in_braces), "${", "}", value_of);
}

void set_system_properties(Variables& variables) {
    utsname system{};
    uname(&system);
    const std::string_view machine = system.machine;
    passwd entry{};
    passwd* user = nullptr;
    std::vector<char> entry_text(1 << 14);
    getpwuid_r(geteuid(), &entry, entry_text.data(), entry_text.size(), &user);
    std::error_code no_folder;
    variables.set("java.io.tmpdir", environment("TMPDIR", "/tmp"));
    variables.set("user.home", environment("HOME"));
    variables.set("user.name", user ? user->pw_name : "?");
    variables.set("user.dir", std::filesystem::current_path(no_folder));
    variables.set("os.name", system.sysname);
    variables.set("os.arch", std::string(machine == "x86_64" ? "amd64" : machine));
    variables.set("os.version", system.release);
    variables.set("file.encoding", "UTF-8");
    variables.set("file.separator", "/");
    variables.set("path.separator", ":");
    variables.set("line.separator", "\n");
    if (const std::string home = environment("KETTLE_HOME"); !home.empty()) {
        variables.set("KETTLE_HOME", home);
    }
}

/// Scripts around Kettle pass variables as Java options in these.
void set_java_options(Variables& variables) {
    for (const char* const name : {"OPT", "PENTAHO_DI_JAVA_OPTIONS"}) {
        const std::string options = environment(name);
        for (const std::string_view option : split(options, ' ')) {
            if (const std::size_t equals = option.find('=');
                option.starts_with("-D") && equals != std::string_view::npos) {
                variables.set(std::string(option.substr(2, equals - 2)), std::string(option.substr(equals + 1)));
            }
        }
    }
}

} // namespace

Variables Variables::of_this_machine() {
    Variables variables;
    set_system_properties(variables);
    set_java_options(variables);
    if (const std::string path = kettle_folder() + "/kettle.properties"; access(path.c_str(), F_OK) == 0) {
        const std::string text = read_file(path);
        for (auto& [name, value] : within(path, [&] { return parse_properties(text); })) {
            variables.set(std::move(name), std::move(value));
        }
    }
    return variables;
}

void Variables::set(std::string name, std::string value) {
    if (table_.use_count() != 1) {
        table_ = table_ ? std::make_shared<Table>(*table_) : std::make_shared<Table>();
    }
    table_->insert_or_assign(std::move(name), std::move(value));
}

std::optional<std::string> Variables::find(std::string_view name) const {
    if (table_) {
        if (const auto found = table_->find(name); found != table_->end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

std::vector<std::pair<std::string, std::string>> Variables::all() const {
    using All = std::vector<std::pair<std::string, std::string>>;
    return table_ ? All(table_->begin(), table_->end()) : All();
}

bool Variables::is_on(std::string_view name, bool otherwise) const {
    const std::string value = ascii_lower(trimmed(find(name).value_or("")));
    return value.empty() ? otherwise : value == "y" || value == "yes" || value == "true";
}

std::string Variables::expand(std::string_view text) const {
    return replace_marked(substitute(*this, text, false, 0), "$[", "]", hex_bytes);
}

std::string Variables::expand_all(std::string_view text) const {
    return replace_marked(substitute(*this, text, true, 0), "$[", "]", hex_bytes);
}

std::string kettle_folder() {
    return environment("KETTLE_HOME", environment("HOME")) + "/.kettle";
}

} // namespace lather
