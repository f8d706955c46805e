#include "wsdl/schema/types.hpp"

#include "engine/base/error.hpp"
#include "wsdl/schema/builtin.hpp"
#include "wsdl/schema/source.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace lather::wsdl {
namespace {

using xml::Element;

constexpr int most_nesting = 200;
/// Groups that refer to groups multiply, so a small schema could otherwise take for ever.
constexpr std::size_t most_members = 2'000'000;
constexpr std::size_t most_members_of_a_type = 10'000;

/// A piece of a schema.
struct Declaration {
    Element node;
    const SchemaSource* schema = nullptr;

    Declaration at(Element other) const { return {other, schema}; }
    std::string_view operator[](const char* attribute) const { return trimmed(node.attribute(attribute).value()); }
    bool says(const char* attribute) const { return (*this)[attribute] == "true" || (*this)[attribute] == "1"; }
    xml::Name global_name() const { return {schema->space, std::string((*this)["name"])}; }

    xml::Name reference(std::string_view qualified) const {
        xml::Name name = referenced_name(node, qualified);
        if (name.space.empty()) {
            name.space = schema->space;
        }
        return name;
    }
};

/// What the particles around an element make of it.
struct Occurrence {
    bool required = true;
    bool repeated = false;
    int family = 0;

    Occurrence of(const Declaration& particle) const {
        const std::string_view most = particle["maxOccurs"];
        return {required && particle["minOccurs"] != "0", repeated || (!most.empty() && most != "1"), family};
    }
};

void apply_facets(Scalar& scalar, const Declaration& restriction) {
    std::vector<std::string> choices;
    for (const Element facet : xml::Elements(restriction.node)) {
        const std::string_view kind = xml::local_name(facet);
        const pugi::xml_attribute value = facet.attribute("value");
        if (kind == "length" || kind == "maxLength" || kind == "totalDigits") {
            scalar.length = value.as_int(-1);
        } else if (kind == "fractionDigits") {
            scalar.precision = value.as_int(-1);
        } else if (kind == "enumeration") {
            choices.emplace_back(value.value());
        }
    }
    if (!choices.empty()) {
        scalar.choices = std::move(choices);
    }
    const bool whole = scalar.type == Type::BigNumber && scalar.builtin != "decimal";
    if (whole && scalar.length > 0 && scalar.length <= 18) {
        scalar.type = Type::Integer;
    }
}

} // namespace

class Types::Compiler {
public:
    Compiler(Types& types, std::span<const SchemaSource> schemas) : types_(types) {
        for (const SchemaSource& schema : schemas) {
            for (const Element node : xml::Elements(schema.root)) {
                declare({node, &schema});
            }
        }
    }

    void compile() {
        for (const auto& [name, type] : declared_["type"]) {
            Content& content = content_of(type);
            content.name = name;
            types_.types_[name] = &content;
        }
        for (const auto& [name, element] : declared_["element"]) {
            types_.elements_[name] = member_of(element, name);
        }
        // A queue and not recursion, since types may chain as far as the schema is long.
        while (!waiting_.empty()) {
            const Content* const next = waiting_.back();
            waiting_.pop_back();
            complete(next);
        }
        for (const auto& [name, content] : types_.types_) {
            for (auto base = bases_.find(content); base != bases_.end(); base = bases_.find(base->second)) {
                count(1);
                base->second->derived.push_back(content);
            }
        }
    }

private:
    struct Work {
        Content* content = nullptr;
        Declaration type;
        bool started = false;
        bool finished = false;
    };

    /// Counts one level of definitions that lean on others.
    class Nesting {
    public:
        explicit Nesting(int& depth) : depth_(depth) {
            if (++depth_ > most_nesting) {
                throw Error(fmt::format("the schema's definitions are circular, or nest over {} deep", most_nesting));
            }
        }
        ~Nesting() { --depth_; }

    private:
        int& depth_;
    };

    void declare(const Declaration& global) {
        const std::string_view kind = xml::local_name(global.node);
        if (kind == "redefine") {
            warn("xs:redefine is read as xs:include, without its changes");
        } else if (!global["name"].empty()) {
            const bool is_new =
                declared_[kind.ends_with("Type") ? "type" : kind].emplace(global.global_name(), global).second;
            if (const std::string_view head = global["substitutionGroup"]; is_new && !head.empty()) {
                substitutes_.emplace(global.reference(head), global);
            }
        }
    }

    void warn(std::string message) {
        if (warned_.insert(message).second) {
            types_.warnings_.push_back(std::move(message));
        }
    }

    const Declaration* find(std::string_view kind, const xml::Name& name) {
        const Declaration* const found = find_named(declared_[kind], name);
        if (is_standard_address(name.space)) {
            return found && (found->schema->space == name.space || is_builtin_namespace(name.space)) ? found : nullptr;
        }
        if (!found) {
            warn(fmt::format("the {} {} is not defined", kind, name.to_string()));
        }
        return found;
    }

