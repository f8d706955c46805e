// The API that job entries are written on. An entry is one struct in one file:
//
//   void describe(Spec&)                       names its options, as a step's Options does
//   bool execute(EntryContext&, Result&) const does the work, and says whether it succeeded
//   void check(const Environment&) const       (optional) refuses options that make no sense, touching nothing outside
//
// The struct is made and read afresh for each execution, with the job's variables as they then are.
// The Result comes from the entry before, and goes to the next. An entry fails by throwing Error: the engine logs it
// with file, line and entry, counts one error and takes the failure hop. A test whose answer is no returns false.
#pragma once

#include "engine/step/result.hpp"
#include "engine/step/step.hpp"

namespace lather {

/// How far up a variable is set. Each scope includes the ones before it, save Process, which includes all.
enum class VariableScope { CurrentJob, ParentJob, GrandparentJob, RootJob, Process };

/// How an entry ended.
struct EntryOutcome {
    std::string name;
    Instant ended;
    Result result; ///< without rows and files
};

/// What a running entry works with. identity() names the entry, run_facts() describes the job and has its document
/// with the connections, and what shared() makes lasts for this execution. Call it only from the entry's own thread.
class EntryContext : public virtual Environment {
public:
    /// For the entries that follow, and at once in variables(). Throws Error if there is no such job.
    virtual void set_variable(const std::string& name, const std::string& value,
                              VariableScope scope = VariableScope::CurrentJob) = 0;
    /// The entries of this job that have ended, oldest first: the last thousand at most.
    virtual std::vector<EntryOutcome> history() const = 0;
};

/// An entry as read from a file, ready to be executed.
class EntryOptions {
public:
    virtual ~EntryOptions() = default;
    virtual void describe(Spec& spec) = 0;
    virtual void check(const Environment& environment) const = 0;
    virtual bool execute(EntryContext& context, Result& result) const = 0;
};

/// Whether the count of errors that an entry is handed goes back to 0 first. In Kettle it does for nearly all.
enum class EarlierErrors { Cleared, Kept };

struct EntryType {
    StepInfo info;
    EarlierErrors earlier_errors = EarlierErrors::Cleared;
    std::unique_ptr<EntryOptions> (*make_options)() = nullptr;
};

template <class Entry> EntryType entry_type(const StepInfo& info, EarlierErrors errors = EarlierErrors::Cleared) {
    struct Loaded final : EntryOptions {
        Entry entry;

        void describe(Spec& spec) override { entry.describe(spec); }
        void check([[maybe_unused]] const Environment& environment) const override {
            if constexpr (requires { entry.check(environment); }) {
                entry.check(environment);
            }
        }
        bool execute(EntryContext& context, Result& result) const override { return entry.execute(context, result); }
    };
    return {info, errors, [] { return std::unique_ptr<EntryOptions>(new Loaded()); }};
}

} // namespace lather
