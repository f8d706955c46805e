#include "engine/io/xslt.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/descriptor.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/file_name.hpp"

#include <fmt/core.h>
#include <libexslt/exslt.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <libxslt/documents.h>
#include <libxslt/imports.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdarg>
#include <mutex>
#include <thread>

namespace lather {
namespace {

using XmlTree = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;
using XmlText = std::unique_ptr<xmlChar, decltype([](xmlChar* text) { xmlFree(text); })>;

const xmlChar* as_xml(const char* text) {
    return reinterpret_cast<const xmlChar*>(text);
}

std::string as_text(const xmlChar* text) {
    return text ? reinterpret_cast<const char*>(text) : "";
}

/// While it lives, it takes what both libraries would print on this thread.
class Complaints {
public:
    Complaints() {
        current = this;
        xmlSetGenericErrorFunc(nullptr, receive);
    }
    Complaints(const Complaints&) = delete;
    Complaints& operator=(const Complaints&) = delete;
    ~Complaints() {
        current = nullptr;
        xmlSetGenericErrorFunc(nullptr, nullptr);
    }

    static void receive(void* /*context*/, const char* format, ...) {
        constexpr std::size_t kept = 1000;
        std::array<char, kept> piece{};
        va_list values;
        va_start(values, format);
        std::vsnprintf(piece.data(), piece.size(), format, values);
        va_end(values);
        if (current && current->text_.size() < kept) {
            current->text_ += piece.data();
        }
    }

    /// For a document that could not be read, which libxslt would take as empty.
    static void refuse(std::string_view reason) { current->refusal_ = reason; }
    bool refused() const { return !refusal_.empty(); }

    std::string text() const {
        std::string line(refused() ? refusal_ : trimmed(text_));
        std::ranges::replace(line, '\n', ' ');
        return line;
    }

private:
    static inline thread_local Complaints* current = nullptr;
    std::string text_;
    std::string refusal_;
};

void keep_first_fault(void* context, xmlErrorPtr error) {
    auto& fault = *static_cast<std::string*>(static_cast<xmlParserCtxtPtr>(context)->_private);
    if (fault.empty() && (error->level >= XML_ERR_ERROR || error->code == XML_WAR_UNDECLARED_ENTITY)) {
        fault = fmt::format("line {}: {}", error->line, trimmed(error->message));
    }
}

void declare_internal_entity(void* context, const xmlChar* name, int type, const xmlChar* public_id,
                             const xmlChar* system_id, xmlChar* content) {
    if (!system_id && !public_id) {
        xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
        return;
    }
    auto* const parser = static_cast<xmlParserCtxtPtr>(context);
    *static_cast<std::string*>(parser->_private) =
        fmt::format("it declares the external entity {}, and those are never read", in_quotes(as_text(name)));
    xmlStopParser(parser);
}

XmlTree parse(const XmlSource& source) {
    const std::string place = source.path.empty() ? "the XML" : source.path;
    if (source.content.empty() || source.content.size() > INT_MAX) {
        throw ValueError(place + (source.content.empty() ? " is empty" : " is larger than 2 GiB"));
    }
    const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(xmlNewParserCtxt(), xmlFreeParserCtxt);
    std::string fault;
    parser->_private = &fault;
    parser->sax->serror = keep_first_fault;
    parser->sax->entityDecl = declare_internal_entity;
    parser->sax->externalSubset = nullptr;
    const XmlText address(xmlURIEscapeStr(as_xml(source.path.c_str()), as_xml("/")));
    const int options = XML_PARSE_NOENT | XML_PARSE_DTDATTR | XML_PARSE_NOCDATA | XML_PARSE_NONET |
                        XML_PARSE_BIG_LINES | (source.decoded ? XML_PARSE_IGNORE_ENC : 0);
    XmlTree tree(xmlCtxtReadMemory(parser.get(), source.content.data(), static_cast<int>(source.content.size()),
                                   source.path.empty() ? nullptr : as_text(address.get()).c_str(),
                                   source.decoded ? "UTF-8" : nullptr, options),
                 xmlFreeDoc);
    if (!tree || !fault.empty()) {
        throw ValueError(fmt::format("{}: {}", place, fault.empty() ? "it is not well-formed" : fault));
    }
    return tree;
}

/// For xsl:include, xsl:import and document().
xmlDocPtr load(const xmlChar* address, xmlDictPtr /*names*/, int /*options*/, void* /*context*/, xsltLoadType /*use*/) {
    try {
        const std::string name = as_text(address);
        const std::string path = local_path(name.find(':') < name.find('/') ? name : "file:" + name);
        return parse({read_file(path), path}).release();
    } catch (const std::exception& error) {
        Complaints::refuse(error.what());
        return nullptr;
    }
}

int forbid_writing(xsltSecurityPrefsPtr /*rules*/, xsltTransformContextPtr /*context*/, const char* /*target*/) {
    Complaints::refuse("a stylesheet may not write files");
    return 0;
}

void set_up_libraries() {
    static const bool done = [] {
        xmlInitParser();
        xsltInit();
        exsltRegisterAll();
        xsltSetGenericErrorFunc(nullptr, Complaints::receive);
        xsltSetLoaderFunc(load);
        xsltSecurityPrefs* const rules = xsltNewSecurityPrefs();
        for (const auto use : {XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY, XSLT_SECPREF_WRITE_NETWORK}) {
            xsltSetSecurityPrefs(rules, use, forbid_writing);
        }
        xsltSetDefaultSecurityPrefs(rules);
        return true;
    }();
    std::ignore = done;
}

/// libxslt would run a later version's stylesheet by the rules of 1.0, and give another result without a word.
void require_first_version(xmlNodePtr root) {
    const std::string version = as_text(XmlText(xmlGetProp(root, as_xml("version"))).get());
    if (root->ns && xmlStrEqual(root->ns->href, XSLT_NAMESPACE) != 0 && !version.empty() && !version.starts_with('1')) {
        throw Error(fmt::format("the stylesheet is XSLT {}, and Lather runs XSLT 1.0 with EXSLT; if it needs nothing "
                                "newer, give it version=\"1.0\"",
                                version));
    }
}

void overrule_output(xmlNodePtr root, const std::vector<XsltSetting>& settings) {
    static const std::vector<std::string> known = {
        "method",         "version",        "encoding", "omit-xml-declaration", "standalone",
        "doctype-public", "doctype-system", "indent",   "media-type",           "cdata-section-elements"};
    for (const auto& [name, value] : settings) {
        if (std::ranges::find(known, name) == known.end()) {
            throw Error(fmt::format("there is no output property {}{}", in_quotes(name), suggest_names(name, known)));
        }
        xmlNode* const output = xmlNewChild(root, root->ns, as_xml("output"), nullptr);
        xmlSetProp(output, as_xml(name.c_str()), as_xml(value.c_str()));
    }
}

} // namespace

struct Stylesheet::State {
    Cancellation cancellation;
    std::unique_ptr<xsltStylesheet, decltype(&xsltFreeStylesheet)> compiled{nullptr, xsltFreeStylesheet};
    std::mutex mutex;
    xsltTransformContextPtr running = nullptr;
    Cancellation closing;
    /// libxslt calls nobody back while it works, so another thread has to tell it to stop.
    std::jthread watcher{[this] {
        std::array<pollfd, 2> watched{{{cancellation.descriptor(), POLLIN, 0}, {closing.descriptor(), POLLIN, 0}}};
        while (poll(watched.data(), watched.size(), -1) < 0) {
        }
        const std::lock_guard lock(mutex);
        if (running) {
            running->state = XSLT_STATE_STOPPED;
            running->xpathCtxt->opLimit = 1;
        }
    }};

