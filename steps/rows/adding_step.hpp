#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// The shape that adds fields to each incoming row or, with no hop leading in, gives one row of just those.
class AddingStep : public Step {
public:
    void run(Context& context) final {
        for (auto batch = alone_ ? Batch(1) : context.read(); batch; batch = alone_ ? std::nullopt : context.read()) {
            add_columns(*batch, context);
            context.emit(*batch);
        }
    }

protected:
    explicit AddingStep(const Binding& binding) : alone_(!binding.has_input()) {}

    virtual void add_columns(Batch& batch, Context& context) = 0;

private:
    bool alone_;
};

} // namespace lather
