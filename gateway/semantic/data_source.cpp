#include "gateway/semantic/data_source.hpp"

#include "engine/base/descriptor.hpp"
#include "gateway/semantic/model_reader.hpp"
#include "gateway/semantic/names.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <fnmatch.h>
#include <set>

namespace lather::gateway {
namespace {

constexpr std::string_view model_prefix = "SmartModel^";
constexpr std::string_view table_prefix = "Table^";

ConnectionSettings for_use(ConnectionSettings settings, bool read_only) {
    // To undo a commit that a crash cut short, even a reader of SQLite must be able to write.
    settings.read_only = read_only && settings.kind != DatabaseKind::SQLite;
    settings.create_file = false;
    return settings;
}

} // namespace

DataSource::DataSource(DataSourceSettings settings, Log log, Cancellation stop)
    : settings_(std::move(settings)), log_(std::move(log)), stop_(std::move(stop)),
      readers_(for_use(settings_.connection, true), settings_.connections),
      writers_(for_use(settings_.connection, false), settings_.connections) {
    within("data source " + in_quotes(name()), [&] {
        const std::vector<std::string> exposed = exposed_tables();
        for (const std::string& pattern : settings_.tables) {
            if (pattern.find('*') == std::string::npos && !find_name(exposed, pattern, std::identity())) {
                find_table(*readers_.lease(stop_), pattern);
            }
        }
    });
    for (const std::string& path : model_paths()) {
        load(path, files_);
    }
}

std::vector<std::string> DataSource::model_paths() const {
    std::vector<std::string> paths;
    for (const std::string& place : settings_.models) {
        std::error_code no_folder;
        for (const auto& entry : std::filesystem::directory_iterator(place, no_folder)) {
            const std::string extension = ascii_lower(entry.path().extension().string());
            if ((extension == ".yaml" || extension == ".yml") && !entry.path().filename().string().starts_with('.')) {
                paths.push_back(entry.path());
            }
        }
        if (no_folder) {
            paths.push_back(place);
        }
    }
    std::ranges::sort(paths);
    return paths;
}

void DataSource::load(const std::string& path, std::map<std::string, ModelFile>& files) {
    // The connection comes first, so that a file is tried again after the database was down.
    const auto database = readers_.lease(stop_);
    files[path].content = read_file(path);
    auto model = std::make_shared<const Model>(read_model(path, *database));
    for (const auto& [other_path, other] : files) {
        if (other_path != path && other.model &&
            (same_name(other.model->name, model->name) || same_name(other.model->id, model->id))) {
            throw Error(fmt::format("{}:1: this model has the name or id of the one in {}", path, other_path));
        }
    }
    files[path].model = std::move(model);
}

void DataSource::reload() {
    std::map<std::string, std::string> contents;
    for (const std::string& path : model_paths()) {
        if (std::filesystem::is_regular_file(path)) {
            contents[path] = read_file(path);
        }
    }
    // A file that is half saved could be a sound model without its rules, so wait until all have settled.
    if (contents != std::exchange(last_seen_, contents)) {
        return;
    }
    std::map<std::string, ModelFile> files = files_;
    std::erase_if(files, [&](const auto& file) { return !contents.contains(file.first); });
    for (const auto& [path, content] : contents) {
        try {
            if (content != files[path].content) {
                load(path, files);
                log_.basic("Loaded " + path);
            }
        } catch (const Error& error) {
            log_.error(fmt::format("{}{}", error.what(), files[path].model ? "; the last good model stays" : ""));
        }
    }
    const std::scoped_lock lock(mutex_);
    files_ = std::move(files);
}

std::vector<std::shared_ptr<const Model>> DataSource::models(const Identity& caller) const {
    std::vector<std::shared_ptr<const Model>> found;
    const std::scoped_lock lock(mutex_);
    for (const auto& [path, file] : files_) {
        if (file.model && rule_for(*file.model, caller)) {
            found.push_back(file.model);
        }
    }
    return found;
}

bool DataSource::is_restricted(const Identity& caller) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(files_, [&](const auto& file) {
        const Rule* const rule = file.second.model ? rule_for(*file.second.model, caller) : nullptr;
        return file.second.model && (!rule || rule->restricts());
    });
}

std::vector<std::string> DataSource::tables(const Identity& caller) {
    return is_restricted(caller) ? std::vector<std::string>() : exposed_tables();
}

std::vector<std::string> DataSource::exposed_tables() {
    const auto database = readers_.lease(stop_);
    std::map<std::string, std::vector<TableEntry>> schemas;
    std::set<std::string> codes;
    for (const std::string& pattern : settings_.tables) {
        const std::size_t dot = pattern.find('.');
        const std::string schema = dot == std::string::npos ? "" : pattern.substr(0, dot);
        if (!schemas.contains(schema)) {
            schemas[schema] = database->list_tables(schema);
        }
        for (const TableEntry& entry : schemas[schema]) {
            if (const std::string code = table_code({schema, entry.name.name});
                fnmatch(pattern.c_str(), code.c_str(), FNM_CASEFOLD) == 0) {
                codes.insert(code);
            }
        }
    }
    return {codes.begin(), codes.end()};
}

ModelView DataSource::find(std::string_view id, const Identity& caller) {
    const bool only_models = id.starts_with(model_prefix);
    const bool only_tables = id.starts_with(table_prefix);
    id.remove_prefix(only_models ? model_prefix.size() : only_tables ? table_prefix.size() : 0);
    std::vector<std::string> known;
    if (!only_tables) {
        const auto all = models(caller);
        auto index = find_name(all, id, &Model::id);
        if (index || (index = find_name(all, id, &Model::name))) {
            return {all[*index], caller};
        }
        known = names_of(all, &Model::name);
        for (const auto& model : all) {
            known.insert(known.end(), only_models && model->id != model->name ? 1 : 0, model->id);
        }
    }
    if (!only_models && !is_restricted(caller)) {
        if (const auto model = table(std::string(id))) {
            return {model, caller};
        }
        std::ranges::move(exposed_tables(), std::back_inserter(known));
    }
    throw unknown_name(only_models ? "model" : only_tables ? "table" : "model or table", id, known);
}

/// A description is kept for a second: short enough to follow ALTER TABLE, long enough for a query for each row.
/// One that was slow to make, because a view had to be run for it, is kept in proportion.
std::shared_ptr<const Model> DataSource::table(const std::string& code) {
    const auto now = std::chrono::steady_clock::now();
    {
        const std::scoped_lock lock(mutex_);
        std::erase_if(known_tables_, [&](auto& known) { return now > known.second.expires; });
        if (const auto known = known_tables_.find(code); known != known_tables_.end()) {
            return known->second.model;
        }
    }
    const std::vector<std::string> exposed = exposed_tables();
    const auto index = find_name(exposed, code, std::identity());
    if (!index) {
        return nullptr;
    }
    auto model =
        std::make_shared<const Model>(model_of_table(find_table(*readers_.lease(stop_), exposed[*index]), dialect()));
    const std::scoped_lock lock(mutex_);
    const auto took = std::chrono::steady_clock::now() - now;
    known_tables_[code] = {now + std::max<decltype(now)::duration>(std::chrono::seconds(1), 20 * took), model};
    return model;
}

} // namespace lather::gateway
