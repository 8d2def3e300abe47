// spvgen for C++17: header-only, over spvgen.h. The manual is docs/c-api.md.
//
// No call throws by itself, so code is the same with exceptions switched off. A step on a whole
// module returns a `Result`. Any other call that fails gives an empty value, and the module keeps
// the first such error and returns it from its next `Result`. So calls nest, with one check at the end.

#pragma once

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "spvgen.hpp needs C++17. In CMake: target_compile_features(your_target PRIVATE cxx_std_17)"
#endif

#include "spvgen/builder.hpp"
#include "spvgen/link.hpp"
#include "spvgen/module.hpp"
#include "spvgen/pipeline.hpp"
#include "spvgen/text.hpp"
