#pragma once

#include "wsdl/reply/reply.hpp"
#include "wsdl/reply/shape.hpp"

namespace lather::wsdl {

/// The shape of an operation's replies: from the schema, and from replies where the schema leaves things open.
class Survey {
public:
    explicit Survey(const Expectation& expectation);

    /// Lets the replies of another operation, which continues this one, be read the same way.
    void accept(const Message& other);
    void observe(const Reply& reply);

    Shape& root() const { return *root_; }
    const Types* types() const { return types_; }

    /// By its path from `start`, or else by the end of its path, nearest first. Null if there is none.
    static Shape* find(Shape& start, const Path& path);
    /// The same from the root, or from the Header.
    Shape* find(const Path& path) const { return find(path.header ? *header_ : *root_, path); }
    /// Adds what was not seen yet `anywhere`, or where the schema allows it.
    /// Otherwise throws an Error that offers the nearest paths.
    static Shape& find_or_add(Shape& start, const Path& path, bool anywhere = false);
    Shape& find_or_add(const Path& path) const { return find_or_add(path.header ? *header_ : *root_, path); }
    /// The shapes below `start`, nearest first, as far as types do not recur. Lists are entered if `into_lists`.
    static std::vector<Shape*> below(Shape& start, bool into_lists);

    /// The text of the last element or attribute at that place. Nothing if it is absent or nil.
    std::optional<std::string> value(const Reply& reply, const Shape& place) const;
    xml::Element last_element(const Reply& reply, const Shape& place) const;

private:
    void observe(const Reply& reply, Shape& shape, xml::Element element, std::vector<xml::Element>& trail);
    void observe_type(Shape& shape, xml::Element element, const Marks& marks) const;
    Shape* shape_for(Shape& parent, xml::Element child) const;
    void observe_data_set(Shape& shape, xml::Element schema);

    const Types* types_;
    std::unique_ptr<Shape> root_ = std::make_unique<Shape>();
    std::unique_ptr<Shape> header_ = std::make_unique<Shape>();
    std::vector<std::unique_ptr<Types>> inline_types_;
};

/// Whether a declared shape has a type that one of its ancestors has.
bool recurs(const Shape& shape);

} // namespace lather::wsdl
