#pragma once

#include <bit>

namespace lather::xml {

/// Whether a pugixml node or attribute is not null. Each is one pointer, but pugixml's own test is a call into the
/// shared library, which loops over millions of nodes feel.
template <class Handle> bool exists(Handle handle) {
    return std::bit_cast<const void*>(handle) != nullptr;
}

} // namespace lather::xml
