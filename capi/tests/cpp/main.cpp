// Tests what spvgen.hpp adds to the C library. It is built with and without exceptions.

#include "check.hpp"

using namespace spvgen;

static int checks, failures;

void check(bool holds, const char *what, const char *file, int line) {
    ++checks;
    failures += !holds;
    if (!holds) std::fprintf(stderr, "%s:%d: %s\n", file, line, what);
}

int mentions(const Module &module, const std::string &text) {
    const std::string assembly = module.to_string();
    int count = 0;
    for (size_t at = 0; (at = assembly.find(text, at)) != std::string::npos; ++at) ++count;
    return count;
}

bool is_valid(Module &module) {
    Result<> result = module.finalize();
    if (result) result = module.verify();
    if (!result) std::fprintf(stderr, "%s\n", result.error().what());
    return static_cast<bool>(result);
}

Module sample(uint32_t rounds) {
    Module module("vulkan1.1");
    const Type word = module.type_of<uint32_t>();
    const Inst data = module.storage_buffer("data", module.type_of<uint32_t[]>(), {1, 5});
    const Function twice = module.function("twice", word, {word}, [&](Builder &b) {
        b.line("sample", 12, 3);
        const Inst doubled = b.i_mul(b.parameter(0), 2);
        module.set_name(doubled, "doubled");
        b.return_value(doubled);
    });
    module.compute("main", {2, 3, 4}, [&](Builder &b) {
        b.for_range(0u, rounds, [&](Inst i) { b.store_at(data, {0, i}, b.call(twice, i)); });
    });
    module.finalize().value();
    return module;
}

int main() {
    test_building();
    test_editing();
    test_steps();
    std::printf("%d checks; %d failed\n", checks, failures);
    return failures != 0;
}
