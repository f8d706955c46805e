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

// Huge pages would save a little on a real machine, but cost several times as much in some virtual ones.
void Pages::reserve(std::size_t bytes) {
    constexpr std::size_t smallest = std::size_t{64} * 1024;
    if (bytes <= capacity_) {
        return;
    }
    // The new place is mapped first, rather than left to mremap, so that ThreadSanitizer learns of it.
    Pages larger;
    larger.capacity_ = std::bit_ceil(std::max(bytes, smallest));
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
}

void Pages::fetch(std::size_t bytes) {
    constexpr std::size_t page = std::size_t{64} * 1024; // a multiple of any system's
    constexpr std::size_t stretch = 8 * page;
    // More at once would keep the process from being stopped, or from getting memory elsewhere, for too long.
    constexpr std::size_t most = 128 * stretch;
    reserve(bytes);
    const std::size_t end = (bytes + std::min(bytes / 16, stretch) + page - 1) / page * page;
    const std::size_t begin = std::exchange(ready_, std::min(capacity_, end));
    if (bytes > 2 * stretch) {
        madvise(static_cast<char*>(data_) + begin, std::min(ready_ - begin, most), MADV_POPULATE_WRITE); // only a hint
    }
}

} // namespace lather
