// What can be said of a stream of bytes, such as the file that a field names.
#pragma once

#include "engine/value/checksum.hpp"
#include "engine/value/value.hpp"

#include <functional>

namespace lather {

/// Gives the next bytes, valid until the next call, and none at the end.
using Pieces = std::function<std::string_view()>;

/// An Integer for CRC-32 and Adler-32, and lower-case hexadecimal for the others.
Value checksum_of(const Pieces& pieces, Checksum::Kind kind);
std::string all_of(const Pieces& pieces);
/// Nothing that the document refers to is fetched.
bool is_well_formed_xml(const Pieces& pieces);
/// From the first piece: what a byte-order mark says, else US-ASCII or UTF-8 where it is that, else ICU's guess.
std::string guess_encoding(const Pieces& pieces);

} // namespace lather
