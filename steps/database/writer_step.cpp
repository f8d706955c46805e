#include "steps/database/writer_step.hpp"

#include "engine/base/log.hpp"
#include "engine/database/sift.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace lather {

/// What became of one batch.
struct WriterStep::Outcome {
    std::vector<Batch> added;
    RowList places; ///< for each row, where in `added` its values are, or no_row
    RowIndex added_rows = 0;
    Faults faults;
    std::size_t committed_until = 0;
};

WriterStep::WriterStep(std::string_view connection, std::int64_t commit_size, Binding& binding, Schema added)
    : Linked(connection, binding), input_(binding.input()), added_(std::move(added)), commit_size_(commit_size),
      has_error_hop_(binding.has_error_hop()) {
    binding.declare_writes();
    Schema output = input_;
    output.add(added_);
    binding.set_output(std::move(output));
}

void WriterStep::hold_until_commit(MemoryBudget& memory) {
    if (!link().is_transactional()) {
        held_.emplace(memory);
    }
}

Batch WriterStep::output_of(Batch rows, const Batch& added) const {
    rows.add(added);
    return rows;
}

WriterStep::Pace WriterStep::pace_for(Database& database, const std::string& table) const {
    if (database.traits_of(table).undoable) {
        return Pace::Bulk;
    }
    if (link().is_transactional()) {
        throw Error(fmt::format("the run is transactional, but the engine of table {} has no transactions", table));
    }
    return has_error_hop_ || ignores_faults_ ? Pace::RowByRow : Pace::Bulk;
}

std::string WriterStep::table_statements(const Context& context) {
    std::optional<TableDesign> table = design();
    if (!table) {
        return {};
    }
    link().open(context);
    return statements_for(*link().turn(), *table);
}

void WriterStep::run(Context& context) {
    try {
        write_all(context);
    } catch (const Error& error) {
        throw Error(fmt::format("{} ({})", error.what(), committed_rows()));
    } catch (const Cancelled&) {
        context.log().write(LogLevel::Minimal, "Stopped: " + committed_rows());
        throw;
    }
    if (ignored_ > 0) {
        context.log().warning(fmt::format("{} rows were refused by the database, and ignored", ignored_));
    }
}

std::string WriterStep::committed_rows() {
    if (link().is_transactional()) {
        return "the run is transactional, so no row is committed";
    }
    const Link::Turn turn = link().turn();
    note_commits();
    return committed_ == 1 ? "1 row was committed" : fmt::format("{} rows were committed", committed_);
}

void WriterStep::note_commits() {
    if (std::exchange(commits_seen_, link().commits()) != link().commits()) {
        committed_ += std::exchange(uncommitted_, 0);
    }
}

void WriterStep::write_all(Context& context) {
    std::optional<Batch> batch = context.read();
    prepare(*link().turn(), context, batch.has_value());
    // Each statement has a cost of its own, so the batches that are waiting are written together.
    constexpr std::size_t most_rows = 32'768;
    constexpr std::size_t most_bytes = std::size_t{16} << 20;
    const std::size_t wanted = commit_size_ > 0 ? std::min<std::size_t>(commit_size_, most_rows) : 0;
    while (batch) {
        std::vector<Batch> parts{*batch};
        std::size_t rows = batch->rows();
        for (std::size_t bytes = 0; batch && rows < wanted && bytes < most_bytes && context.input_ready();) {
            if ((batch = context.read())) {
                rows += batch->rows();
                bytes += batch->bytes();
                parts.push_back(*batch);
            }
        }
        const std::size_t now = rows_to_write(rows, batch && context.input_ready());
        const std::size_t left = rows - now;
        const Batch all = Batch::concatenated(parts);
        write_batch(all.slice(0, now), context);
        if (batch) {
            batch = left > 0 ? all.slice(now, left).compacted() : context.read();
        }
    }
    {
        const Link::Turn turn = link().turn();
        link().commit_now();
    }
    release_held(context);
}

/// Rows past the last commit among them wait for more, if there are any.
std::size_t WriterStep::rows_to_write(std::size_t gathered, bool more_is_ready) const {
    const auto rows = static_cast<std::int64_t>(gathered);
    const bool reaches_commit = commit_size_ > 0 && since_commit_ + rows >= commit_size_;
    return more_is_ready && reaches_commit ? gathered - (since_commit_ + rows) % commit_size_ : gathered;
}

