#include "engine/flow/run.hpp"

#include "engine/flow/step_copy.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace lather {
namespace {

/// Passes a stop that is requested outside, perhaps by a signal handler, on to the run.
class StopRelay {
public:
    StopRelay(const Cancellation& outside, RunState& run)
        : thread_([this, &outside, &run] {
              std::array<pollfd, 2> events{{{outside.descriptor(), POLLIN, 0}, {over_.descriptor(), POLLIN, 0}}};
              TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1));
              if (outside.requested()) {
                  run.stop();
              }
          }) {}
    ~StopRelay() { over_.request(); }

private:
    Cancellation over_;
    std::jthread thread_;
};

/// While checking, a failure that comes of a variable says nothing about the file.
bool comes_of_unset_variable(const std::exception& failure) {
    return dynamic_cast<const UnsetVariable*>(&failure) ||
           std::string_view(failure.what()).find("${") != std::string_view::npos;
}

} // namespace

class Run::Driver {
public:
    Driver(const Transformation& transformation, const Registry& registry, RunOptions options, bool checking)
        : run(transformation, registry, std::move(options), checking) {
        for (const StepDefinition& step : run.graph.steps) {
            auto& copies = run.copies.emplace_back();
            for (int copy = 0; copy < step.copies; ++copy) {
                active.push_back(copies.emplace_back(std::make_unique<StepCopy>(run, step, copy)).get());
            }
        }
        for (const Hop& hop : run.graph.hops) {
            StepCopy::connect(run, hop);
        }
        if (!run.options.preview_step.empty()) {
            keep_only_what_feeds(within(run.origin, [&] { return run.graph.index_of(run.options.preview_step); }));
        }
    }

    RunResult execute(const Cancellation& stop) {
        const StopRelay relay(stop, run);
        run.log.basic(fmt::format("Dispatching started for transformation [{}]", run.facts.name));
        for (const Problem& warning : run.graph.warnings) {
            run.log.warning(warning.describe(run.origin));
        }
        RunResult result;
        const bool started = prepare([](const StepCopy&) { return true; });
        result.start_milliseconds = run.elapsed_milliseconds();
        if (started) {
            in_parallel(active, [](StepCopy& copy) { copy.run(); });
        }
        const bool committed = !stop.requested() && !run.cancellation.requested() && commit();
        dispose();

        using Status = RunResult::Status;
        result.errors = run.errors;
        result.status = committed               ? Status::Succeeded
                        : result.errors.empty() ? Status::Stopped
                        : started               ? Status::Failed
                                                : Status::NotStarted;
        result.steps = outcomes();
        result.total_milliseconds = run.elapsed_milliseconds();
        run.tell_listeners(&RunListener::run_finished, result);
        return result;
    }

    void inspect(const Cancellation& stop, const std::function<void(Step&, Context&)>& visit) {
        const StopRelay relay(stop, run);
        if (!prepare([](const StepCopy& copy) { return copy.defers_output(); })) {
            stop.check();
            throw Error(run.errors.empty() ? "the run was stopped" : run.errors.front());
        }
        for (StepCopy* const copy : active) {
            if (copy->is_bound() && copy->identity().copy == 0) {
                visit(copy->step(), *copy);
            }
        }
    }

    std::vector<Problem> check() {
        std::vector<Problem> problems = run.graph.warnings;
        for (StepCopy* const copy : active) {
            std::vector<Problem> found;
            try {
                copy->read_options();
                if (copy->inputs_known()) {
                    copy->bind();
                }
                found = copy->warnings();
            } catch (const std::exception& failure) {
                if (!copy->is_guesswork() && !comes_of_unset_variable(failure)) {
                    found.push_back(copy->problem_from(failure));
                }
            }
            if (copy->identity().copy == 0) {
                problems.insert(problems.end(), found.begin(), found.end());
            }
        }
        return problems;
    }

    std::vector<StepOutcome> outcomes() const {
        std::vector<StepOutcome> all;
        all.reserve(active.size());
        for (const StepCopy* const copy : active) {
            all.push_back(copy->outcome());
        }
        return all;
    }

