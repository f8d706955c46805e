#include "engine/value/order.hpp"

#include "engine/base/error.hpp"
#include "engine/base/words.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/ucol.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

/// UTF-8 has the order of UTF-16 once the lead bytes of U+E000 to U+FFFF move behind those of longer characters.
/// This weighs each byte of a word so. No weight is 0, which ends a key.
template <class Word> constexpr Word weights_of(Word bytes) {
    constexpr Word ones = std::numeric_limits<Word>::max() / 0xFF;
    const Word differences = (bytes & ones * 0xFE) ^ ones * 0xEE;
    const Word moved = ~(((differences & ones * 0x7F) + ones * 0x7F) | differences) >> 7 & ones;
    return bytes + ones + moved * 7;
}

/// For ASCII only.
template <class Word> constexpr Word lowered(Word bytes) {
    constexpr Word ones = std::numeric_limits<Word>::max() / 0xFF;
    const Word capitals = (bytes + ones * (0x80 - 'A')) & ~(bytes + ones * (0x7F - 'Z')) & ones * 0x80;
    return bytes | capitals >> 2;
}

/// Writes `change(word)` for each of the widest words that the text has room for. It may lie at `to`.
template <class Word = std::uint64_t> void transform_words(std::string_view text, char* to, auto change) {
    if (text.size() >= sizeof(Word)) {
        const std::size_t last = text.size() - sizeof(Word);
        const Word last_word = change(load_unaligned<Word>(&text[last]));
        for (std::size_t place = 0; place < last; place += sizeof(Word)) {
            store_unaligned<Word>(to + place, change(load_unaligned<Word>(&text[place])));
        }
        store_unaligned(to + last, last_word);
    } else if constexpr (sizeof(Word) > 1) {
        transform_words<std::conditional_t<sizeof(Word) == 8, std::uint32_t, std::uint8_t>>(text, to, change);
    }
}

/// Takes the next character off `text`, folded as Java does: one UTF-16 unit at a time, to upper and then lower case.
UChar32 take_folded(std::string_view& text) {
    UChar32 character = static_cast<std::uint8_t>(text.front());
    if (character < 0x80) {
        text.remove_prefix(1);
        return lowered<std::uint8_t>(character);
    }
    std::size_t size = 0;
    U8_NEXT_OR_FFFD(text.data(), size, text.size(), character);
    text.remove_prefix(size);
    return U_IS_BMP(character) ? u_tolower(u_toupper(character)) : character;
}

char* write_exact_key(char* key, std::string_view text) {
    transform_words(text, key, [](auto word) { return weights_of(word); });
    return store_unaligned(key + text.size(), '\0');
}

