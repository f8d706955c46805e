#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/flow/run_options.hpp"
#include "engine/job/job.hpp"
#include "engine/step/registry.hpp"

namespace lather {

class ProgressKeeper;

/// Runs a job to its end, or until `stop`. If `keeper` holds progress, it goes on from there.
/// Failures are logged, and show in the result. Throws Refusal if the job has an entry or option that Lather lacks.
Result run_job(const Job& job, const Registry& registry, RunOptions options, const Cancellation& stop,
               ProgressKeeper* keeper = nullptr);

/// What would keep the job or its children from running, and likely mistakes. It connects to nothing.
std::vector<Problem> check_job(const Job& job, const Registry& registry, RunOptions options);

} // namespace lather
