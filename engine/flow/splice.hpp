// A step may stand for a whole child transformation, whose steps then join the caller's graph. So they are bound,
// cancelled, committed and kept from stalling with all the others, and rows cross over at no cost.
#pragma once

#include "engine/flow/graph.hpp"
#include "engine/flow/run_options.hpp"
#include "engine/flow/transformation.hpp"

#include <deque>

namespace lather {

/// Where rows enter or leave the child.
struct SplicePort {
    std::string outer_step; ///< empty for every hop that no other port names
    std::string inner_step; ///< empty for the child's only step of the right type
    std::vector<Rename> renames;
};

struct Splice {
    Transformation child;
    RunOptions options;
    std::string_view input_type;
    std::string_view output_type;
    std::vector<SplicePort> inputs;
    std::vector<SplicePort> outputs;
};

/// What the StepOptions of such a step are too. The step itself stays, to pass on the child's main output.
class Splicing {
public:
    virtual ~Splicing() = default;

    virtual Splice splice(Scope& caller) const = 0;
};

/// The graph with every such child in it. `children` takes their scopes. Throws Refusal.
Graph read_spliced_graph(Scope& scope, std::deque<Scope>& children);

} // namespace lather
