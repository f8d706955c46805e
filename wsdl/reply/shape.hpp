#pragma once

#include "wsdl/schema/content.hpp"

#include <map>
#include <memory>

namespace lather::wsdl {

/// What may be found at one place in a reply: what the schema declares, joined with what replies were seen to hold.
/// Declared children are added by expand(), since a recursive type has no end of them.
struct Shape {
    std::string name;
    Shape* parent = nullptr;
    std::size_t index = 0; ///< among the children of its parent
    bool attribute = false;
    bool repeated = false;
    bool required = false; ///< and not nillable
    bool declared = false;
    bool seen = false;
    bool open = false;        ///< the schema does not tell all that it holds
    bool polymorphic = false; ///< xsi:type tells which of several types it has
    bool mixed_names = false; ///< it stands for elements of several names
    bool irregular = false;   ///< it holds itself, or too many names to make columns of
    bool unwrapped = false;
    bool zoned = false; ///< it held a time with an offset
    std::optional<Scalar> text;
    std::vector<const Content*> contents;
    std::vector<std::unique_ptr<Shape>> children;
    Shape* items = nullptr; ///< of an encoded array: the child that stands for elements of any name

    /// Takes on a type, beside any that it has.
    void adopt(const Content& content);
    void adopt_text(const Scalar& scalar);
    void expand();
    /// Forgets what was declared.
    void make_open();

    Shape* find(std::string_view local, bool is_attribute) const;
    Shape& add(std::string_view local, bool is_attribute);
    void add_alias(std::string_view local, Shape& child);

    /// The names from `ancestor` down to here, with dots between. From the root if `ancestor` is not one.
    std::string path(const Shape* ancestor = nullptr) const;
    bool is_within(const Shape& ancestor) const;
    /// Whether it has, or once expanded will have, child elements or attributes.
    bool is_structure() const;

    /// Its place among the values that a row layout gathers, or -1.
    int slot = -1;
    bool whole = false;  ///< whether one column takes all that it holds
    bool wanted = false; ///< whether it or anything below it has a slot

private:
    void add_members(const Content& content, bool certain);

    std::map<std::string, Shape*, std::less<>> elements_;
    std::map<std::string, Shape*, std::less<>> attributes_;
    std::size_t expanded_ = 0;
};

} // namespace lather::wsdl
