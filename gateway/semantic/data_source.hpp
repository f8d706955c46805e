#pragma once

#include "engine/base/log.hpp"
#include "gateway/semantic/connection_pool.hpp"
#include "gateway/semantic/model_view.hpp"

#include <chrono>

namespace lather::gateway {

struct DataSourceSettings {
    ConnectionSettings connection; ///< its name is the data source's
    std::string description;
    std::size_t connections = 16;    ///< for reading, and as many again for writing
    std::vector<std::string> tables; ///< patterns such as "*" or "sales.*"
    std::vector<std::string> models; ///< files, and folders of .yaml files
};

/// A database with its models and exposed tables. Safe on any thread.
class DataSource {
public:
    /// Connects, and reads the models. Throws for a mistake in any.
    DataSource(DataSourceSettings settings, Log log, Cancellation stop);

    const std::string& name() const { return settings_.connection.name; }
    const DataSourceSettings& settings() const { return settings_; }
    Dialect dialect() const { return Dialect(settings_.connection.kind); }
    ConnectionPool& readers() { return readers_; }
    ConnectionPool& writers() { return writers_; }

    std::vector<std::shared_ptr<const Model>> models(const Identity& caller) const;
    /// None for a caller whom a rule restricts, since a table or view could show what the rule hides.
    std::vector<std::string> tables(const Identity& caller);
    /// By "SmartModel^ID", "Table^NAME", or a bare name. Throws a Refusal that offers the nearest names.
    ModelView find(std::string_view id, const Identity& caller);

    /// Reads the model files that changed before the last call. A broken one is logged, and its last good model
    /// stays. For one thread.
    void reload();

private:
    struct ModelFile {
        std::string content;
        std::shared_ptr<const Model> model; ///< null if the file was never good
    };
    struct KnownTable {
        std::chrono::steady_clock::time_point expires;
        std::shared_ptr<const Model> model;
    };

    std::vector<std::string> model_paths() const;
    void load(const std::string& path, std::map<std::string, ModelFile>& files);
    bool is_restricted(const Identity& caller) const;
    std::vector<std::string> exposed_tables();
    /// Null unless it is exposed.
    std::shared_ptr<const Model> table(const std::string& code);

    const DataSourceSettings settings_;
    Log log_;
    Cancellation stop_;
    ConnectionPool readers_;
    ConnectionPool writers_;
    std::map<std::string, std::string> last_seen_; ///< by reload()
    mutable std::mutex mutex_;
    std::map<std::string, ModelFile> files_;
    std::map<std::string, KnownTable> known_tables_;
};

} // namespace lather::gateway