    ~State() { closing.request(); }

    void watch(xsltTransformContextPtr context) {
        const std::lock_guard lock(mutex);
        cancellation.check();
        running = context;
    }

    void stop_watching() {
        const std::lock_guard lock(mutex);
        running = nullptr;
    }
};

Stylesheet::Stylesheet(const XmlSource& source, const std::vector<XsltSetting>& output,
                       const Cancellation& cancellation)
    : state_(new State{cancellation}) {
    set_up_libraries();
    const Complaints complaints;
    XmlTree tree = parse(source);
    require_first_version(xmlDocGetRootElement(tree.get()));
    overrule_output(xmlDocGetRootElement(tree.get()), output);
    state_->compiled.reset(xsltParseStylesheetDoc(tree.get()));
    if (state_->compiled) {
        std::ignore = tree.release(); // The stylesheet owns it now.
    }
    if (!state_->compiled || state_->compiled->errors != 0) {
        throw Error("the stylesheet is faulty: " + complaints.text());
    }
    xmlCharEncodingHandler* const encoder = xmlFindCharEncodingHandler(output_encoding().c_str());
    if (!encoder) {
        throw Error(fmt::format("the output encoding {} is unknown", in_quotes(output_encoding())));
    }
    xmlCharEncCloseFunc(encoder);
}

Stylesheet::~Stylesheet() = default;

std::string Stylesheet::transform(const XmlSource& document, const std::vector<XsltSetting>& parameters) {
    const Complaints complaints;
    xsltStylesheet* const compiled = state_->compiled.get();
    const XmlTree tree = parse(document);
    const std::unique_ptr<xsltTransformContext, decltype(&xsltFreeTransformContext)> context(
        xsltNewTransformContext(compiled, tree.get()), xsltFreeTransformContext);
    for (const auto& [name, value] : parameters) {
        xsltQuoteOneUserParam(context.get(), as_xml(name.c_str()), as_xml(value.c_str()));
    }
    state_->watch(context.get());
    const XmlTree result(xsltApplyStylesheetUser(compiled, tree.get(), nullptr, nullptr, nullptr, context.get()),
                         xmlFreeDoc);
    state_->stop_watching();
    state_->cancellation.check();

    xmlChar* bytes = nullptr;
    int size = 0;
    const bool failed = !result || context->state != XSLT_STATE_OK || complaints.refused() ||
                        xsltSaveResultToString(&bytes, &size, result.get(), compiled) != 0;
    const XmlText owned(bytes);
    if (failed) {
        throw ValueError("the stylesheet failed: " + complaints.text());
    }
    return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

std::string Stylesheet::output_encoding() const {
    for (xsltStylesheetPtr each = state_->compiled.get(); each; each = xsltNextImport(each)) {
        if (each->encoding) {
            return as_text(each->encoding);
        }
    }
    return "UTF-8";
}

} // namespace lather
