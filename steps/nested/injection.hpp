// Injection writes values into a step's element, at the paths that its spec names. So no step knows of it.
#pragma once

#include "engine/document/node.hpp"
#include "engine/step/step.hpp"

#include <optional>

namespace lather {

/// What becomes of the items that the template has in a list that is injected.
enum class TemplateItems {
    Kept,    ///< they lend their other options, and any beyond the injected ones stay
    Trimmed, ///< they lend their other options
    Dropped,
};

/// One option of a step.
struct InjectionTarget {
    std::string path; ///< as in the reference, with "[]" after an element that repeats
    TemplateItems items = TemplateItems::Trimmed;
};

/// For Kettle's own key of an option of this step type.
std::optional<InjectionTarget> kettle_injection_target(std::string_view type, std::string_view key);

/// For Kettle's key, or an option's path with or without "[]". Throws an Error that offers the nearest paths.
InjectionTarget injection_target(const StepType& type, std::string_view key);

struct Injection {
    InjectionTarget target;
    std::vector<std::string> values; ///< one for each item of a list; otherwise the first counts
    bool is_constant = false;        ///< its one value goes to every item
};

/// An empty value leaves the option as it is. Throws Error.
void inject(Node& step, std::span<const Injection> injections);

} // namespace lather
