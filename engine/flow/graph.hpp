#pragma once

#include "engine/document/node.hpp"
#include "engine/flow/problem.hpp"

#include <optional>

namespace lather {

class Scope;

/// How rows are shared among the copies of a partitioned step.
struct Partitioning {
    enum class Method { None, Remainder, Mirror };

    Method method = Method::None;
    std::string schema;
    std::string field;
    std::vector<std::string> partitions; ///< one copy runs for each

    bool operator==(const Partitioning&) const = default;
};

struct StepDefinition {
    std::string name;
    std::string type;
    const Node* element = nullptr;
    int copies = 1;
    bool deals_rows = true; ///< several hops share its rows in turn; otherwise each gets them all
    Partitioning partitioning;
    const Node* error_handling = nullptr; ///< the <error> element, if the step has an error hop
    Scope* scope = nullptr;               ///< the transformation that it is written in
    std::size_t inner_steps = 0; ///< for a step whose child is spliced in: how many steps before it are the child's
};

struct Rename {
    std::string from;
    std::string to;
    bool required = false; ///< otherwise a field that is not there is passed over
};

/// An enabled hop, between indexes of Graph::steps.
struct Hop {
    std::size_t from = 0;
    std::size_t to = 0;
    bool carries_errors = false;
    // Where a hop enters or leaves a child that is spliced in:
    std::optional<std::size_t> drawn_from; ///< the step that the file shows it leaving
    std::optional<std::size_t> drawn_to;
    std::vector<Rename> renames;
    bool unread = false; ///< no input of the child takes its rows
};

/// The steps that run, each after those that feed it, and the hops in the file's order.
struct Graph {
    std::vector<StepDefinition> steps;
    std::vector<Hop> hops;
    std::vector<Problem> warnings;

    /// Among the steps of one transformation. As Kettle does, ignoring case; failing that, blanks at the ends too.
    std::optional<std::size_t> find(std::string_view name, const Scope& scope) const;
    /// Throws an Error that offers the nearest names.
    std::size_t index_of(std::string_view name, const Scope& scope) const;
};

/// Works out what runs of one transformation, which variables bear on. Throws Refusal.
Graph read_graph(Scope& scope);

inline constexpr std::size_t most_steps = 5000;

} // namespace lather
