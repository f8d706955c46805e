#include "engine/data/pages.hpp"

#include "engine/base/error.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

namespace lather {

Pages::~Pages() {
    if (data_) {
        munmap(data_, capacity_);
    }
}

void Pages::grow(std::size_t least) {
    constexpr std::size_t smallest = std::size_t{64} * 1024;
    constexpr std::size_t worth_huge_pages = std::size_t{8} * 1024 * 1024;
    // The new place is mapped first, rather than left to mremap, so that ThreadSanitizer learns of it.
    Pages larger;
    larger.capacity_ = std::bit_ceil(std::max(least, smallest));
    void* const place =
        mmap(nullptr, larger.capacity_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (place == MAP_FAILED) {
        throw system_failure("cannot get more memory");
    }
    larger.data_ = place;
    if (data_ && mremap(data_, capacity_, larger.capacity_, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED) {
        throw system_failure("cannot get more memory");
    }
    data_ = std::exchange(larger.data_, nullptr);
    capacity_ = larger.capacity_;
    if (capacity_ >= worth_huge_pages) {
        madvise(data_, capacity_, MADV_HUGEPAGE);
    }
}

} // namespace lather
