#pragma once

#include "engine/database/database.hpp"
#include "engine/step/step.hpp"

#include <mutex>

namespace lather {

/// A step's way to its database. It has a connection of its own, except that the steps of a transactional run share
/// one for each connection's name, and all steps share one for each SQLite file, which has room for one writer.
class Link {
public:
    /// The connection, for as long as this lives. Never emit rows meanwhile: the next step may be waiting for it.
    class Turn {
    public:
        Database& operator*() const { return database_; }
        Database* operator->() const { return &database_; }

    private:
        friend class Link;
        Turn(std::mutex& mutex, const std::unique_ptr<Database>& database) : lock_(mutex), database_(*database) {}

        std::unique_lock<std::mutex> lock_;
        Database& database_;
    };

    Link(std::string_view connection, Binding& binding);

    /// They may be changed until open().
    ConnectionSettings& settings() { return settings_; }
    const ConnectionSettings& settings() const { return settings_; }

    void open(const Context& context);
    Turn turn() const { return {session_->mutex, session_->database}; }
    /// Whether another step has the connection too, or may yet come to have it.
    bool is_shared() const;
    bool is_transactional() const { return transactional_; }

    // In a turn:

    /// Does nothing if a transaction is under way.
    void begin() const;
    /// Does nothing in a transactional run.
    void commit_now() const;
    /// How often the connection has committed, for any step.
    std::int64_t commits() const { return session_->commits; }
    /// The layout of a query's result, if that can be known before it runs, and it is not refused.
    std::optional<Schema> foreseen_layout(std::string_view sql, const Schema& parameters) const;

    /// For Step::commit.
    void commit_run() const;

    /// Rows as Kettle hands them to a database: empty text is null, a Number is rounded to its field's precision,
    /// and a Boolean is Y or N unless the connection has that type.
    Batch parameters(const Batch& rows, const Schema& schema) const;
    Field parameter_field(Field field) const;

private:
    struct Session {
        std::mutex mutex;
        std::unique_ptr<Database> database;
        std::int64_t commits = 0;
    };

    void commit_session() const;

    const Environment& environment_;
    ConnectionSettings settings_;
    bool transactional_;
    Session own_session_;
    Session* session_ = &own_session_;
};

/// The part of a step that opens its Link, and commits it with the run. `Shape` is Step or BatchStep.
template <class Shape> class Linked : public Shape {
public:
    void start(Context& context) override { link_.open(context); }
    void commit(Context& /*context*/) override { link_.commit_run(); }

protected:
    Linked(std::string_view connection, Binding& binding) : link_(connection, binding) {}

    Link& link() { return link_; }
    const Link& link() const { return link_; }

private:
    Link link_;
};

void describe_connection(Spec& spec, std::string& connection);

} // namespace lather
