// Assembly text, without building a module.

#pragma once

#include "result.hpp"
#include "scalars.hpp"

namespace spvgen {

/// `flags` is a mask of `spvgen_assemble_flag`s.
inline Result<std::vector<uint32_t>> assemble(Text text, Text target = "", Word flags = 0) {
    return detail::copy<std::vector<uint32_t>>(
        detail::create<spvgen_words>(spvgen_assemble, text.raw(), target.raw(), flags.raw()));
}

/// `flags` is a mask of `spvgen_disassemble_flag`s.
inline Result<std::string> disassemble(const std::vector<uint32_t> &words, Word flags = 0) {
    return detail::copy<std::string>(
        detail::create<spvgen_string>(spvgen_disassemble, words.data(), 4 * words.size(), flags.raw()));
}

inline Result<std::string> op_name(Word op) {
    return detail::copy<std::string>(detail::create<spvgen_string>(spvgen_op_name, op.raw()));
}

} // namespace spvgen
