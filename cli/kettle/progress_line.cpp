#include "cli/kettle/progress_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>

namespace lather {
namespace {

std::string with_commas(std::int64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

std::string clock_text(double seconds) {
    const std::int64_t whole = std::llround(seconds);
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string describe(const Progress& progress, double seconds) {
    const double rate = static_cast<double>(progress.rows) / seconds;
    std::string line = fmt::format("{}  {} rows  {} rows/s", clock_text(seconds), with_commas(progress.rows),
                                   with_commas(std::llround(rate)));
    if (progress.total == progress.rows && progress.rows > 0) {
        line += "  all read";
    } else if (progress.total && progress.rows > 0) {
        line += fmt::format(
            "  {}%  {} left",
            static_cast<int>(100.0 * static_cast<double>(progress.rows) / static_cast<double>(*progress.total)),
            clock_text(static_cast<double>(*progress.total - progress.rows) / rate));
    }
    return line;
}

} // namespace

ProgressLine::ProgressLine(const Run& run) : thread_([this, &run] { redraw_until_over(run); }) {}

ProgressLine::~ProgressLine() {
    over_.request();
}

bool ProgressLine::can_show() {
    const char* const terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (!terminal || std::string_view(terminal) != "dumb");
}

void ProgressLine::redraw_until_over(const Run& run) const {
    constexpr int milliseconds_between = 200;
    const auto start = std::chrono::steady_clock::now();
    try {
        while (true) {
            over_.sleep(milliseconds_between);
            const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
            std::fprintf(stderr, "\r%s\033[K", describe(run.progress(), elapsed.count()).c_str());
        }
    } catch (const Cancelled&) {
        std::fputs("\r\033[K", stderr);
    }
}

} // namespace lather