    Content& content_of(const Declaration& type) {
        Content*& content = contents_[{type.node, type.schema}];
        if (!content) {
            content = &types_.contents_.emplace_back();
            work_[content] = {content, type};
            waiting_.push_back(content);
        }
        return *content;
    }

    const Content* named_type(const Declaration& user, std::string_view qualified) {
        const xml::Name name = user.reference(qualified);
        const Content* const builtin = builtin_content(name.local);
        if (builtin && (is_builtin_namespace(name.space) || !find_named(declared_["type"], name))) {
            return builtin;
        }
        const Declaration* const type = find("type", name);
        return type ? &content_of(*type) : &any_content();
    }

    /// The type that an attribute of `user` names, or that it holds. Null if neither.
    const Content* type_of(const Declaration& user, const char* attribute) {
        if (!user[attribute].empty()) {
            return named_type(user, user[attribute]);
        }
        for (const Element node : xml::Elements(user.node)) {
            if (xml::local_name(node).ends_with("Type")) {
                return &content_of(user.at(node));
            }
        }
        return nullptr;
    }

    Member member_of(const Declaration& declaration, xml::Name name) {
        const Nesting nesting(depth_);
        const bool attribute = xml::local_name(declaration.node) == "attribute";
        const Content* content = type_of(declaration, "type");
        if (const std::string_view head = declaration["substitutionGroup"]; !content && !head.empty()) {
            const Declaration* const found = find("element", declaration.reference(head));
            content = found ? member_of(*found, {}).content : nullptr;
        }
        if (attribute && (!content || content == &any_content())) {
            content = &string_content();
        }
        Member member{std::move(name), content ? content : &any_content(), attribute};
        member.nillable = declaration.says("nillable");
        if (const pugi::xml_attribute fixed = declaration.node.attribute("fixed")) {
            member.fixed = fixed.value();
        }
        return member;
    }

    Member local_member(const Declaration& declaration, const char* form_default) {
        const std::string_view form =
            declaration["form"].empty() ? declaration.at(declaration.schema->root)[form_default] : declaration["form"];
        return member_of(declaration,
                         {form == "qualified" ? declaration.schema->space : "", std::string(declaration["name"])});
    }

    void complete(const Content* content) {
        const auto found = work_.find(content);
        if (found == work_.end() || found->second.finished) {
            return;
        }
        Work& work = found->second;
        if (std::exchange(work.started, true)) {
            throw Error(fmt::format("the type {} derives from itself", content->name.to_string()));
        }
        const Nesting nesting(depth_);
        add_children(*work.content, work.type, {});
        if (xml::local_name(work.type.node) == "simpleType" && !content->text) {
            work.content->text.emplace();
            work.content->open = false;
        }
        work.finished = true;
    }

    void add_children(Content& content, const Declaration& parent, Occurrence occurrence) {
        const Nesting nesting(depth_);
        if (parent.says("mixed")) {
            content.text.emplace();
        }
        for (const Element node : xml::Elements(parent.node)) {
            add(content, parent.at(node), occurrence);
        }
    }

    void add(Content& content, const Declaration& piece, Occurrence around) {
        count(1);
        const std::string_view kind = xml::local_name(piece.node);
        Occurrence occurrence = around.of(piece);
        if (piece["maxOccurs"] == "0") {
            return;
        }
        if (kind == "element") {
            add_element(content, piece, occurrence);
        } else if (kind == "attribute") {
            add_attribute(content, piece);
        } else if (kind == "any") {
            content.open = true;
            content.open_space = piece["namespace"] == "##targetNamespace" ? piece.schema->space : "";
        } else if (kind == "extension" || kind == "restriction") {
            derive(content, piece, kind == "extension");
        } else if (kind == "group" || kind == "attributeGroup") {
            if (const Declaration* const group = find(kind, piece.reference(piece["ref"]))) {
                add_children(content, *group, occurrence);
            }
        } else if (kind == "choice") {
            occurrence.required = false;
            // A DataSet is such a choice too, but of tables that have nothing in common.
            if (occurrence.repeated && !piece.at(piece.node.parent().parent()).says("msdata:IsDataSet")) {
                occurrence.family = ++families_;
            }
            add_children(content, piece, occurrence);
        } else if (kind == "sequence" || kind == "all" || kind.ends_with("Content")) {
            add_children(content, piece, occurrence);
        }
    }

    void derive(Content& content, const Declaration& derivation, bool extends) {
        const Content* base = type_of(derivation, "base");
        base = base ? base : &any_content();
        complete(base);
        count(base->members.size());
        if (base->text) {
            content.text = base->text;
            apply_facets(*content.text, derivation);
        }
        for (const Member& member : base->members) {
            if (extends || member.attribute) {
                content.members.push_back(member);
            }
        }
        content.open = extends && base->open;
        content.open_space = base->open_space;
        content.array = base->array;
        add_children(content, derivation, {});
        if (content.array) {
            make_array(content, derivation, *base);
        } else if (const auto work = work_.find(base); work != work_.end() && !base->is_simple()) {
            bases_[&content] = work->second.content;
        }
    }

