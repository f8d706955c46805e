#pragma once

#include "engine/flow/run_options.hpp"
#include "engine/step/registry.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/value/conventions.hpp"

#include <mutex>

namespace lather {

class ThreadPool;

/// One running transformation or job: what is settled for it, its variables, and its place among its callers.
/// All that descend from one top run share a library, a memory budget and threads. Its functions are safe on any
/// thread.
class Scope {
public:
    /// Throws Refusal if it lies too deep among its callers.
    Scope(const Definition& definition, const Registry& registry, RunOptions chosen, bool checking);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    Variables variables() const;
    /// Throws Error if there is no such job.
    void set_variable(const std::string& name, const std::string& value, VariableScope reach);
    /// Only those that set_variable gave this job.
    Variables assigned_variables() const;

    Library& library() const;
    MemoryBudget& memory() const;
    ThreadPool& threads() const;
    /// For rows that may outlive the run.
    std::shared_ptr<BatchStore> make_store() const;

    /// What a child takes over.
    RunOptions options_for_child(Variables variables, const Log& through);
    /// The nearest job that called this one, through any number of transformations. Null if there is none.
    Scope* parent_job() const;
    bool is_preview() const;
    /// Whether children were nested too deep anywhere in the top run. No caller may take that for a plain failure.
    bool ran_away() const;

    /// Names this file, and the step or entry that `element` is, in what was thrown.
    Problem problem_from(const std::exception& failure, const Node& element) const;
    Refusal refusal(Problem problem) const;

    // While checking.
    /// False if the child was checked before.
    bool is_new_to_check(const Definition& child);
    void report(std::vector<Problem> problems);
    /// For the top run, adds all that were reported.
    std::vector<Problem> with_problems_of_children(std::vector<Problem> own) const;

    const Definition definition;
    const Registry& registry;
    const RunOptions options;

private:
    struct Family;

    void assign(const std::string& name, const std::string& value);

    const std::shared_ptr<Family> family_;
    mutable std::mutex mutex_;
    Variables variables_;
    Variables assigned_;

public:
    // These may change only before the run starts.
    const Conventions conventions;
    Log log;
    RunFacts facts;
    std::string step_prefix; ///< for a child that is spliced in: the calling step's name and a dot
};

/// While checking, a failure that comes of a variable says nothing about the file.
bool comes_of_unset_variable(const std::exception& failure);

/// While checking, the value of a parameter that only the run will know. It behaves as an unset variable does.
std::string unknown_value(const std::string& parameter);

} // namespace lather
