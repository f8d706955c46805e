#pragma once

#include "gateway/call/overlap.hpp"
#include "gateway/call/paging.hpp"
#include "gateway/call/reply_reader.hpp"
#include "gateway/call/tally.hpp"

namespace lather {

/// What one page brought. Where the rows lie in the records that the service pages by, it counts those.
struct PageOutcome {
    std::int64_t rows = 0;
    std::int64_t fresh = 0; ///< those that repeat no earlier one
    std::string cursor;
    std::optional<bool> last; ///< if it says so itself
    bool refused = false;
};

/// Takes a call's pages in order: gives their new rows to the sink, and keeps count.
class PageIntake {
public:
    /// `continuation` is the operation for the pages after the first, or null.
    PageIntake(const SoapService& service, const PagingOptions& options, const wsdl::Operation* continuation,
               RowSink& sink);

    const ReplyReader& reader() const { return reader_; }
    const Tally& tally() const { return tally_; }
    std::int64_t pages() const { return pages_; }
    std::int64_t largest_page() const { return largest_page_; }
    /// After a failure: whether it was the sink's.
    bool in_sink() const { return in_sink_; }

    /// `size` is that of a whole page, or 0.
    PageOutcome take(Page& page, std::int64_t size);
    /// Throws Error if the rows miss a declared total.
    void finish();

private:
    std::vector<std::int64_t> pass_rows(Page& page);
    void read_end(const Page& page, PageOutcome& outcome) const;

    const Log& log_;
    const PagingOptions& options_;
    RowSink& sink_;
    ReplyReader reader_;
    Tally tally_;
    std::optional<OverlapFilter> overlap_; ///< from the first rows on
    std::optional<std::size_t> level_;     ///< which of a page's counts the service goes by
    std::int64_t pages_ = 0;
    std::int64_t largest_page_ = 0;
    std::int64_t pages_with_no_new_rows_ = 0;
    std::int64_t repeats_ = 0;
    bool in_sink_ = false;
};

} // namespace lather
