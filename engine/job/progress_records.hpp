// A job's progress as a list of records, to which each change appends. A record is its length in 4 bytes and then
// CBOR, so a record that a killed process left half written is known by being short. The first one is a heading with
// the format's version. Rows, files and due entries are written once and then referred to by number.
#pragma once

#include "engine/base/descriptor.hpp"
#include "engine/flow/run_options.hpp"
#include "engine/job/progress.hpp"

namespace lather {

class ProgressWriter {
public:
    /// `numbered` is where an earlier writer of the same progress left off.
    ProgressWriter(Descriptor file, const std::string& job, const RunOptions& options, std::uint64_t numbered);
    ~ProgressWriter();

    /// Throws Error.
    void write(const JobProgress& progress);
    std::uint64_t bytes() const;
    std::uint64_t numbered() const;

private:
    class Encoder;
    std::unique_ptr<Encoder> encoder_;
};

/// The last whole progress in the file. It also sets the options' parameters and arguments. Throws Error.
JobProgress read_progress(const std::string& path, RunOptions& options);

} // namespace lather