void WriterStep::write_batch(const Batch& batch, Context& context) {
    Outcome outcome{.places = RowList(batch.rows(), no_row)};
    const bool tolerant = has_error_hop_ || ignores_faults_;
    for (std::size_t first = 0; first < batch.rows() && (tolerant || outcome.faults.empty());) {
        const std::int64_t room = commit_size_ > 0 ? commit_size_ - since_commit_ : at_the_end;
        const std::size_t size = std::min<std::size_t>(room, batch.rows() - first);
        const Link::Turn turn = link().turn();
        note_commits();
        write_span(*turn, batch.slice(first, size), first, outcome, context);
        first += size;
        since_commit_ += static_cast<std::int64_t>(size);
        if (commit_size_ <= 0 || (since_commit_ == commit_size_ && (tolerant || outcome.faults.empty()))) {
            link().commit_now();
            since_commit_ = 0;
            outcome.committed_until = first;
        }
    }
    pass_on(batch, std::move(outcome), context);
}

void WriterStep::write_span(Database& database, const Batch& rows, std::size_t offset, Outcome& outcome,
                            Context& context) {
    const bool tolerant = has_error_hop_ || ignores_faults_;
    const auto write_part = [&](const Batch& part, std::size_t first) {
        context.cancellation().check();
        Written written = write(database, part);
        if (!tolerant && !written.faults.empty()) {
            throw ValueError(written.faults.front().message);
        }
        for (std::size_t row = 0; row < part.rows(); ++row) {
            outcome.places[offset + first + row] = outcome.added_rows++;
        }
        outcome.added.push_back(std::move(written.added));
        for (Fault& fault : written.faults) {
            fault.row += offset + first;
            outcome.faults.push_back(std::move(fault));
        }
        uncommitted_ += static_cast<std::int64_t>(part.rows() - written.faults.size());
        context.count_input(written.counts.input);
        context.count_output(written.counts.output);
        context.count_updated(written.counts.updated);
    };
    const Pace chosen = pace(database, rows);
    if (chosen != Pace::Alone || link().is_transactional()) {
        link().begin();
    }
    if (chosen == Pace::Bulk) {
        for (Fault& fault : write_sifting(database, rows, tolerant, write_part)) {
            fault.row += offset;
            outcome.faults.push_back(std::move(fault));
        }
        return;
    }
    // Only PostgreSQL gives up a whole transaction for one failed statement, and elsewhere DDL ends savepoints.
    const bool undo = database.dialect().kind() == DatabaseKind::PostgreSQL;
    for (std::size_t row = 0; row < rows.rows() && (tolerant || outcome.faults.empty()); ++row) {
        if (auto rejection = database.attempt([&] { write_part(rows.slice(row, 1), row); }, undo)) {
            outcome.faults.push_back({offset + row, {}, std::move(rejection->reason)});
        }
    }
}

void WriterStep::pass_on(const Batch& batch, Outcome outcome, Context& context) {
    if (ignores_faults_ && !has_error_hop_) {
        constexpr std::int64_t most_logged = 20;
        for (const Fault& fault : std::exchange(outcome.faults, {})) {
            if (++ignored_ <= most_logged) {
                context.log().warning("A row is ignored: " + fault.message);
            }
        }
    }
    if (!has_error_hop_ && !outcome.faults.empty()) {
        const Fault& fault = outcome.faults.front();
        throw Error(fmt::format("row {}: {}", rows_done_ + fault.row + 1, fault.message));
    }
    rows_done_ += batch.rows();
    outcome.added.push_back(BatchBuilder(added_).finish());
    const Batch output = output_of(batch, added_.empty() ? Batch(batch.rows())
                                                         : Batch::concatenated(outcome.added).take(outcome.places));
    if (!held_) {
        context.emit(output, batch, std::move(outcome.faults));
        return;
    }
    std::vector<Flag> sound(batch.rows(), 1);
    for (const Fault& fault : outcome.faults) {
        sound[fault.row] = 0;
    }
    const auto hold = [&](std::size_t first, std::size_t end) {
        const Batch part = output.slice(first, end - first);
        held_->push(outcome.faults.empty() ? part : part.filter(std::span(sound).subspan(first, end - first)));
    };
    if (outcome.committed_until > 0) {
        hold(0, outcome.committed_until);
        release_held(context);
    }
    hold(outcome.committed_until, batch.rows());
    context.reject(batch, std::move(outcome.faults));
}

void WriterStep::release_held(Context& context) {
    while (held_ && !held_->empty()) {
        context.emit(held_->pop());
    }
}

std::vector<std::pair<std::string, RowList>> group_by_text(const Column& texts) {
    std::vector<std::pair<std::string, RowList>> groups;
    std::unordered_map<std::string_view, std::size_t> numbers;
    for (RowIndex row = 0; row < texts.size(); ++row) {
        const auto [entry, is_new] = numbers.try_emplace(texts.texts()[row], groups.size());
        if (is_new) {
            groups.emplace_back(entry->first, RowList());
        }
        groups[entry->second].second.push_back(row);
    }
    return groups;
}

} // namespace lather
