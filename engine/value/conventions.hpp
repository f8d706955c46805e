#pragma once

#include "engine/value/zone.hpp"

#include <string>

namespace lather {

class Variables;

/// The settings of a run that bear on every value.
struct Conventions {
    Zone zone;
    std::string locale = "en_US";
    bool empty_is_null = true;    ///< off with KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL
    bool lenient_numbers = false; ///< KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION
    /// The masks of fields that have none, from KETTLE_DEFAULT_..._FORMAT. Empty for Kettle's own.
    std::string integer_mask;
    std::string number_mask;
    std::string big_number_mask;
    std::string date_mask;
    std::string timestamp_mask;

    /// The local zone, and what Kettle's variables say.
    static Conventions from(const Variables& variables);
};

} // namespace lather
