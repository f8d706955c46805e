#include "gateway/service/spooled_query.hpp"

#include "gateway/cells/cells.hpp"

namespace lather::gateway {
namespace {

constexpr std::size_t page_bytes = 4 << 20;
constexpr std::string_view file_name = "the server's temporary file for the result";

} // namespace

SpooledQuery::SpooledQuery(QueryPlan plan, ConnectionPool& pool, std::size_t page_rows, DiskShare disk)
    : plan_(std::move(plan)), page_rows_(page_rows), disk_(std::move(disk)) {
    thread_ = std::thread([this, &pool] {
        std::exception_ptr failure;
        try {
            const auto database = pool.lease(stop_);
            spool(*plan_.run(*database));
        } catch (const Refusal&) {
            failure = std::current_exception();
        } catch (const Error& error) {
            failure = std::make_exception_ptr(Refusal(Refusal::Reason::Database, error.what()));
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        if (failure) {
            failure_ = failure;
            file_.reset();
            disk_.release();
        }
        ended_ = true;
        changed_.notify_all();
    });
}

SpooledQuery::~SpooledQuery() {
    stop_.request();
    thread_.join();
}

void SpooledQuery::spool(Cursor& cursor) {
    std::vector<SqlType> types;
    types.reserve(plan_.columns.size());
    for (const ResultColumn& each : plan_.columns) {
        types.push_back(each.column.type);
    }
    const Zone utc;
    std::string xml;
    std::size_t rows = 0;
    // Batches grow until they just fit the processor's cache, so that huge rows are read a few at a time.
    constexpr std::size_t batch_bytes = 128 << 10;
    std::size_t batch_rows = 8;
    for (;;) {
        const bool full = rows == page_rows_ || xml.size() >= page_bytes;
        const std::optional<Batch> batch = cursor.next(std::min(batch_rows, full ? page_rows_ : page_rows_ - rows));
        // A full page waits for the next row, so that the last page is known to be the last.
        if (full || !batch) {
            add_page(xml, static_cast<std::int64_t>(std::exchange(rows, 0)), !batch);
        }
        if (!batch) {
            return;
        }
        stop_.check();
        const std::size_t before = xml.size();
        append_rows(xml, *batch, types, utc);
        rows += batch->rows();
        batch_rows = std::min(4 * batch_rows, 1 + batch_bytes * batch->rows() / (xml.size() - before));
    }
}

void SpooledQuery::add_page(std::string& xml, std::int64_t rows, bool last) {
    const std::size_t size = xml.size();
    if (last && pages_.empty()) {
        only_page_.swap(xml);
    } else {
        disk_.grow(size);
        within(file_name, [&] {
            if (!file_) {
                const std::scoped_lock lock(mutex_);
                file_ = std::make_shared<const Descriptor>(Descriptor::temporary());
            }
            file_->write_all(xml);
        });
    }
    xml.clear();
    const std::scoped_lock lock(mutex_);
    pages_.push_back({next_.first_row, next_.offset, size});
    next_ = {next_.first_row + rows, next_.offset + size};
    last_page_ = last;
    // After the last page, callers wake when the connection is back in its pool.
    if (!last) {
        changed_.notify_all();
    }
}

SpooledQuery::Page SpooledQuery::page(std::size_t index, const std::function<bool()>& gone) {
    std::unique_lock lock(mutex_);
    const auto ready = [&] { return ended_ || index + (last_page_ ? 1 : 0) < pages_.size(); };
    while (!changed_.wait_for(lock, std::chrono::milliseconds(100), ready)) {
        if (gone()) {
            throw Cancelled();
        }
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    const Extent extent = index < pages_.size() ? pages_[index] : next_;
    Page page{extent.first_row};
    if (ended_) {
        page.totals = {static_cast<std::int64_t>(pages_.size()), next_.first_row};
    }
    const auto file = file_;
    lock.unlock();
    if (file) {
        page.rows.resize(extent.size);
        within(file_name, [&] { file->read_at(extent.offset, page.rows); });
    } else if (index == 0) {
        page.rows = only_page_;
    }
    return page;
}

} // namespace lather::gateway
