#pragma once

#include "engine/flow/run.hpp"

#include <thread>

namespace lather {

/// For as long as it exists, keeps a run's rows, rate and time left on the last line of the terminal.
class ProgressLine {
public:
    explicit ProgressLine(const Run& run);
    ~ProgressLine();

    /// Whether standard error is a terminal that can redraw a line.
    static bool can_show();

private:
    void redraw_until_over(const Run& run) const;

    Cancellation over_;
    std::jthread thread_;
};

} // namespace lather
