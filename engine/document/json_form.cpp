// The JSON form: an element is a key, and repeated elements are an array. An attribute is "@name", text beside
// elements is "#text", and a name that comes again after other elements is "name#2", so that no order is lost.

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/document/document.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>

namespace lather {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view text_key = "#text";
constexpr std::size_t deepest_nesting = 512;

/// Reads the bytes for the parser, and tells the line that it has reached.
struct LineCountingCursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    reference operator*() const { return *place; }
    LineCountingCursor& operator++() {
        *line += *place++ == '\n' ? 1 : 0;
        return *this;
    }
    bool operator==(const LineCountingCursor& other) const { return place == other.place; }

    const char* place;
    int* line;
};

/// Builds Nodes from the parser's events, which keep each number as it was written.
class NodeBuilder final : public Json::json_sax_t {
public:
    bool null() override { return scalar(""); }
    bool boolean(bool value) override { return scalar(value ? "Y" : "N"); }
    bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& written) override { return scalar(written); }
    bool string(string_t& value) override { return scalar(value); }
    bool binary(binary_t& /*value*/) override { return false; }

    bool start_object(std::size_t /*size*/) override {
        if (open_.size() > deepest_nesting) {
            throw Error(fmt::format("objects are nested deeper than the limit of {}", deepest_nesting));
        }
        open_.push_back({open_.empty() ? &document : &add_element()});
        return true;
    }
    bool key(string_t& name) override {
        open_.back().key = name;
        return true;
    }
    bool end_object() override {
        open_.pop_back();
        return true;
    }
    bool start_array(std::size_t /*size*/) override {
        if (std::exchange(current().in_array, true)) {
            throw Error("an array cannot hold arrays: each item is one element");
        }
        return true;
    }
    bool end_array() override {
        current().in_array = false;
        return true;
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& failure) override {
        const std::string_view message = failure.what();
        throw Error(fmt::format("the JSON is malformed: {}", trimmed(message.substr(message.find(':') + 1))));
    }

    Node document;
    int line = 1;

private:
    struct Open {
        Node* node;
        std::string key;
        bool in_array = false;
    };

    Open& current() {
        if (open_.empty()) {
            throw Error("the document must be a JSON object");
        }
        return open_.back();
    }

    Node& add_element() {
        const std::string& key = current().key;
        return current().node->children.emplace_back(Node{.name = key.substr(0, key.find('#', 1)), .line = line});
    }

    bool scalar(std::string text) {
        if (const Open& open = current(); open.key.starts_with('@')) {
            open.node->attributes.emplace_back(open.key.substr(1), std::move(text));
        } else {
            (open.key == text_key ? *open.node : add_element()).text = std::move(text);
        }
        return true;
    }

    std::vector<Open> open_;
};

Json to_json(const Node& node) {
    if (node.attributes.empty() && node.children.empty()) {
        return node.text;
    }
    Json object = Json::object();
    for (const auto& [name, value] : node.attributes) {
        object['@' + name] = value;
    }
    if (!node.text.empty()) {
        object[std::string(text_key)] = node.text;
    }
    std::map<std::string_view, int> runs;
    for (auto child = node.children.begin(); child != node.children.end();) {
        const std::string& name = child->name;
        Json run = Json::array();
        for (; child != node.children.end() && child->name == name; ++child) {
            run.push_back(to_json(*child));
        }
        const int number = ++runs[name];
        object[number == 1 ? name : fmt::format("{}#{}", name, number)] = std::move(run.size() == 1 ? run[0] : run);
    }
    return object;
}

} // namespace

Node parse_json_document(std::string_view bytes, const std::string& origin) {
    NodeBuilder builder;
    try {
        Json::sax_parse(LineCountingCursor{bytes.data(), &builder.line},
                        LineCountingCursor{bytes.data() + bytes.size(), &builder.line}, &builder);
    } catch (Error& error) {
        error.add_context(fmt::format("{}:{}", origin, builder.line));
        throw;
    }
    if (builder.document.children.size() != 1) {
        throw Error(origin + ":1: the document must have one key, such as \"transformation\"");
    }
    return std::move(builder.document.children.front());
}

std::string to_json_document(const Node& root) {
    return Json{{root.name, to_json(root)}}.dump(2) + '\n';
}

} // namespace lather
