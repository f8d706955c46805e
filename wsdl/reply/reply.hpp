#pragma once

#include "wsdl/definitions.hpp"
#include "wsdl/path.hpp"
#include "wsdl/xml/document.hpp"

#include <unordered_map>

namespace lather::wsdl {

/// What is known of a reply before it comes.
struct Expectation {
    const Types* types = nullptr;     ///< null with no WSDL
    const Message* message = nullptr; ///< likewise
    std::vector<Path> unwrap;         ///< the strings whose XML or JSON is read as part of the reply
};

/// What an element's attributes say of it.
struct Marks {
    bool nil = false;
    bool unwrapped = false;      ///< its children came out of its text
    bool has_data = false;       ///< whether any attribute is a value
    std::string_view type;       ///< xsi:type, as written
    std::string_view array_type; ///< of the items, as written
};

/// A reply's envelope, seen as plain nested values whatever its encoding. For one thread at a time.
class Reply {
public:
    /// Throws Error if the Body lacks the expected wrapper.
    Reply(xml::Document document, const Expectation& expectation);

    /// The wrapper, or the Body where there is none.
    xml::Element root() const { return root_; }
    xml::Element header() const { return header_; }
    /// Whether SOAP encoding is in use, so that values may refer to others.
    bool encoded() const { return encoded_; }

    /// The element that holds the value: itself, unless it is a reference.
    xml::Element follow(xml::Element element) const { return encoded_ ? follow_reference(element) : element; }
    Marks marks(xml::Element element) const { return element.first_attribute() ? read_marks(element) : Marks(); }
    /// False for what only serves the protocol, such as xsi:type.
    bool is_data(xml::Element owner, pugi::xml_attribute attribute) const;
    /// False for a DataSet's schema and old rows, and the like.
    static bool is_data(xml::Element element);

private:
    struct Target {
        xml::Element element;
        std::size_t weight = 0;
    };

    Marks read_marks(xml::Element element) const;
    xml::Element follow_reference(xml::Element element) const;
    std::size_t index_targets(xml::Element element);
    void flatten_maps(xml::Element element);
    void unwrap_below(xml::Element parent, const Path& path, std::vector<std::string_view>& names);

    xml::Document document_;
    xml::Element root_;
    xml::Element header_;
    bool encoded_ = false;
    std::unordered_map<std::string_view, Target> targets_;
    /// References to references multiply, so what they may stand for in all is limited.
    mutable std::size_t allowance_ = 0;
};

inline constexpr std::string_view diffgram_namespace = "urn:schemas-microsoft-com:xml-diffgram-v1";

} // namespace lather::wsdl
