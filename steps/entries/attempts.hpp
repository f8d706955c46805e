#pragma once

#include "engine/step/entry.hpp"

namespace lather {

/// When an entry that works on several things has succeeded.
struct SuccessRule {
    enum class Kind {
        NoErrorsAtTheEnd, ///< for entries that offer no choice, and go on after an error
        NoErrors,
        FewErrors,
        EnoughDone,
    };

    Kind kind = Kind::NoErrors;
    std::int64_t limit = 10;

    void describe(Spec& spec, std::string_view limit_path);
};

/// Counts what such an entry has done, and logs what has failed.
class Attempts {
public:
    Attempts(EntryContext& context, Result& result, SuccessRule rule = {SuccessRule::Kind::NoErrorsAtTheEnd})
        : context_(context), errors_(result.counters.errors), rule_(rule) {}

    /// Runs `work`, unless the rule is already broken. An Error is logged and counted. Says whether all of it worked.
    bool run(const std::function<void()>& work);
    void count_done() { ++done_; }

    std::int64_t done() const { return done_; }
    bool succeeded() const;

private:
    EntryContext& context_;
    std::int64_t& errors_;
    SuccessRule rule_;
    std::int64_t done_ = 0;
    bool gave_up_ = false;
};

/// For a test whose answer was no. That is no error, unless a variable asks for the ways of Kettle 4.
bool answer_no(const Environment& environment, Result& result);

} // namespace lather