    RunState run;
    std::vector<StepCopy*> active; ///< each after those that feed it

private:
    /// The other steps stay wired in, so that rows are still dealt as in a whole run.
    void keep_only_what_feeds(std::size_t last) {
        std::vector<bool> needed(run.graph.steps.size());
        needed[last] = true;
        for (std::size_t step = needed.size(); step-- > 0;) {
            for (const Hop& hop : run.graph.hops) {
                needed[step] = needed[step] || (hop.from == step && needed[hop.to]);
            }
            for (const auto& copy : run.copies[step]) {
                if (!needed[step]) {
                    copy->leave_out();
                }
            }
        }
        std::erase_if(active, [](const StepCopy* copy) { return copy->is_left_out(); });
    }

    /// Binds what can be bound, and starts it. That may reveal layouts, so that more can be bound.
    bool prepare(bool (*should_start)(const StepCopy&)) {
        for (StepCopy* const copy : active) {
            copy->attempt(&StepCopy::read_options);
        }
        std::vector<StepCopy*> round;
        do {
            round = bind_known();
            std::erase_if(round, [&](const StepCopy* copy) { return !should_start(*copy); });
            in_parallel(round, [](StepCopy& copy) { copy.attempt(&StepCopy::start); });
            std::erase_if(round, [](const StepCopy* copy) { return !copy->defers_output(); });
            in_parallel(round, [](StepCopy& copy) { copy.attempt(&StepCopy::discover); });
        } while (!round.empty());
        return !run.cancellation.requested();
    }

    std::vector<StepCopy*> bind_known() {
        std::vector<StepCopy*> bound;
        for (StepCopy* const copy : active) {
            if (!run.cancellation.requested() && !copy->is_bound() && copy->inputs_known() &&
                copy->attempt(&StepCopy::bind)) {
                bound.push_back(copy);
            }
        }
        return bound;
    }

    /// Does nothing once the run is stopping.
    void in_parallel(const std::vector<StepCopy*>& copies, void (*work)(StepCopy&)) {
        if (run.cancellation.requested()) {
            return;
        }
        std::vector<std::jthread> threads;
        try {
            for (StepCopy* const copy : copies) {
                threads.emplace_back(work, std::ref(*copy));
            }
        } catch (const std::system_error& failure) {
            run.fail(run.log, {fmt::format("cannot start a thread for each of {} step copies: {}", copies.size(),
                                           failure.what())});
        }
    }

    /// Files come last, because keeping them cannot fail.
    bool commit() {
        for (StepCopy* const copy : active) {
            if (!copy->attempt(&StepCopy::commit)) {
                return false;
            }
        }
        run.files.value().commit();
        return true;
    }

    void dispose() {
        for (StepCopy* const copy : active) {
            copy->dispose();
        }
        run.shared.clear();
        run.files.reset();
    }
};

Run::Run(const Transformation& transformation, const Registry& registry, RunOptions options)
    : driver_(std::make_unique<Driver>(transformation, registry, std::move(options), false)) {}

Run::~Run() = default;

RunResult Run::execute(const Cancellation& stop) {
    return driver_->execute(stop);
}

void Run::inspect(const Cancellation& stop, const std::function<void(Step&, Context&)>& visit) {
    driver_->inspect(stop, visit);
}

std::vector<Problem> Run::check(const Transformation& transformation, const Registry& registry, RunOptions options) {
    try {
        return Driver(transformation, registry, std::move(options), true).check();
    } catch (const Refusal& refusal) {
        return {refusal.problem};
    }
}

void Run::stop() {
    driver_->run.stop();
}

Progress Run::progress() const {
    Progress sum{0, 0};
    for (const StepCopy* const copy : driver_->active) {
        if (copy->is_source()) {
            const Progress own = copy->progress();
            sum = {sum.rows + own.rows, sum.total && own.total ? std::optional(*sum.total + *own.total) : std::nullopt};
        }
    }
    return sum;
}

std::vector<StepOutcome> Run::steps() const {
    return driver_->outcomes();
}

} // namespace lather
