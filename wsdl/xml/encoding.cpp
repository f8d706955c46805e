#include "wsdl/xml/encoding.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace lather::xml {

std::string to_utf8(std::string bytes, const std::string& charset) {
    if (same_name(charset, "UTF-8") && simdjson::validate_utf8(bytes.data(), bytes.size())) {
        return bytes;
    }
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &status));
    if (U_FAILURE(status)) {
        throw Error("the charset " + in_quotes(charset) + " is unknown");
    }
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status);
    if (U_FAILURE(status)) {
        throw Error("the text has bytes that are not valid " + charset);
    }
    bytes.clear();
    text.toUTF8String(bytes);
    return bytes;
}

} // namespace lather::xml
