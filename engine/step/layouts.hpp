#pragma once

#include "engine/step/environment.hpp"

namespace lather {

enum class FieldNames { MayDiffer, MustAgree };

/// Empty if the rows of both streams can share one; else a message that names them and what differs.
std::string layout_conflict(const Input& first, const Input& other, FieldNames names);
/// Throws that message.
void require_same_layout(const Input& first, const Input& other, FieldNames names = FieldNames::MayDiffer);

} // namespace lather
