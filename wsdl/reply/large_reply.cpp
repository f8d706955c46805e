#include "wsdl/reply/large_reply.hpp"

#include "engine/base/error.hpp"
#include "engine/io/charset.hpp"
#include "wsdl/reply/layout.hpp"
#include "wsdl/xml/tags.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <sys/mman.h>

namespace lather::wsdl {
namespace {

using Tag = xml::TagScanner::Tag;

constexpr std::size_t sample_size = 2 << 20;
constexpr std::size_t slice_size = 1 << 20;
constexpr std::size_t release_size = 8 << 20;
/// Of a list beside the rows, enough items stay to show that it is one.
constexpr int items_kept = 2;

/// Drops the mapped pages from this process. The system's cache still has them.
void release(std::string_view mapped) {
    ::madvise(const_cast<char*>(mapped.data()), mapped.size(), MADV_DONTNEED);
}

/// A reference may point anywhere in the reply, so one that has any is read whole.
bool is_reference(const Tag& tag) {
    return tag.opens() && tag.closes() &&
           (tag.text.find(" href=\"#") != std::string_view::npos || tag.text.find(":ref=") != std::string_view::npos);
}

} // namespace

/// Copies the reply into the frame, but for its rows, which it notes as runs, and for the bulk of other lists.
class LargeReply::Cutter {
public:
    Cutter(LargeReply& reply, const RowLayout& layout)
        : reply_(reply), scanner_(reply.text_), path_(layout.row_path()) {
        // Rows within a string are not tags yet, so the string is what is cut out.
        const auto host = std::ranges::find_if(path_, [](const Shape* shape) { return shape->unwrapped; });
        path_ = path_.first(std::min<std::size_t>(host - path_.begin() + 1, path_.size()));
    }

    /// False if the reply cannot be read in slices.
    bool cut() {
        if (path_.size() == 1) {
            return false;
        }
        const Tag envelope = next();
        read_element(envelope, [&](const Tag& part) {
            if (xml::local_part(part.name()) != "Body") {
                keep_element(part);
            } else if (path_[0]->name.empty() || path_[0]->name == "Body") {
                read_on_path(part, 0);
            } else {
                read_element(part, [&, first = true](const Tag& child) mutable {
                    std::exchange(first, false) ? read_on_path(child, 0) : keep_element(child);
                });
            }
        });
        copy_to(at_);
        return !refers_;
    }

private:
    [[gnu::always_inline]] Tag next() {
        const std::optional<Tag> tag = scanner_.next();
        if (!tag) {
            throw Error("malformed XML: the reply ends before its elements are closed");
        }
        gap_ = std::exchange(at_, tag->end());
        refers_ = refers_ || is_reference(*tag);
        if (at_ > released_ + release_size) {
            reply_.cancellation_.check();
            release(reply_.text_);
            released_ = at_;
        }
        return *tag;
    }

    template <class ReadChild> void read_element(const Tag& start, ReadChild read_child) {
        if (++depth_ > xml::most_depth) {
            throw Error(fmt::format("XML elements nest more than {} deep", xml::most_depth));
        }
        if (!start.closes()) {
            for (Tag tag = next(); tag.opens(); tag = next()) {
                read_child(tag);
            }
        }
        --depth_;
    }

    void pass_element(const Tag& start) {
        for (int open = start.closes() ? 0 : 1; open > 0;) {
            const Tag tag = next();
            open += static_cast<int>(tag.opens()) - static_cast<int>(tag.closes());
        }
    }

    void copy_to(std::size_t end) {
        reply_.frame_.append(reply_.text_, copied_, end - copied_);
        copied_ = end;
    }

    /// Skips the element that was just passed, with the blanks and comments that began at `gap`.
    void leave_out(std::size_t gap) {
        copy_to(gap);
        copied_ = at_;
    }

    void keep_or_trim(const Tag& start, std::map<std::string_view, int>& counts) {
        if (int& count = counts[start.name()]; count < items_kept) {
            ++count;
            keep_element(start);
        } else {
            const std::size_t gap = gap_;
            pass_element(start);
            leave_out(gap);
        }
    }

    void keep_element(const Tag& start) {
        // A DataSet's schema repeats names too, and is needed whole.
        if (xml::local_part(start.name()) == "schema") {
            pass_element(start);
            return;
        }
        std::map<std::string_view, int> counts;
        read_element(start, [&](const Tag& child) { keep_or_trim(child, counts); });
    }

