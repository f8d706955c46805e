#pragma once

#include "engine/value/similarity.hpp"
#include "engine/value/strings.hpp"

#include <span>

namespace lather {

/// A word in capitals and a place in it, for the rules of phonetic codes. Offsets count from that place.
/// A thread has one at a time.
class Spelling {
public:
    explicit Spelling(std::string_view text) {
        thread_local std::string capitals;
        thread_local std::u32string characters;
        decode_characters(upper_case(text, capitals), characters);
        letters_ = characters;
    }

    int place() const { return place_; }
    /// Letters from the place on.
    int remaining() const { return static_cast<int>(letters_.size()) - place_; }
    void advance(int letters) { place_ += letters; }
    /// Makes the word begin with its second letter.
    void drop_first() { letters_ = letters_.subspan(1); }
    void set_first(char32_t letter) { letters_.front() = letter; }

    /// 0 outside the word.
    char32_t operator[](int offset) const {
        return offset < -place_ || offset >= remaining() ? 0 : letters_[place_ + offset];
    }
    bool is(int offset, std::u32string_view one_of) const {
        return one_of.find((*this)[offset]) != std::u32string_view::npos;
    }

    /// Whether one of `choices`, which "|" parts, stands at the offset.
    bool has(int offset, std::string_view choices) const {
        int matched = 0;
        for (const char letter : choices) {
            if (letter == '|') {
                if (matched > 0) {
                    return true;
                }
                matched = 0;
            } else if (matched >= 0) {
                matched = (*this)[offset + matched] == static_cast<char32_t>(letter) ? matched + 1 : -1;
            }
        }
        return matched > 0;
    }
    bool begins(std::string_view choices) const { return has(-place_, choices); }
    bool contains(std::u32string_view part) const {
        return std::u32string_view(letters_.data(), letters_.size()).find(part) != std::u32string_view::npos;
    }

private:
    std::span<char32_t> letters_;
    int place_ = 0;
};

/// What the letters at a place sound like, and how many they are.
struct Sound {
    std::string_view code;
    int letters = 1;
};

/// The first four letters of the codes that `sound_at` gives from the word's place on.
inline std::string_view code_of_sounds(Spelling& word, Sound (*sound_at)(const Spelling&), std::string& buffer) {
    constexpr std::size_t code_length = 4;
    buffer.clear();
    while (word.remaining() > 0 && buffer.size() < code_length) {
        const Sound sound = sound_at(word);
        buffer += sound.code;
        word.advance(sound.letters);
    }
    return std::string_view(buffer).substr(0, code_length);
}

} // namespace lather
