// A builder's methods for opcodes and extended instructions.

#pragma once

#include "opcodes.hpp"

namespace spvgen {
namespace detail {

/// Sends instructions to one of the C library's `spvgen_build` functions.
template <auto Build> class Emitter {
public:
    Emitter(Context *context, spvgen_builder *builder, Type type)
        : context_(context), builder_(builder), type_(type) {}

    /// Any instruction by its number, with any operands.
    template <class... Operands> Inst emit(Word number, const Operands &...operands) const {
        return build(number.raw(), type_, operands...);
    }

protected:
    const Type &given_type() const { return type_; }

    template <class... Operands>
    Inst build(uint32_t number, const Type &type, const Operands &...operands) const {
        return with_args([&](spvgen_args args) { return make(Build, number, type.raw(), args); },
                         operands...);
    }

    template <class Call, class... Arguments> Inst make(Call call, Arguments... arguments) const {
        return {context_, context_->get<spvgen_inst>(call, builder_, arguments...)};
    }

    Context *context_;
    spvgen_builder *builder_;
    Type type_;
};

} // namespace detail

using Glsl = detail::GlslOpcodes<detail::Emitter<spvgen_build_glsl>>;
using OpenCl = detail::OpenClOpcodes<detail::Emitter<spvgen_build_opencl>>;

/// A method for each opcode, in snake case: `f_add`, `image_fetch`, `trace_ray_khr`. One that C++
/// reserves ends in an underscore: `return_`, `switch_`, `not_`. It borrows its builder.
class Instructions : public detail::CoreOpcodes<detail::Emitter<spvgen_build>> {
public:
    using CoreOpcodes::CoreOpcodes;

    /// The same, except that results have this type instead of the inferred one.
    Instructions typed(Type type) const { return {context_, builder_, type}; }

    Glsl glsl() const { return {context_, builder_, type_}; }
    OpenCl opencl() const { return {context_, builder_, type_}; }

    /// An instruction of any other set, which is imported when needed.
    template <class... Operands> Inst ext_inst(Text set, Word number, const Operands &...operands) const {
        const auto use = [&](spvgen_args args) {
            return make(spvgen_build_extended, set.raw(), number.raw(), type_.raw(), args);
        };
        return detail::with_args(use, operands...);
    }

    /// One instruction as binary words, unchecked.
    Inst emit_words(const std::vector<uint32_t> &words) const {
        return make(spvgen_build_words, detail::array<spvgen_words>(words));
    }
};

} // namespace spvgen
