#include "gateway/service/staged_write.hpp"

#include "engine/base/text.hpp"
#include "engine/data/fault_order.hpp"
#include "engine/database/sift.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lather::gateway {
namespace {

constexpr std::size_t most_bad_rows = 100'000;
constexpr std::int64_t most_batches = 1'000'000;

} // namespace

template <class Work> void StagedWrite::decisively(Work work) {
    try {
        work();
    } catch (...) {
        failure_ = std::current_exception();
        result_ = {};
        finish();
        throw;
    }
}

void StagedWrite::finish() {
    file_ = SpillFile();
    batches_.clear();
    disk_.release();
    finished_ = true;
}

void StagedWrite::add_bad_rows(std::int64_t number, Faults faults) {
    keep_first_of_each_row(faults);
    for (Fault& fault : faults) {
        if (!skip_bad_rows_ || checked_) {
            throw Error(fmt::format("nothing was written: batch {}, row {}{}: {}", number, fault.row,
                                    fault.field.empty() ? "" : ", field " + in_quotes(fault.field), fault.message));
        }
        if (result_.bad_rows.size() == most_bad_rows) {
            throw Refusal(
                Refusal::Reason::Limit,
                fmt::format("nothing was written: more than {} rows are bad, as in: {}", most_bad_rows, fault.message));
        }
        result_.bad_rows.push_back({number, std::move(fault)});
    }
}

void StagedWrite::keep_good(std::int64_t number, const Batch& numbered, const Faults& faults) {
    batches_[number] = file_.write(numbered.filter(sound_rows(numbered.rows(), faults)));
    disk_.grow(batches_[number].size);
}

void StagedWrite::stage(std::int64_t number, const Batch& rows, Faults faults) {
    if (number < 0 || number >= most_batches) {
        throw Error(fmt::format("batches are numbered from 0 to {}", most_batches - 1));
    }
    plan_.check(rows, faults);
    std::vector<std::int64_t> row_numbers(rows.rows());
    std::iota(row_numbers.begin(), row_numbers.end(), 0);
    Batch numbered = rows;
    numbered.add(Column(Type::Integer, std::move(row_numbers)));

    const std::scoped_lock lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (finished_) {
        throw Error("the write is committed already");
    }
    if (batches_.contains(number)) {
        return;
    }
    if (checked_) {
        throw Error("the write is checked already, so it takes no more batches");
    }
    decisively([&] {
        keep_good(number, numbered, faults);
        add_bad_rows(number, std::move(faults));
    });
}

StagedWrite::Result StagedWrite::conclude(std::int64_t batches, Ending ending) {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (finished_ || (checked_ && ending == Ending::RollBack)) {
        return result_;
    }
    const std::int64_t after_last = batches_.empty() ? 0 : batches_.rbegin()->first + 1;
    if (batches != after_last || std::cmp_not_equal(batches, batches_.size())) {
        throw Error(
            fmt::format("nothing was written: the commit is for {} batches, but {} are staged, numbered below {}",
                        batches, batches_.size(), after_last));
    }
    const auto database = pool_.lease(stop_);
    decisively([&] { apply(*database, plan_.can_roll_back(*database) ? ending : Ending::Commit); });
    std::ranges::sort(result_.bad_rows, {}, [](const BadRow& bad) { return std::pair(bad.batch, bad.fault.row); });
    return result_;
}

void StagedWrite::apply(Database& database, Ending ending) {
    std::vector<std::size_t> written_columns(schema().size());
    std::iota(written_columns.begin(), written_columns.end(), 0);
    result_.written = 0;
    database.begin();
    plan_.start(database);
    for (const auto& [number, extent] : batches_) {
        stop_.check();
        const Batch numbered = file_.read(extent);
        Faults faults = write_sifting(database, numbered.select(written_columns), skip_bad_rows_ && !checked_,
                                      [&](const Batch& part, std::size_t /*first*/) { plan_.store(database, part); });
        result_.written += static_cast<std::int64_t>(numbered.rows() - faults.size());
        if (ending == Ending::RollBack && !faults.empty()) {
            keep_good(number, numbered, faults);
        }
        for (Fault& fault : faults) {
            fault.row = numbered.columns().back().values<std::int64_t>()[fault.row];
        }
        add_bad_rows(number, std::move(faults));
    }
    if (ending == Ending::Commit) {
        database.commit();
        finish();
    } else {
        database.rollback();
        checked_ = true;
    }
}

} // namespace lather::gateway
