#pragma once

#include "engine/flow/definition.hpp"

namespace lather {

class Transformation : public Definition {
public:
    /// Throws Refusal for another kind of document.
    explicit Transformation(StoredDocument stored) : Definition(DocumentKind::Transformation, std::move(stored)) {}
    /// `file` is for messages and the Internal variables, and may be empty.
    Transformation(Node document, std::string file)
        : Transformation({std::make_shared<Node>(std::move(document)), {std::move(file)}}) {}
    static Transformation load(const std::string& path) { return Transformation(load_stored(path)); }
};

} // namespace lather
