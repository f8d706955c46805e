#pragma once

#include "engine/base/descriptor.hpp"
#include "gateway/semantic/connection_pool.hpp"
#include "gateway/semantic/query_plan.hpp"
#include "gateway/service/sessions.hpp"

#include <thread>

namespace lather::gateway {

/// Runs a query once, on a thread of its own, into a private file of pages that are ready to send.
/// The database is free again as soon as it has given the last row, however slowly the pages are fetched.
class SpooledQuery final : public Session {
public:
    struct Totals {
        std::int64_t pages = 0;
        std::int64_t rows = 0;
    };

    struct Page {
        std::int64_t first_row = 0;
        std::optional<Totals> totals; ///< once the query has ended
        std::string rows;             ///< as XML
    };

    SpooledQuery(QueryPlan plan, ConnectionPool& pool, std::size_t page_rows, DiskShare disk);
    ~SpooledQuery() override;

    const QueryPlan& plan() const { return plan_; }
    /// Waits until the page is ready. Throws the query's failure, or Cancelled once `gone` is true. Safe on any thread.
    Page page(std::size_t index, const std::function<bool()>& gone);
    void cancel() const override { stop_.request(); }

private:
    struct Extent {
        std::int64_t first_row = 0;
        std::uint64_t offset = 0;
        std::size_t size = 0;
    };

    void spool(Cursor& cursor);
    void add_page(std::string& xml, std::int64_t rows, bool last);

    const QueryPlan plan_;
    const std::size_t page_rows_;
    Cancellation stop_;
    DiskShare disk_;
    std::string only_page_; ///< a result of one page needs no file

    std::mutex mutex_;
    std::condition_variable changed_;
    std::shared_ptr<const Descriptor> file_; ///< shared with readers, since a failure drops it
    std::vector<Extent> pages_;
    Extent next_;
    bool last_page_ = false; ///< is among pages_
    bool ended_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
};

} // namespace lather::gateway
