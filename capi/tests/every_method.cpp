// Compiles each generated method that is no template, which otherwise only a call to it does.

#include <spvgen.hpp>

template class spvgen::detail::CoreOpcodes<spvgen::detail::Emitter<spvgen_build>>;
template class spvgen::detail::GlslOpcodes<spvgen::detail::Emitter<spvgen_build_glsl>>;
template class spvgen::detail::OpenClOpcodes<spvgen::detail::Emitter<spvgen_build_opencl>>;
