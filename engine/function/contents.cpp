#include "engine/function/contents.hpp"

#include "engine/base/text.hpp"
#include "engine/io/charset.hpp"
#include "engine/value/strings.hpp"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <unicode/ucsdet.h>

namespace lather {
namespace {

/// Keeps the declarations, since entities must be known, but builds no tree and reports nothing.
xmlSAXHandler checking_handler() {
    xmlInitParser();
    xmlSAXHandler handler{};
    xmlSAXVersion(&handler, 2);
    handler.startElementNs = [](void*, const xmlChar*, const xmlChar*, const xmlChar*, int, const xmlChar**, int, int,
                                const xmlChar**) {};
    handler.endElementNs = nullptr;
    handler.characters = nullptr;
    handler.ignorableWhitespace = nullptr;
    handler.cdataBlock = nullptr;
    handler.comment = nullptr;
    handler.processingInstruction = nullptr;
    handler.reference = nullptr;
    handler.externalSubset = nullptr;
    handler.serror = [](void*, xmlErrorPtr) {};
    return handler;
}

void free_parser(xmlParserCtxt* parser) {
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
}

} // namespace

Value checksum_of(const Pieces& pieces, Checksum::Kind kind) {
    Checksum checksum(kind);
    for (std::string_view piece = pieces(); !piece.empty(); piece = pieces()) {
        checksum.add(piece);
    }
    return Checksum::is_number(kind) ? Value(checksum.finish_number()) : Value(to_hex(checksum.finish_digest()));
}

std::string all_of(const Pieces& pieces) {
    std::string bytes;
    for (std::string_view piece = pieces(); !piece.empty(); piece = pieces()) {
        bytes += piece;
    }
    return bytes;
}

bool is_well_formed_xml(const Pieces& pieces) {
    static xmlSAXHandler handler = checking_handler();
    const std::unique_ptr<xmlParserCtxt, decltype(&free_parser)> parser(
        xmlCreatePushParserCtxt(&handler, nullptr, nullptr, 0, nullptr), &free_parser);
    xmlCtxtUseOptions(parser.get(), XML_PARSE_NONET);
    for (bool ended = false; !ended && parser->wellFormed != 0;) {
        const std::string_view piece = pieces();
        ended = piece.empty();
        xmlParseChunk(parser.get(), piece.data(), static_cast<int>(piece.size()), ended ? 1 : 0);
    }
    return parser->wellFormed != 0 && parser->disableSAX == 0;
}

std::string guess_encoding(const Pieces& pieces) {
    std::string_view head = pieces();
    if (const auto marked = Charset::take_mark(head)) {
        return marked->name();
    }
    if (is_ascii(head)) {
        return "US-ASCII";
    }
    // The piece may end within a character.
    for (std::size_t cut = 0; cut < 4 && !is_ascii(head); ++cut, head.remove_suffix(1)) {
        if (is_valid_utf8(head)) {
            return "UTF-8";
        }
    }
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), head.data(), static_cast<std::int32_t>(head.size()), &status);
    const UCharsetMatch* const match = ucsdet_detect(detector.getAlias(), &status);
    return match ? ucsdet_getName(match, &status) : "ISO-8859-1";
}

} // namespace lather
