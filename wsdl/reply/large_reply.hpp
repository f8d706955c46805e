#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/base/descriptor.hpp"
#include "wsdl/xml/document.hpp"

#include <vector>

namespace lather::wsdl {

class RowLayout;

/// A reply too large for one DOM. It waits in a temporary file, and is read as a series of small replies, each with
/// the whole envelope around some of the rows. So one piece of code maps replies of every size.
class LargeReply {
public:
    LargeReply(Descriptor file, std::size_t size, std::string_view charset, Cancellation cancellation);
    LargeReply(const LargeReply&) = delete;
    LargeReply& operator=(const LargeReply&) = delete;
    ~LargeReply();

    /// Its beginning, with the open elements closed. Nothing if that holds references, which need whole().
    std::optional<xml::Document> sample() const;
    xml::Document whole() const;
    /// Finds the rows, and gives the number of slices: at least one. Throws Error if the reply is cut short.
    std::size_t cut(const RowLayout& layout);
    /// Safe on several threads at once.
    xml::Document slice(std::size_t index) const;

private:
    /// Neighbouring rows in the file, and where in the frame they belong.
    struct Run {
        std::size_t place = 0;
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    class Cutter;

    /// Puts a UTF-8 copy in the file's place, and gives its size.
    std::size_t transcode(std::size_t size, std::string_view charset);

    Cancellation cancellation_;
    Descriptor file_;
    std::string_view text_; ///< the file, mapped, as UTF-8
    std::string frame_;     ///< the reply without its rows
    std::vector<Run> runs_;
};

} // namespace lather::wsdl