    void read_on_path(const Tag& start, std::size_t level) {
        std::map<std::string_view, int> counts;
        read_element(start, [&](const Tag& child) {
            if (path_[level]->find(xml::local_part(child.name()), false) == path_[level + 1]) {
                read_step(child, level + 1);
            } else {
                keep_or_trim(child, counts);
            }
        });
    }

    /// A row goes into a run, and so does a small item of a list around the rows, with all that it holds.
    void read_step(const Tag& start, std::size_t level) {
        const xml::TagScanner before = scanner_;
        const std::size_t gap = gap_;
        const bool is_row = level + 1 == path_.size();
        if (is_row || path_[level]->repeated) {
            pass_element(start);
        }
        if (!is_row && (!path_[level]->repeated || at_ - start.begin > slice_size)) {
            scanner_ = before;
            at_ = start.end();
            released_ = std::min(released_, start.begin);
            read_on_path(start, level);
            return;
        }
        leave_out(gap);
        Run* const last = reply_.runs_.empty() ? nullptr : &reply_.runs_.back();
        if (last && last->place == reply_.frame_.size() && start.begin - last->begin < slice_size) {
            last->end = at_;
        } else {
            reply_.runs_.push_back({reply_.frame_.size(), start.begin, at_});
        }
    }

    LargeReply& reply_;
    xml::TagScanner scanner_;
    std::span<Shape* const> path_;
    std::size_t at_ = 0;     ///< the end of the last tag
    std::size_t gap_ = 0;    ///< the end of the tag before it
    std::size_t copied_ = 0; ///< how far the frame has come
    std::size_t released_ = 0;
    int depth_ = 0;
    bool refers_ = false;
};

LargeReply::LargeReply(Descriptor file, std::size_t size, std::string_view charset, Cancellation cancellation)
    : cancellation_(std::move(cancellation)), file_(std::move(file)) {
    std::string head(std::min(size, slice_size), '\0');
    file_.read_at(0, head);
    if (const std::string actual = xml::charset_of(head, charset); !Charset(actual).is_utf8()) {
        size = transcode(size, actual);
    }
    const void* const mapped = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.get(), 0);
    if (mapped == MAP_FAILED) {
        throw system_failure("cannot map the temporary file of a large reply");
    }
    text_ = {static_cast<const char*>(mapped), size};
}

std::size_t LargeReply::transcode(std::size_t size, std::string_view charset) {
    const Descriptor original = std::exchange(file_, Descriptor::temporary());
    Decoder decoder{Charset(charset)};
    std::size_t written = 0;
    for (std::size_t offset = 0; offset < size; offset += slice_size) {
        cancellation_.check();
        std::string piece(std::min(size - offset, slice_size), '\0');
        original.read_at(offset, piece);
        std::string text;
        decoder.append(text, piece, offset + piece.size() == size);
        file_.write_all(text);
        written += text.size();
    }
    return written;
}

LargeReply::~LargeReply() {
    ::munmap(const_cast<char*>(text_.data()), text_.size());
}

xml::Document LargeReply::whole() const {
    std::string text(text_.size(), '\0');
    file_.read_at(0, text);
    return xml::Document(std::move(text), "UTF-8");
}

std::optional<xml::Document> LargeReply::sample() const {
    xml::TagScanner scanner(text_);
    std::vector<std::string_view> open;
    std::size_t end = text_.size();
    while (const std::optional<Tag> tag = scanner.next()) {
        if (is_reference(*tag)) {
            return std::nullopt;
        }
        if (tag->opens()) {
            open.push_back(tag->name());
        }
        if (tag->closes() && !open.empty()) {
            open.pop_back();
            if (tag->end() > sample_size) {
                end = tag->end();
                break;
            }
        }
    }
    std::string text(text_.substr(0, end));
    for (; end < text_.size() && !open.empty(); open.pop_back()) {
        text.append("</").append(open.back()).append(">");
    }
    release(text_);
    return xml::Document(std::move(text), "UTF-8");
}

std::size_t LargeReply::cut(const RowLayout& layout) {
    frame_.clear();
    runs_.clear();
    if (!Cutter(*this, layout).cut()) {
        frame_.clear();
        runs_ = {{0, 0, text_.size()}};
    } else if (runs_.empty()) {
        runs_.emplace_back();
    }
    release(text_);
    return runs_.size();
}

xml::Document LargeReply::slice(std::size_t index) const {
    const Run& run = runs_[index];
    std::string text = frame_;
    text.insert(run.place, run.end - run.begin, '\0');
    file_.read_at(run.begin, {text.data() + run.place, run.end - run.begin});
    return xml::Document(std::move(text), "UTF-8");
}

} // namespace lather::wsdl
