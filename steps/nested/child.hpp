// What the entries and steps that run a transformation or job have in common.
#pragma once

#include "engine/flow/host.hpp"
#include "engine/flow/scope.hpp"

namespace lather {

/// The elements that name a child, which differ with the caller's type.
struct ChildPaths {
    std::string_view name;
    std::string_view directory;
    std::string_view id;
};

class ChildOptions {
public:
    explicit ChildOptions(DocumentKind kind) : kind_(kind) {}

    void describe(Spec& spec, const ChildPaths& paths);
    /// Throws UnsetVariable, or an Error that says where it looked.
    StoredDocument find(const Scope& caller, const Variables& variables) const;
    /// While checking: whether only the run will know which child it is.
    bool is_unknown(const Variables& variables) const;
    /// For `lather check`: reports what is wrong with the child, as run with the options that `options_for` gives.
    void check(const Environment& caller, const std::function<RunOptions(const Definition&)>& options_for) const;

private:
    ChildReference reference(const Variables& variables) const;

    DocumentKind kind_;
    ChildReference written_;
};

inline constexpr std::string_view unknown_child_warning =
    "its child is not checked, because a variable that only the run will set names it";

/// What a child of this step or entry starts from.
RunOptions options_for_child(const Environment& caller, const Log& log);

/// Each listed value goes to the child's parameter of that name, or else to a variable.
/// With `inherit`, its other parameters take the values of the caller's variables of the same names.
void pass_parameters(RunOptions& options, const Definition& child, const NamedValues& listed, bool inherit);

/// One field of a one-row batch, spelled by its mask. Null is empty.
std::string field_string(const Schema& schema, const Batch& row, std::size_t field, const Conventions& conventions);

} // namespace lather
