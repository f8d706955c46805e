#pragma once

#include <string>

namespace lather::wsdl {

struct LoadedDocument {
    std::string location; ///< where it was found, after any redirects
    std::string bytes;
    std::string charset; ///< empty if only the document itself can tell
};

/// Where a WSDL and its imports come from. This library itself reads no file and opens no connection.
class Loader {
public:
    virtual ~Loader() = default;

    /// The location that `reference` means in the document at `base`. Throws Error if it must not be read from there.
    virtual std::string resolve(const std::string& base, const std::string& reference) = 0;
    virtual LoadedDocument load(const std::string& location) = 0;
};

} // namespace lather::wsdl
