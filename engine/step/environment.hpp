#pragma once

#include "engine/data/batch.hpp"

#include <typeinfo>

namespace lather {

class Cancellation;
class Log;
class MemoryBudget;
class Variables;
struct Conventions;
struct RunFacts;

/// Which copy of which step this is.
struct StepIdentity {
    std::string name;
    int copy = 0;
    int copies = 1;
    std::string partition; ///< the partition's id, or empty
};

/// An incoming stream that a step reads by itself.
struct Input {
    std::size_t id = 0;
    std::string step; ///< where it comes from
    Schema schema;
};

/// A step that rows can be routed to.
struct Target {
    std::size_t id = 0;

    bool operator==(const Target&) const = default;
};

/// What one step copy can see of its run. It, and all that it gives, outlives the step.
class Environment {
public:
    virtual ~Environment() = default;

    virtual const StepIdentity& identity() const = 0;
    /// With this copy's Internal.Step variables.
    virtual const Variables& variables() const = 0;
    virtual const Conventions& conventions() const = 0;
    virtual const RunFacts& run_facts() const = 0;
    virtual const Log& log() const = 0;
    virtual const Cancellation& cancellation() const = 0;
    virtual MemoryBudget& memory() const = 0;
    /// How many rows a source should put in a batch. The engine cuts up larger ones.
    virtual std::size_t batch_rows() const = 0;

    /// The column with null marked wherever the run counts a value as null: by default, empty Strings too.
    Column nulls_of(const Column& column) const;

    /// The run's one T of this name, made on first use and destroyed after every step. T does its own locking.
    template <class T> T& shared(std::string_view name = {}) const {
        return *static_cast<T*>(
            find_shared(typeid(T), name, []() -> std::shared_ptr<void> { return std::make_shared<T>(); }));
    }

protected:
    virtual void* find_shared(const std::type_info& type, std::string_view name,
                              std::shared_ptr<void> (*make)()) const = 0;
};

} // namespace lather
