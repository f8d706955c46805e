// The engine as a program that embeds it sees it, with step types of its own.
#include "engine/document/document.hpp"
#include "engine/flow/run.hpp"

#include <catch2/catch.hpp>

#include <map>
#include <mutex>

using namespace lather;

namespace {

/// What happened to each step, in order.
std::map<std::string, std::string> events;
std::mutex events_mutex;

void note(const std::string& step, const std::string& event) {
    const std::lock_guard lock(events_mutex);
    events[step] += (events[step].empty() ? "" : " ") + event;
}

struct Options {
    std::string fail_in;
    std::string layout_in = "bind";

    void describe(Spec& spec) {
        spec.text("fail_in", fail_in, "");
        spec.text("layout_in", layout_in, "");
    }
};

/// Gives one row as a source, and otherwise passes rows on.
class Probe final : public Step {
public:
    Probe(const Options& options, Binding& binding)
        : options_(options), name_(binding.identity().name), is_source_(!binding.has_input()) {
        reach("bind");
        if (options.layout_in == "bind") {
            binding.set_output(layout_);
        } else {
            binding.defer_output();
        }
    }
    ~Probe() override { note(name_, "dispose"); }

    void start(Context& /*context*/) override { reach("start"); }
    std::optional<Schema> discover(Context& /*context*/) override {
        return options_.layout_in == "discover" ? std::optional(layout_) : std::nullopt;
    }
    void run(Context& context) override {
        reach("run");
        if (options_.layout_in == "never") {
            return;
        }
        context.announce_output(layout_);
        if (is_source_) {
            context.emit({{Column::repeated(Type::Integer, std::int64_t{7}, 1)}, 1});
        }
        while (const auto batch = context.read()) {
            context.emit(*batch);
        }
    }
    void commit(Context& /*context*/) override { reach("commit"); }

private:
    void reach(const std::string& stage) const {
        note(name_, stage);
        if (stage == options_.fail_in) {
            throw Error("cannot " + stage);
        }
    }

    const Options& options_;
    std::string name_;
    bool is_source_;
    Schema layout_{{{"n", Type::Integer}}};
};

class Recorder final : public RunListener {
public:
    void before_start(const StepIdentity& step) override { note(step.name, "(before)"); }
    void after_start(const StepIdentity& step) override { note(step.name, "(after)"); }
    void rows_read(const StepIdentity& step, const Schema& schema, const Batch& rows) override {
        note(step.name, "(read " + schema[0].name + "=" + std::to_string(rows[0].values<std::int64_t>()[0]) + ")");
    }
    void rows_written(const StepIdentity& step, const Schema& /*schema*/, const Batch& /*rows*/) override {
        note(step.name, "(wrote)");
    }
    void step_finished(const StepOutcome& outcome) override { note(outcome.identity.name, "(finished)"); }
    void run_finished(const RunResult& /*result*/) override { note("b", "(over)"); }
};

/// Runs the step a, with a hop to the step b.
RunResult run_pair(const std::string& a_options, const std::string& b_options,
                   std::vector<RunListener*> listeners = {}) {
    events.clear();
    Registry registry;
    registry.add("Test", {step_type<Probe, Options>({.id = "Probe"})});
    const std::string xml =
        "<transformation><info><name>pair</name></info><order><hop><from>a</from><to>b</to></hop></order>"
        "<step><name>a</name><type>Probe</type>" +
        a_options +
        "</step>"
        "<step><name>b</name><type>Probe</type>" +
        b_options + "</step></transformation>";
    const Transformation transformation(parse_xml_document(xml, "pair"), "");
    return Run(transformation, registry, {.level = LogLevel::Nothing, .listeners = std::move(listeners)})
        .execute(Cancellation());
}

} // namespace

TEST_CASE("listeners hear of each stage, in order") {
    Recorder recorder;
    CHECK(run_pair("", "", {&recorder}).status == RunResult::Status::Succeeded);
    CHECK(events["b"] == "bind (before) start (after) run (read n=7) (wrote) (finished) commit dispose (over)");
}

TEST_CASE("if one step fails to start, all are disposed of and none runs") {
    const RunResult result = run_pair("", "<fail_in>start</fail_in>");
    CHECK(result.status == RunResult::Status::NotStarted);
    CHECK(result.errors == std::vector<std::string>{"pair:1: step 'b': cannot start"});
    CHECK(events["a"] == "bind start dispose");
    CHECK(events["b"] == "bind start dispose");
}

TEST_CASE("no step commits after a failure") {
    const std::string stage = GENERATE("run", "commit");
    CHECK(run_pair("<fail_in>" + stage + "</fail_in>", "").status == RunResult::Status::Failed);
    CHECK(events["b"] == "bind start run dispose");
}

TEST_CASE("a layout that a server gives is still checked before any row moves") {
    CHECK(run_pair("<layout_in>discover</layout_in>", "<fail_in>bind</fail_in>").status ==
          RunResult::Status::NotStarted);
    CHECK(events["a"] == "bind start dispose");
}

TEST_CASE("steps after a layout that comes with the rows are bound then") {
    const RunResult result = run_pair("<layout_in>run</layout_in>", "");
    CHECK(result.steps.at(1).counters.written == 1);
    CHECK(events["b"] == "bind start run commit dispose");

    CHECK(run_pair("<layout_in>never</layout_in>", "").status == RunResult::Status::Succeeded);
    CHECK(events["b"] == "bind start run commit dispose"); // so it can tell that no row came
}
