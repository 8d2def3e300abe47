// Operands: instructions, literals, and lists of them.

#pragma once

#include "inst.hpp"

#include <string_view>

namespace spvgen {

/// An instruction, a number, a boolean, an enumerant or a string.
///
/// Where the builder wants a value, a number becomes a constant of the type that its context needs.
/// Without a context an integer keeps its width, so a `size_t` has 64 bits, and a float has 32.
class Arg {
public:
    Arg(const Inst &inst) : arg_(spvgen_value(inst.raw())) {}
    Arg(Word word) : arg_(spvgen_u32(word.raw())) {}
    Arg(Text text) : arg_(spvgen_str(text.raw())) {}
    Arg(const char *text) : arg_(spvgen_str(text)) {}
    Arg(const std::string &text) : Arg(text.c_str()) {}

    template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
    Arg(T value) : arg_(number(value)) {}

    // By member, since a copy in bulk of what was just written stalls the processor.
    spvgen_arg raw() const { return {arg_.kind, arg_.inst, arg_.bits}; }

private:
    template <class T> static spvgen_arg number(T value) {
        if constexpr (std::is_enum_v<T>) return spvgen_u32(static_cast<uint32_t>(value));
        else if constexpr (std::is_same_v<T, bool>) return spvgen_bool(value);
        else if constexpr (std::is_same_v<T, float>) return spvgen_f32(value);
        else if constexpr (std::is_floating_point_v<T>) return spvgen_f64(static_cast<double>(value));
        else if constexpr (sizeof(T) > 4 && std::is_signed_v<T>) return spvgen_i64(value);
        else if constexpr (sizeof(T) > 4) return spvgen_u64(value);
        else if constexpr (std::is_signed_v<T>) return spvgen_i32(value);
        else return spvgen_u32(value);
    }

    spvgen_arg arg_;
};

namespace detail {

template <class T> constexpr bool is_arg = std::is_convertible_v<const T &, Arg>;

template <class T> void append(std::vector<spvgen_arg> &list, const T &operand) {
    static_assert(!std::is_same_v<T, std::string_view>, "a string operand is a std::string or a C string");
    if constexpr (is_arg<T>) list.push_back(Arg(operand).raw());
    else
        for (const auto &item : operand) append(list, item);
}

/// Calls `use` with operands, of which each is an `Arg` or a range of them. Only a range allocates.
template <class Use, class... Operands> inline auto with_args(const Use &use, const Operands &...operands) {
    if constexpr (sizeof...(Operands) == 0) {
        return use(spvgen_args{nullptr, 0});
    } else if constexpr ((is_arg<Operands> && ...)) {
        const spvgen_arg list[] = {Arg(operands).raw()...};
        return use(spvgen_args{list, sizeof...(Operands)});
    } else {
        std::vector<spvgen_arg> list;
        (append(list, operands), ...);
        return use(array<spvgen_args>(list));
    }
}

} // namespace detail
} // namespace spvgen
