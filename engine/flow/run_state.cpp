#include "engine/flow/run_state.hpp"

#include "engine/base/text.hpp"
#include "engine/flow/step_copy.hpp"

#include <algorithm>
#include <filesystem>

namespace lather {
namespace {

constexpr std::size_t batches_in_a_queue = 4;

/// The part of the process's memory that steps may reserve. The rest is for the program, queues and buffers.
std::size_t reservable_memory(std::size_t process_limit) {
    constexpr std::size_t program_itself = std::size_t{32} << 20;
    const std::size_t limit = process_limit > 0 ? process_limit : MemoryBudget::machine_memory() / 2;
    return std::max((limit - std::min(limit, program_itself)) / 5 * 3, limit / 8);
}

Variables variables_of(const Transformation& transformation, const RunOptions& options, bool checking) {
    Variables variables = transformation.variables_for_run(options.variables, options.parameters);
    for (const NamedParameter& parameter : transformation.parameters()) {
        // A parameter with no default will be given when the file runs. Until then it is like an unset variable.
        if (checking && variables.find(parameter.name) == "") {
            variables.set(parameter.name, "${" + parameter.name + " }");
        }
    }
    return variables;
}

RunFacts facts_of(const Transformation& transformation, const RunOptions& options, const Variables& variables,
                  bool checking) {
    using namespace std::chrono;
    constexpr Instant start_of_1900{-2'208'988'800'000};
    const Instant now{duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count()};
    return {
        .name = transformation.name(),
        .file =
            transformation.file().empty() ? "" : std::filesystem::absolute(transformation.file()).lexically_normal(),
        .document = transformation.with_shared_objects(variables),
        .arguments = options.arguments,
        .started = now,
        .replay_date = options.replay_date.value_or(now),
        .range_start = start_of_1900,
        .range_end = now,
        .transactional =
            options.atomic || same_name(trimmed(transformation.document().text_at("info/unique_connections")), "Y"),
        .checking = checking,
    };
}

} // namespace

RunState::RunState(const Transformation& transformation, const Registry& registry, RunOptions chosen, bool checking)
    : registry(registry), options(std::move(chosen)), origin(transformation.origin()),
      variables(variables_of(transformation, options, checking)), conventions(Conventions::from(variables)),
      log(transformation.name(), options.level), facts(facts_of(transformation, options, variables, checking)),
      graph(read_graph(*facts.document, variables, checking, origin)), memory(reservable_memory(options.memory)),
      exchange(memory, batches_in_a_queue * options.batch_rows), files(std::in_place, cancellation) {}

RunState::~RunState() = default;

void RunState::stop() {
    cancellation.request();
    exchange.cancel();
}

void RunState::fail(const Log& subject, const Problem& problem) {
    stop();
    const std::string message = problem.describe(origin);
    const std::lock_guard lock(mutex);
    // The copies of a step tend to fail alike.
    if (std::find(errors.begin(), errors.end(), message) == errors.end()) {
        subject.error(message);
        errors.push_back(message);
    }
}

std::int64_t RunState::elapsed_milliseconds() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began).count();
}

void* RunState::find_shared(const std::type_info& type, std::string_view name, std::shared_ptr<void> (*make)()) {
    const std::lock_guard lock(mutex);
    std::shared_ptr<void>& object = shared[{type, std::string(name)}];
    if (!object) {
        object = make();
    }
    return object.get();
}

} // namespace lather
