#pragma once

#include "engine/base/variables.hpp"
#include "engine/document/node.hpp"
#include "engine/flow/problem.hpp"

#include <memory>
#include <optional>

namespace lather {

struct NamedParameter {
    std::string name;
    std::string default_value;
    std::string description;
};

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
};

/// An enabled hop, between indexes of Graph::steps.
struct Hop {
    std::size_t from = 0;
    std::size_t to = 0;
    bool carries_errors = false;
};

/// The steps that run, each after those that feed it, and the hops in the file's order.
struct Graph {
    std::vector<StepDefinition> steps;
    std::vector<Hop> hops;
    std::vector<Problem> warnings;

    /// As Kettle does, ignoring case; failing that, ignoring blanks at the ends too.
    std::optional<std::size_t> find(std::string_view name) const;
    /// Throws an Error that offers the nearest names.
    std::size_t index_of(std::string_view name) const;
};

/// A transformation as it is stored: what it needs to run is worked out for each run, since variables bear on it.
class Transformation {
public:
    /// `file` is for messages and the Internal variables, and may be empty. Throws Refusal for another kind of
    /// document.
    Transformation(Node document, std::string file);
    static Transformation load(const std::string& path);

    const std::string& name() const { return name_; }
    const std::string& file() const { return file_; }
    /// The file, or else the name.
    const std::string& origin() const { return file_.empty() ? name_ : file_; }
    const Node& document() const { return *document_; }
    const std::vector<NamedParameter>& parameters() const { return parameters_; }

    /// `variables` with the Internal ones, and with each parameter as given or else at its default.
    Variables variables_for_run(Variables variables,
                                const std::vector<std::pair<std::string, std::string>>& given) const;
    /// The document with the connections, partition schemas and steps that shared.xml defines.
    std::shared_ptr<const Node> with_shared_objects(const Variables& variables) const;

private:
    std::shared_ptr<const Node> document_;
    std::string file_;
    std::string name_;
    std::vector<NamedParameter> parameters_;
};

/// Works out what runs. The graph points into `document`. Throws Refusal, naming `origin`.
Graph read_graph(const Node& document, const Variables& variables, bool checking, const std::string& origin);

} // namespace lather
