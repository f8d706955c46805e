#pragma once

#include "engine/data/spill.hpp"
#include "engine/flow/listener.hpp"

#include <map>
#include <mutex>

namespace lather {

class OutputFile;

/// Keeps the rows that every step puts out, on disk once they are many, to write them as JSON after the run.
class Capture final : public RunListener {
public:
    void layout_known(const StepIdentity& step, const Schema& output) override;
    void rows_written(const StepIdentity& step, const Schema& schema, const Batch& rows) override;
    void rows_rejected(const StepIdentity& step, const Schema& schema, const Batch& rows) override;

    void write(OutputFile& file) const;

private:
    struct Rows {
        Schema schema;
        std::map<int, BatchStore> by_copy;
    };
    struct StepRows {
        Rows written;
        Rows rejected;
    };

    void keep(Rows StepRows::*kind, const StepIdentity& step, const Schema& schema, const Batch& rows);
    static void write(OutputFile& file, std::string_view prefix, const Rows& rows);

    std::mutex mutex_;
    MemoryBudget budget_{std::size_t{8} << 20};
    std::map<std::string, StepRows> steps_;
};

} // namespace lather
