// Makes a shader count how often each block runs, in a new storage buffer. The pass stands between
// the standard ones, so it counts the blocks of optimised code, and what it adds is optimised too.

#include "files.hpp"

#include <algorithm>

using namespace spvgen;

// Adds the buffer, in the set after the last that is used, and an atomic increment to each block.
static Result<> count_blocks(Module &module) {
    if (!module.has_capability(Capability::Shader)) return Error("only a shader can have a storage buffer");
    uint64_t set = 0;
    for (Inst variable : module.global_variables()) {
        if (auto used = variable.decoration_value(Decoration::DescriptorSet)) set = std::max(set, *used + 1);
    }
    if (set > UINT32_MAX) return Error("no descriptor set is left");

    const Inst counters =
        module.storage_buffer("counters", module.type_of<uint32_t[]>(), {static_cast<uint32_t>(set), 0});
    uint32_t index = 0;
    for (Function function : module.functions()) {
        for (Block block : function.blocks()) {
            const Builder b = module.builder(SPVGEN_BODY_OF, block);
            b.atomic_i_add(b.access(counters, 0, index++), Scope::Device, MemorySemantics::None, 1);
        }
    }
    std::cout << "set " << set << ", binding 0: " << index << " counters\n";
    // This lists the buffer in the interfaces, and declares what it and the atomics need.
    return module.finalize();
}

static Result<> instrument(const std::string &input, const std::string &output) {
    Result<Module> module = read_module(input);
    if (!module) return module.error();
    const Result<Run> run =
        Pipeline().then({"-O"}).then("count-blocks", count_blocks).then({"-O"}).run(*module);
    if (!run) return run.error();
    return write_module(*module, output);
}

int main(int argc, char **argv) {
    if (argc != 4 || std::string(argv[2]) != "-o") {
        std::cerr << "usage: pass IN -o OUT\n";
        return 2;
    }
    return exit_status(instrument(argv[1], argv[3]));
}
