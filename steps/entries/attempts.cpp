#include "steps/entries/attempts.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "engine/base/variables.hpp"

namespace lather {

void SuccessRule::describe(Spec& spec, std::string_view limit_path) {
    spec.choice("success_condition", kind,
                {{"success_if_no_errors", Kind::NoErrors},
                 {"success_if_errors_less", Kind::FewErrors},
                 {"success_when_at_least", Kind::EnoughDone}},
                "Whether it gives up at the first error, gives up once the errors reach the limit, or succeeds if "
                "at least the limit's number were done.");
    spec.integer(limit_path, limit, "That limit.");
}

bool Attempts::run(const std::function<void()>& work) {
    context_.cancellation().check();
    const std::int64_t before = errors_;
    gave_up_ = before > 0 && (rule_.kind == SuccessRule::Kind::NoErrors ||
                              (rule_.kind == SuccessRule::Kind::FewErrors && before >= rule_.limit));
    try {
        if (!gave_up_) {
            work();
        }
    } catch (const Error& error) {
        context_.log().error(error.what());
        ++errors_;
    }
    return !gave_up_ && errors_ == before;
}

bool Attempts::succeeded() const {
    switch (rule_.kind) {
    case SuccessRule::Kind::EnoughDone:
        return done_ >= rule_.limit;
    case SuccessRule::Kind::FewErrors:
        return !gave_up_ && errors_ <= rule_.limit;
    default:
        return errors_ == 0;
    }
}

bool answer_no(const Environment& environment, Result& result) {
    if (environment.variables().is_on("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES")) {
        ++result.counters.errors;
    }
    return false;
}

} // namespace lather
