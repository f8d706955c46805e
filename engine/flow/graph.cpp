#include "engine/flow/graph.hpp"

#include "engine/base/text.hpp"
#include "engine/flow/scope.hpp"
#include "engine/step/option_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

constexpr int most_copies = 1000;

class GraphReader {
public:
    explicit GraphReader(Scope& scope) : scope_(scope), document_(*scope.facts.document) {}

    Graph read() {
        read_settings();
        read_steps();
        read_hops();
        read_error_hops();
        keep_running_steps_in_order();
        for (StepDefinition& step : graph_.steps) {
            read_options(*step.element, step.name, [&](Spec& spec) { read_dispatch(spec, step); });
        }
        return std::move(graph_);
    }

private:
    [[noreturn]] void refuse(const Node& element, const std::string& step, std::string message) const {
        throw scope_.refusal({std::move(message), step, element.line});
    }

    template <class Read> void read_options(const Node& element, const std::string& step, Read read) const {
        try {
            OptionReader reader(element, variables_, scope_.facts.checking);
            read(reader);
        } catch (const OptionError& error) {
            throw scope_.refusal({error.what(), step, error.line, error.lacking});
        }
    }

    bool is_on(const Node& element, std::string_view path, bool otherwise) const {
        read_options(element, "", [&](Spec& spec) { spec.flag(path, otherwise, {}); });
        return otherwise;
    }

    void warn(const Node& element, std::string step, std::string message) {
        graph_.warnings.push_back(
            {std::move(message), std::move(step), element.line, {}, true, scope_.definition.origin()});
    }

    void read_settings() {
        read_options(document_, "", [](Spec& spec) {
            // The three types differ in Kettle's use of threads, never in their rows.
            int type = 0;
            spec.choice("info/trans_type", type, {{"Normal", 0}, {"SerialSingleThreaded", 0}, {"SingleThreaded", 0}},
                        {});
        });
        for (const std::string kind : {"trans", "step", "perf", "channel", "metrics"}) {
            const Node* const table = document_.find(fmt::format("info/log/{}-log-table", kind));
            const bool is_written = kind == "trans" && scope_.step_prefix.empty(); // a mapping has no run of its own
            if (table && !is_written && !table->text_at("connection").empty() && !table->text_at("table").empty()) {
                warn(
                    *table, "",
                    fmt::format("Lather does not write the {} log table {}", kind, in_quotes(table->text_at("table"))));
            }
        }
    }

    void read_steps() {
        const auto elements = document_.find_all("step");
        if (elements.size() > most_steps) {
            refuse(document_, "", fmt::format("it has more than the limit of {} steps", most_steps));
        }
        for (const Node* const element : elements) {
            StepDefinition step{std::string(element->text_at("name")), std::string(trimmed(element->text_at("type"))),
                                element};
            step.scope = &scope_;
            const auto twin = std::find_if(graph_.steps.begin(), graph_.steps.end(), [&](const StepDefinition& other) {
                return same_name(other.name, step.name);
            });
            if (twin == graph_.steps.end()) {
                graph_.steps.push_back(std::move(step));
            } else {
                warn(*twin->element, twin->name, "a later step has the same name and, as in Kettle, takes its place");
                *twin = std::move(step);
            }
        }
        on_enabled_hop_.resize(graph_.steps.size());
        on_any_hop_.resize(graph_.steps.size());
    }

    void read_hops() {
        for (const Node* const element : document_.find_all("order/hop")) {
            const bool enabled = is_on(*element, "enabled", true);
            std::vector<std::size_t> ends;
            for (const std::string_view name : {element->text_at("from"), element->text_at("to")}) {
                if (const auto step = graph_.find(name, scope_)) {
                    ends.push_back(*step);
                    on_any_hop_[*step] = true;
                    on_enabled_hop_[*step] = on_enabled_hop_[*step] || enabled;
                } else if (enabled) {
                    refuse(*element, "", fmt::format("a hop names the step {}, which does not exist", in_quotes(name)));
                }
            }
            if (enabled && !find_hop(ends[0], ends[1])) {
                graph_.hops.push_back({ends[0], ends[1]});
            }
        }
    }

    Hop* find_hop(std::size_t from, std::size_t to) {
        const auto hop = std::find_if(graph_.hops.begin(), graph_.hops.end(),
                                      [&](const Hop& each) { return each.from == from && each.to == to; });
        return hop == graph_.hops.end() ? nullptr : &*hop;
    }

    void read_error_hops() {
        for (const Node* const element : document_.find_all("step_error_handling/error")) {
            const auto from = graph_.find(element->text_at("source_step"), scope_);
            const auto to = graph_.find(element->text_at("target_step"), scope_);
            Hop* const hop = from && to ? find_hop(*from, *to) : nullptr;
            if (hop && is_on(*element, "is_enabled", false) && !graph_.steps[*from].error_handling) {
                hop->carries_errors = true;
                graph_.steps[*from].error_handling = element;
            }
        }
    }

