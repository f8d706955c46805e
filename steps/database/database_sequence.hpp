#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// The options with which Add sequence takes its values from a database.
struct DatabaseSequence {
    bool used = false;
    std::string connection;
    std::string schema;
    std::string name;

    void describe(Spec& spec);
    /// A step that adds `field`.
    std::unique_ptr<Step> bind(Field field, Binding& binding) const;
};

} // namespace lather
