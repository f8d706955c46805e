#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lather {

/// Memory straight from the system. It starts as zeros, costs nothing until it is touched, grows without copying,
/// and really goes back when freed, so what a step reserves is what the process holds.
class Pages {
public:
    Pages() = default;
    Pages(Pages&& other) noexcept { *this = std::move(other); }
    Pages& operator=(Pages&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(capacity_, other.capacity_);
        std::swap(ready_, other.ready_);
        return *this;
    }
    ~Pages();

    void* data() const { return data_; }
    /// Makes room. The contents stay, but may move.
    void reserve(std::size_t bytes);
    /// The same, for memory that is about to be used: fetching many pages at once is faster.
    void prepare(std::size_t bytes) {
        if (bytes > ready_) {
            fetch(bytes);
        }
    }

private:
    void fetch(std::size_t bytes);

    void* data_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t ready_ = 0;
};

/// A vector of plain values, in Pages.
template <class T> class PageVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    PageVector() = default;
    /// Of zeros.
    explicit PageVector(std::size_t size) { resize(size); }
    /// Of zeros, most of which will never be touched.
    static PageVector sparse(std::size_t size) {
        PageVector vector;
        vector.pages_.reserve(size * sizeof(T));
        vector.size_ = size;
        return vector;
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    std::size_t bytes() const { return size_ * sizeof(T); }
    T* begin() const { return static_cast<T*>(pages_.data()); }
    T* end() const { return begin() + size_; }
    T& operator[](std::size_t index) const { return begin()[index]; }

    /// New values are not initialised.
    void resize(std::size_t size) {
        pages_.prepare(size * sizeof(T));
        size_ = size;
    }
    /// Gives the first of `count` new values.
    T* extend(std::size_t count) {
        resize(size_ + count);
        return end() - count;
    }
    /// Keeps the memory only if it is little.
    void clear() {
        constexpr std::size_t little = std::size_t{1024} * 1024;
        if (std::exchange(size_, 0) * sizeof(T) > little) {
            pages_ = Pages();
        }
    }

private:
    Pages pages_;
    std::size_t size_ = 0;
};

} // namespace lather