    void keep_running_steps_in_order() {
        place_.resize(graph_.steps.size());
        for (std::size_t step = 0; step < graph_.steps.size(); ++step) {
            if (on_enabled_hop_[step] || (!on_any_hop_[step] && is_on(*graph_.steps[step].element, "GUI/draw", true))) {
                place_after_its_sources(step);
            }
        }
        for (Hop& hop : graph_.hops) {
            hop = {place_[hop.from].value(), place_[hop.to].value(), hop.carries_errors};
        }
        graph_.steps = std::move(ordered_);
    }

    void place_after_its_sources(std::size_t step) {
        if (place_[step]) {
            return;
        }
        const StepDefinition& definition = graph_.steps[step];
        if (const auto start = std::find(path_.rbegin(), path_.rend(), step); start != path_.rend()) {
            std::string cycle = in_quotes(definition.name);
            std::for_each(path_.rbegin(), start + 1,
                          [&](std::size_t each) { cycle += " -> " + in_quotes(graph_.steps[each].name); });
            refuse(*definition.element, definition.name, "the hops form a cycle, or loop: " + cycle);
        }
        path_.push_back(step);
        for (const Hop& hop : graph_.hops) {
            if (hop.to == step) {
                place_after_its_sources(hop.from);
            }
        }
        path_.pop_back();
        place_[step] = ordered_.size();
        ordered_.push_back(definition);
    }

    void read_dispatch(Spec& spec, StepDefinition& step) const {
        using Method = Partitioning::Method;
        spec.flag("distribute", step.deals_rows, {});
        spec.integer("copies", step.copies, {});
        spec.unsupported("remotesteps/input", "steps on other servers");
        spec.unsupported("remotesteps/output", "steps on other servers");
        spec.choice("partitioning/method", step.partitioning.method,
                    {{"none", Method::None},
                     {"ModPartitioner", Method::Remainder},
                     {"Mod", Method::Remainder},
                     {"Mirror", Method::Mirror}},
                    {});
        if (step.partitioning.method != Method::None) {
            spec.text("partitioning/schema_name", step.partitioning.schema, {});
            spec.text("partitioning/field_name", step.partitioning.field, {});
            step.partitioning.partitions = partitions_of(step);
            step.copies = static_cast<int>(step.partitioning.partitions.size());
        }
        if (step.copies < 1 || step.copies > most_copies) {
            refuse(*step.element, step.name,
                   fmt::format("it must have 1 to {} copies or partitions, not {}", most_copies, step.copies));
        }
    }

    std::vector<std::string> partitions_of(const StepDefinition& step) const {
        const auto schemas = document_.find_all("info/partitionschemas/partitionschema");
        const auto schema = std::find_if(schemas.rbegin(), schemas.rend(), [&](const Node* each) {
            return same_name(each->text_at("name"), step.partitioning.schema);
        });
        if (schema == schemas.rend()) {
            refuse(*step.element, step.name, "there is no partition schema " + in_quotes(step.partitioning.schema));
        }
        std::vector<std::string> ids;
        int dynamic_count = 1;
        read_options(**schema, step.name, [&](Spec& spec) {
            spec.texts("partition", "id", ids, {});
            spec.integer("partitions_per_slave", dynamic_count, {});
        });
        if (ids.empty() && is_on(**schema, "dynamic", false)) {
            for (int number = 0; number < std::min(dynamic_count, most_copies + 1); ++number) {
                ids.push_back(fmt::format("PDyn{}", number));
            }
        }
        return ids;
    }

    Scope& scope_;
    const Node& document_;
    const Variables variables_ = scope_.variables();

    Graph graph_;
    std::vector<bool> on_enabled_hop_;
    std::vector<bool> on_any_hop_;
    std::vector<StepDefinition> ordered_;
    std::vector<std::optional<std::size_t>> place_; ///< of each step of the file in ordered_
    std::vector<std::size_t> path_;                 ///< the steps that wait for the one being placed
};

} // namespace

std::optional<std::size_t> Graph::find(std::string_view name, const Scope& scope) const {
    for (const bool exact : {true, false}) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            if (steps[index].scope == &scope &&
                (exact ? same_name(steps[index].name, name) : same_name(trimmed(steps[index].name), trimmed(name)))) {
                return index;
            }
        }
    }
    return std::nullopt;
}

std::size_t Graph::index_of(std::string_view name, const Scope& scope) const {
    if (const auto index = find(name, scope)) {
        return *index;
    }
    std::vector<std::string> names;
    for (const StepDefinition& step : steps) {
        if (step.scope == &scope) {
            names.push_back(step.name);
        }
    }
    throw Error(fmt::format("no step {} runs{}", in_quotes(name), suggest_names(name, names)));
}

Graph read_graph(Scope& scope) {
    return GraphReader(scope).read();
}

} // namespace lather
