#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "steps/entries/file_options.hpp"

namespace lather {
namespace {

struct WaitForFile {
    std::string name;
    int most_seconds = 0;
    int cycle_seconds = 60;
    bool succeeds_on_timeout = false;
    bool awaits_steady_size = false;
    bool adds_to_result = false;

    void describe(Spec& spec) {
        spec.location("filename", name, "The file or folder.");
        spec.integer("maximum_timeout", most_seconds, "Seconds to wait for it at most. 0 waits for ever.");
        spec.integer("check_cycle_time", cycle_seconds, "Seconds from one look to the next.");
        spec.flag("success_on_timeout", succeeds_on_timeout, "Succeeds even if it never comes.");
        spec.flag("file_size_check", awaits_steady_size, "Then waits until its size is the same at two looks.");
        spec.flag("add_filename_result", adds_to_result, "Adds it to the result.");
    }

    bool execute(EntryContext& context, Result& result) const {
        const std::string path = absolute_path(name);
        const std::int64_t cycle = cycle_seconds < 1 ? WaitForFile().cycle_seconds : cycle_seconds;
        const auto sleep = [&](std::int64_t seconds) { context.cancellation().sleep(seconds * 1000); };
        context.log().basic("Waiting for " + path);
        std::int64_t left = most_seconds > 0 ? most_seconds : INT64_MAX;
        FileStatus status = status_of(path);
        for (; !status.exists(); left -= cycle) {
            if (left <= 0) {
                context.log().basic("The time is up");
                return succeeds_on_timeout;
            }
            sleep(std::min(cycle, left));
            status = status_of(path);
        }
        for (std::int64_t size = -1; awaits_steady_size && status.size != size; status = status_of(path)) {
            size = status.size;
            sleep(cycle);
        }
        if (!status.exists()) {
            throw Error(path + " came and went again");
        }
        if (adds_to_result && status.is_file()) {
            result.files.add(result_file(context, path));
        }
        return true;
    }
};

} // namespace

EntryType wait_for_file_entry() {
    return entry_type<WaitForFile>({
        .id = "WAIT_FOR_FILE",
        .title = "Wait for file",
        .summary = "Waits until a file exists.",
        .notes = "The time-out does not bound the wait for a steady size.",
    });
}

} // namespace lather
