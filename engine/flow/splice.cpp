#include "engine/flow/splice.hpp"

#include "engine/base/text.hpp"
#include "engine/flow/scope.hpp"
#include "engine/step/option_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace lather {
namespace {

/// A port, with its inner step's index in the whole graph.
struct Joint {
    SplicePort port;
    std::size_t step;
};

struct Joints {
    std::vector<Joint> inputs;
    std::vector<Joint> outputs;
};

const Joint* joint_for(const std::vector<Joint>& joints, std::string_view outer_step) {
    for (const std::string_view name : {outer_step, std::string_view()}) {
        for (const Joint& joint : joints) {
            if (same_name(trimmed(joint.port.outer_step), trimmed(name))) {
                return &joint;
            }
        }
    }
    return nullptr;
}

std::size_t inner_step_of(const SplicePort& port, std::string_view type, const Graph& graph, const Scope& child) {
    const auto fits = [&](const StepDefinition& step) { return step.scope == &child && same_name(step.type, type); };
    if (const auto named = graph.find(port.inner_step, child); named && fits(graph.steps[*named])) {
        return *named;
    }
    if (const auto count = std::ranges::count_if(graph.steps, fits); count != 1) {
        throw Error(fmt::format("{} has {} {} steps{}", child.definition.origin(), count, type,
                                port.inner_step.empty() ? ", so one must be added or named"
                                                        : ", and none is called " + in_quotes(port.inner_step)));
    }
    return std::ranges::find_if(graph.steps, fits) - graph.steps.begin();
}

class Splicer {
public:
    Splicer(Scope& scope, std::deque<Scope>& children, Graph& whole)
        : scope_(scope), children_(children), whole_(whole), own_(read_graph(scope)) {}

    /// Adds the transformation's steps to the whole graph, each calling step after those of its child.
    void add_all() {
        std::ranges::copy(own_.warnings, std::back_inserter(whole_.warnings));
        for (std::size_t index = 0; index < own_.steps.size(); ++index) {
            StepDefinition step = own_.steps[index];
            try {
                add_any_child(index, step);
            } catch (const Refusal&) {
                throw;
            } catch (const Error& error) {
                // While checking, the step is left with no child, and so with no layout.
                if (!scope_.facts.checking || !comes_of_unset_variable(error)) {
                    throw scope_.refusal(scope_.problem_from(error, *step.element));
                }
            }
            places_.push_back(whole_.steps.size());
            whole_.steps.push_back(std::move(step));
        }
        if (whole_.steps.size() > most_steps) {
            throw scope_.refusal({fmt::format("with its mappings it has more than the limit of {} steps", most_steps)});
        }
        for (const Hop& hop : own_.hops) {
            add_hop(hop);
        }
    }

private:
    void add_any_child(std::size_t index, StepDefinition& step) {
        const auto* const listed = scope_.registry.find(step.type);
        const auto options = listed ? listed->type.make_options() : nullptr;
        const auto* const splicing = dynamic_cast<const Splicing*>(options.get());
        if (!splicing) {
            return;
        }
        const Variables variables = scope_.variables();
        OptionReader reader(*step.element, variables, scope_.facts.checking);
        options->describe(reader);
        Splice splice = splicing->splice(scope_);
        Scope& child =
            children_.emplace_back(splice.child, scope_.registry, std::move(splice.options), scope_.facts.checking);
        child.step_prefix = scope_.step_prefix + step.name + ".";
        child.facts.transactional = child.facts.transactional || scope_.facts.transactional;
        child.facts.spliced = scope_.facts.spliced = true;

        const std::size_t first = whole_.steps.size();
        Splicer(child, children_, whole_).add_all();
        step.inner_steps = whole_.steps.size() - first;
        share_copies(step, std::span(whole_.steps).subspan(first));
        Joints& joints = joints_[index];
        for (const SplicePort& port : splice.inputs) {
            joints.inputs.push_back({port, inner_step_of(port, splice.input_type, whole_, child)});
        }
        for (const SplicePort& port : splice.outputs) {
            joints.outputs.push_back({port, inner_step_of(port, splice.output_type, whole_, child)});
        }
        require_hops(index, joints);
        for (const Joint& output : joints.outputs) {
            if (output.port.outer_step.empty()) {
                whole_.hops.push_back({.from = output.step, .to = whole_.steps.size(), .renames = output.port.renames});
            } else {
                whole_.steps[output.step].deals_rows = step.deals_rows;
            }
        }
    }

    /// Steps with as many copies are joined in pairs, which makes one whole child for each copy.
    static void share_copies(const StepDefinition& step, std::span<StepDefinition> inner_steps) {
        if (step.copies == 1) {
            return;
        }
        for (StepDefinition& inner : inner_steps) {
            if (inner.copies != 1) {
                throw Error(
                    fmt::format("both it and the step {} within it have several copies", in_quotes(inner.name)));
            }
            inner.copies = step.copies;
            inner.partitioning = step.partitioning;
        }
    }

    /// An only output that takes the only hop becomes the main one, so that the calling step shows its rows.
    void require_hops(std::size_t index, Joints& joints) const {
        const auto has_hop = [&](std::optional<std::size_t> from, std::optional<std::size_t> to) {
            return std::ranges::any_of(own_.hops, [&](const Hop& hop) { return hop.from == from && hop.to == to; });
        };
        for (const auto& [port, inner] : joints.inputs) {
            if (!port.outer_step.empty() && !has_hop(own_.find(port.outer_step, scope_), index)) {
                throw Error(
                    fmt::format("it reads from {}, but no enabled hop comes from there", in_quotes(port.outer_step)));
            }
        }
        for (const auto& [port, inner] : joints.outputs) {
            if (!port.outer_step.empty() && !has_hop(index, own_.find(port.outer_step, scope_))) {
                throw Error(fmt::format("it writes to {}, but no enabled hop leads there", in_quotes(port.outer_step)));
            }
        }
        if (joints.outputs.size() == 1 && std::ranges::count(own_.hops, index, &Hop::from) == 1) {
            joints.outputs.front().port.outer_step.clear();
        }
    }

    void add_hop(const Hop& drawn) {
        Hop hop{places_[drawn.from], places_[drawn.to], drawn.carries_errors};
        if (const auto joints = joints_.find(drawn.from); joints != joints_.end() && !hop.carries_errors) {
            const Joint* const output = joint_for(joints->second.outputs, own_.steps[drawn.to].name);
            if (output && !output->port.outer_step.empty()) {
                hop.drawn_from = std::exchange(hop.from, output->step);
                hop.renames = output->port.renames;
            }
        }
        if (const auto joints = joints_.find(drawn.to); joints != joints_.end()) {
            if (const Joint* const input = joint_for(joints->second.inputs, own_.steps[drawn.from].name)) {
                hop.drawn_to = std::exchange(hop.to, input->step);
                std::ranges::copy(input->port.renames, std::back_inserter(hop.renames));
            } else {
                hop.unread = true;
            }
        }
        whole_.hops.push_back(std::move(hop));
    }

    Scope& scope_;
    std::deque<Scope>& children_;
    Graph& whole_;
    const Graph own_;
    std::vector<std::size_t> places_;      ///< of each of its own steps in the whole graph
    std::map<std::size_t, Joints> joints_; ///< by own step
};

} // namespace

Graph read_spliced_graph(Scope& scope, std::deque<Scope>& children) {
    Graph whole;
    Splicer(scope, children, whole).add_all();
    return whole;
}

} // namespace lather