    /// The item's type is in wsdl:arrayType, or in a sequence of one element, or the base's.
    void make_array(Content& content, const Declaration& derivation, const Content& base) {
        const bool declares_item = !content.members.empty() && !content.members[0].attribute;
        Member item = declares_item ? content.members[0] : base.members[0];
        item.repeated = true;
        const Element holder = xml::child(derivation.node, "attribute");
        for (const pugi::xml_attribute each : holder.attributes()) {
            if (const std::string_view type = each.value(); xml::local_part(each.name()) == "arrayType") {
                const bool nested = type.find('[') != type.rfind('[');
                item.content = nested ? builtin_content("Array")
                                      : named_type(derivation.at(holder), type.substr(0, type.find('[')));
            }
        }
        content.members = {std::move(item)};
    }

    void add_element(Content& content, const Declaration& element, Occurrence occurrence) {
        if (element["ref"].empty()) {
            add_member(content, local_member(element, "elementFormDefault"), occurrence);
            return;
        }
        const xml::Name name = element.reference(element["ref"]);
        if (is_builtin_namespace(name.space)) {
            content.open = true; // A DataSet's inline schema.
        } else if (const Declaration* const global = find("element", name)) {
            if (substitutes_.contains(global->global_name())) {
                occurrence.required = false;
                occurrence.family = occurrence.repeated ? ++families_ : 0;
            }
            add_with_substitutes(content, *global, occurrence);
        } else {
            add_member(content, {name, &any_content()}, occurrence);
        }
    }

    void add_with_substitutes(Content& content, const Declaration& global, Occurrence occurrence) {
        const Nesting nesting(depth_);
        count(1);
        if (!global.says("abstract")) {
            add_member(content, member_of(global, global.global_name()), occurrence);
        }
        for (auto [each, end] = substitutes_.equal_range(global.global_name()); each != end; ++each) {
            add_with_substitutes(content, each->second, occurrence);
        }
    }

    void add_attribute(Content& content, const Declaration& attribute) {
        Member member;
        if (attribute["ref"].empty()) {
            member = local_member(attribute, "attributeFormDefault");
        } else if (const xml::Name name = attribute.reference(attribute["ref"]); is_builtin_namespace(name.space)) {
            return;
        } else {
            const Declaration* const global = find("attribute", name);
            member = global ? member_of(*global, global->global_name()) : Member{name, &string_content(), true};
        }
        std::erase_if(content.members, [&](const Member& old) { return old.attribute && old.name == member.name; });
        if (attribute["use"] != "prohibited") {
            add_member(content, std::move(member), {.required = attribute["use"] == "required"});
        }
    }

    /// An element that is named twice is one member: in two branches of a choice, or else twice in a row.
    static void add_member(Content& content, Member member, Occurrence occurrence) {
        for (Member& old : content.members) {
            if (old.name == member.name && old.attribute == member.attribute) {
                old.repeated |= occurrence.repeated || old.required || occurrence.required;
                return;
            }
        }
        if (content.members.size() >= most_members_of_a_type) {
            throw Error(fmt::format("a type has more than {} members", most_members_of_a_type));
        }
        member.required = occurrence.required;
        member.repeated = occurrence.repeated;
        member.family = occurrence.family;
        content.members.push_back(std::move(member));
    }

    void count(std::size_t members) {
        if ((members_ += members) > most_members) {
            throw Error(fmt::format("the schema's types have more than {} members in all", most_members));
        }
    }

    Types& types_;
    std::map<std::string_view, std::map<xml::Name, Declaration>> declared_; ///< by kind
    std::multimap<xml::Name, Declaration> substitutes_;
    std::map<std::pair<Element, const SchemaSource*>, Content*> contents_;
    std::map<const Content*, Work> work_;
    std::map<const Content*, Content*> bases_;
    std::vector<const Content*> waiting_;
    std::set<std::string> warned_;
    std::size_t members_ = 0;
    int families_ = 0;
    int depth_ = 0;
};

Types::Types(std::span<const SchemaSource> schemas) {
    Compiler(*this, schemas).compile();
}

const Content* Types::find_type(const xml::Name& name) const {
    const Content* const builtin = builtin_content(name.local);
    if (builtin && is_builtin_namespace(name.space)) {
        return builtin;
    }
    const Content* const* const found = find_named(types_, name);
    return found ? *found : builtin;
}

const Member* Types::find_element(const xml::Name& name) const {
    return find_named(elements_, name);
}

} // namespace lather::wsdl