char* write_folded_key(char* key, std::string_view text) {
    std::uint64_t bits = 0;
    transform_words(text, key, [&](auto word) {
        bits |= word;
        return weights_of(lowered(word));
    });
    if ((bits & 0x8080'8080'8080'8080) == 0) {
        return store_unaligned(key + text.size(), '\0');
    }
    std::size_t size = 0;
    while (!text.empty()) {
        const UChar32 character = take_folded(text);
        U8_APPEND_UNSAFE(key, size, character);
    }
    return write_exact_key(key, {key, size});
}

void append_written_key(std::string& key, std::string_view text, char* (*write)(char*, std::string_view)) {
    const std::size_t begin = key.size();
    key.resize(begin + text.size() * ValueOrder::most_growth + 1);
    key.resize(write(&key[begin], text) - key.data());
}

void append_big_endian(std::string& key, std::uint32_t number) {
    number = htonl(number);
    key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Kettle orders Binary values by length, and then by signed bytes.
void append_binary_key(std::string& key, std::string_view bytes) {
    append_big_endian(key, bytes.size());
    for (const char byte : bytes) {
        key += static_cast<char>(byte ^ 0x80);
    }
}

/// Addresses are in the order of their numbers. A host name comes after them all.
void append_address_key(std::string& key, std::string_view text) {
    const std::string address(text);
    std::array<char, 16> number{};
    if (inet_pton(AF_INET, address.c_str(), &number[12]) == 1 ||
        inet_pton(AF_INET6, address.c_str(), number.data()) == 1) {
        key.append(1, '\0').append(number.data(), number.size());
    } else {
        append_written_key(key.append(1, '\1'), text, write_folded_key);
    }
}

} // namespace

/// ICU's order for a locale, with Java's rules for what is not a letter.
class ValueOrder::Collator {
public:
    Collator(const std::string& locale, int strength) {
        constexpr std::array strengths{UCOL_PRIMARY, UCOL_SECONDARY, UCOL_TERTIARY, UCOL_IDENTICAL};
        if (strength >= std::ssize(strengths)) {
            throw Error(fmt::format("the collator strength is {}, but must be from 0 to 3", strength));
        }
        UErrorCode status = U_ZERO_ERROR;
        const icu::LocalUCollatorPointer plain(ucol_open(locale.c_str(), &status));
        std::int32_t size = 0;
        std::u16string rules = plain.isValid() ? ucol_getRules(plain.getAlias(), &size) : u"";
        rules += java_rules;
        collator_.adoptInstead(
            ucol_openRules(rules.data(), rules.size(), UCOL_DEFAULT, strengths.at(strength), nullptr, &status));
        if (U_FAILURE(status)) {
            throw Error(fmt::format("there is no collator for the locale {}: {}", locale, u_errorName(status)));
        }
    }

    void append_key(std::string& key, std::string_view text) const {
        thread_local std::u16string wide;
        wide.resize(text.size());
        UErrorCode status = U_ZERO_ERROR;
        std::int32_t length = 0;
        u_strFromUTF8WithSub(wide.data(), wide.size(), &length, text.data(), text.size(), 0xFFFD, nullptr, &status);
        const std::size_t begin = key.size();
        std::size_t size = text.size() * 4 + 8;
        for (std::size_t room = 0; room < size;) {
            room = size;
            key.resize(begin + room);
            size = ucol_getSortKey(collator_.getAlias(), wide.data(), length,
                                   reinterpret_cast<std::uint8_t*>(&key[begin]), room);
        }
        key.resize(begin + size);
    }

private:
    /// In Java, blanks and hyphens weigh only as much as accents, and punctuation has an order of its own.
    static constexpr std::u16string_view java_rules =
        u"&[before 2]\u0301<<' '<<'\u00A0'<<'\r'<<'\t'<<'\n'&[last primary ignorable]<<'-'"
        u"&'_'<','<';'<':'<'!'<'?'<'/'<'.'<'`'<'^'<'~'<''<'\"'<'('<')'<'['<']'<'{'<'}'<'@'<'$'<'*'<'\\'<'&'<'#'<'%'"
        u"<'+'<'<'<'='<'>'<'|'";

    icu::LocalUCollatorPointer collator_;
};

int compare_text(std::string_view left, std::string_view right) {
    const auto [from_left, from_right] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
    return (from_left == left.end() ? 0 : weights_of<std::uint8_t>(*from_left)) -
           (from_right == right.end() ? 0 : weights_of<std::uint8_t>(*from_right));
}

int compare_text_ignoring_case(std::string_view left, std::string_view right) {
    const auto utf16_rank = [](UChar32 character) {
        return character >= 0xE000 && U_IS_BMP(character) ? character + 0x110000 : character;
    };
    while (!left.empty() && !right.empty()) {
        if (const int order = utf16_rank(take_folded(left)) - utf16_rank(take_folded(right))) {
            return order;
        }
    }
    return int(!left.empty()) - int(!right.empty());
}

ValueOrder::ValueOrder(const Field& field, const Conventions& conventions)
    : empty_is_null_(field.type == Type::String && conventions.empty_is_null) {
    if (field.type == Type::Binary) {
        rule_ = Rule::Binary;
    } else if (field.type == Type::InternetAddress) {
        rule_ = Rule::Address;
    } else if (field.type == Type::String && field.ordering.collator_strength >= 0) {
        rule_ = Rule::Collated;
        collator_ = std::make_shared<Collator>(conventions.locale, field.ordering.collator_strength);
    } else if (field.type == Type::String && field.ordering.ignore_case) {
        rule_ = Rule::IgnoreCase;
    }
}

int ValueOrder::operator()(std::string_view left, std::string_view right) const {
    if (rule_ == Rule::Exact) {
        return compare_text(left, right);
    }
    if (rule_ == Rule::IgnoreCase) {
        return compare_text_ignoring_case(left, right);
    }
    thread_local std::string left_key;
    thread_local std::string right_key;
    left_key.clear();
    right_key.clear();
    append_key(left_key, left);
    append_key(right_key, right);
    return left_key.compare(right_key);
}

void ValueOrder::append_key(std::string& key, std::string_view text) const {
    switch (rule_) {
    case Rule::Exact:
    case Rule::IgnoreCase:
        return append_written_key(key, text, key_writer());
    case Rule::Collated:
        // A collator may find a blank equal to the empty text, but not when that stands for null.
        return text.empty() && empty_is_null_ ? key.push_back('\0') : collator_->append_key(key += '\1', text);
    case Rule::Binary:
        return append_binary_key(key, text);
    case Rule::Address:
        return append_address_key(key, text);
    }
}

void ValueOrder::append_key(std::string& key, const Decimal& number) {
    const int sign = number.sign();
    key += static_cast<char>(sign + 1);
    if (sign == 0) {
        return;
    }
    // The size comes first, as the place of the first digit; then the digits, with no zeros at their end.
    const std::size_t begin = key.size();
    append_big_endian(key, static_cast<std::uint32_t>(number.precision() - number.scale()) ^ 0x8000'0000U);
    const std::size_t digits = key.size();
    (number.wide() ? number * Decimal(1, -number.scale()) : Decimal(number.unscaled())).append_to(key);
    key.erase(digits, sign < 0 ? 1 : 0);
    key.resize(key.find_last_not_of('0') + 1);
    key += '\0';
    if (sign < 0) {
        std::for_each(key.begin() + begin, key.end(), [](char& byte) { byte = static_cast<char>(~byte); });
    }
}

ValueOrder::KeyWriter ValueOrder::key_writer() const {
    return rule_ == Rule::Exact ? write_exact_key : rule_ == Rule::IgnoreCase ? write_folded_key : nullptr;
}

} // namespace lather
