// Parameter types that take whichever string or enumeration the caller has.

#pragma once

#include "../spvgen.h"

#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

namespace spvgen {

/// A borrowed C string or `std::string`.
class Text {
public:
    Text(const char *text) : text_(text) {}
    Text(const std::string &text) : text_(text.c_str()) {}

    spvgen_text raw() const { return text_; }

private:
    spvgen_text text_;
};

/// An opcode, enumerant, mask or plain number: one of ours, or of Khronos' `spirv.h` or `spirv.hpp`.
class Word {
public:
    template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
    constexpr Word(T word) : word_(static_cast<uint32_t>(word)) {}

    constexpr uint32_t raw() const { return word_; }

private:
    uint32_t word_;
};

/// Flags of the command line, or extensions.
using Strings = std::vector<std::string>;

namespace detail {

/// What `raw()` gives for each item.
template <class Items> auto raw_each(const Items &items) {
    std::vector<decltype(std::begin(items)->raw())> all;
    for (const auto &item : items) all.push_back(item.raw());
    return all;
}

inline std::vector<spvgen_text> raw_each(const Strings &strings) {
    std::vector<spvgen_text> all;
    for (const std::string &string : strings) all.push_back(string.c_str());
    return all;
}

/// The items as the C library's `Array`, for the length of the expression.
template <class Array, class Items> Array array(const Items &items) {
    return Array{items.data(), items.size()};
}

} // namespace detail
} // namespace spvgen
