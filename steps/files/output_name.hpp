// How output steps build a file's name from a stem, the time, and the numbers of the copy, partition and part.
#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// The options under a step's <file> element.
struct OutputNameOptions {
    std::string stem;
    std::string extension;
    bool adds_copy = false;
    bool adds_partition = false;
    bool adds_date = false;
    bool adds_time = false;
    bool adds_own_time = false;
    std::string time_mask;

    void describe(Spec& spec);
};

/// What follows the stem, up to the number of a part: "_20240131_0". The time is that of the run's start.
std::string name_suffix(const OutputNameOptions& options, const Environment& environment);

} // namespace lather
