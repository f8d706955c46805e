#pragma once

#include "engine/step/environment.hpp"

namespace lather {

/// What a step's constructor works with: it resolves names and types here, before any row moves.
/// Binding touches no file and no server, because `lather check` binds too.
class Binding : public virtual Environment {
public:
    /// Whether any hop leads in, besides those named by a source_step option.
    virtual bool has_input() const = 0;
    /// The layout that those hops share, or no fields if there are none.
    virtual const Schema& input() const = 0;
    /// The stream from a step that a source_step option names. Throws if the name is empty or no hop comes from it.
    virtual Input input_from(std::string_view step) = 0;
    /// Each stream of the main input, one for each hop and copy, for a step that merges them itself.
    virtual std::vector<Input> separate_inputs() = 0;

    /// The step that a target_step option names. Throws if no hop leads to it.
    virtual Target target(std::string_view step) = 0;
    /// Throws unless a step of this name runs.
    virtual void require_step(std::string_view step) const = 0;

    /// The layout of the rows that the step emits. It is input() unless set.
    virtual void set_output(Schema schema) = 0;
    /// Only a server knows the layout: the step gives it in Step::discover.
    virtual void defer_output() = 0;
    /// The layout of the rows that the step rejects. It is input() unless set.
    virtual void set_rejected(Schema schema) = 0;
    virtual bool has_error_hop() const = 0;

    /// Says that the step changes something outside the run, so a preview must not run it.
    virtual void declare_writes() = 0;
    /// A likely mistake, which `lather check` reports.
    virtual void warn(std::string message) = 0;
};

} // namespace lather
