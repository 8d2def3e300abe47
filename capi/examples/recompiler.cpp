// Translates a register machine's program into a compute shader for Vulkan 1.1, as an emulator would.
//
// A guest may jump anywhere, but a shader's control flow must be structured. The translator writes a
// block for each of the guest's and a branch for each jump, and leaves the rest to the builder.

#include "files.hpp"

#include <map>

using namespace spvgen;

namespace guest {

enum Code { Move, Add, Multiply, And, ShiftRight, Jump, JumpIfBelow, Halt };

// A register, or a number in the instruction.
struct Source {
    bool is_register = false;
    uint32_t value = 0;
};

constexpr Source reg(uint32_t index) { return {true, index}; }
constexpr Source imm(uint32_t number) { return {false, number}; }

// Arithmetic updates the register, and wraps. JumpIfBelow compares it with the source.
struct Instruction {
    Code code;
    uint32_t target = 0;
    Source source = {};
    uint32_t address = 0;
};

using Program = std::vector<Instruction>;

constexpr size_t registers = 4;

// Counts the steps of the Collatz sequence from register 0 down to one, and leaves them there.
const Program collatz = {
    {JumpIfBelow, 0, imm(2), 14},
    {Move, 2, reg(0)},
    {And, 2, imm(1)},
    {JumpIfBelow, 2, imm(1), 7},
    // 4: The loop is entered here for an odd number,
    {Multiply, 0, imm(3)},
    {Add, 0, imm(1)},
    {Add, 1, imm(1)},
    // 7: and here for an even one, so it is irreducible.
    {ShiftRight, 0, imm(1)},
    {Add, 1, imm(1)},
    {JumpIfBelow, 0, imm(2), 14},
    {Move, 2, reg(0)},
    {And, 2, imm(1)},
    {JumpIfBelow, 2, imm(1), 7},
    {Jump, 0, {}, 4},
    // 14
    {Move, 0, reg(1)},
    {Halt},
};

} // namespace guest

// A block for each address at which one of the guest's starts.
static std::map<uint32_t, Block> declare_blocks(const Builder &b, const guest::Program &program) {
    std::map<uint32_t, Block> blocks;
    for (uint32_t address = 0; address < program.size(); ++address) {
        const guest::Instruction &own = program[address];
        if (own.code != guest::Jump && own.code != guest::JumpIfBelow) continue;
        for (uint32_t start : {own.address, address + 1}) {
            if (!blocks.count(start)) blocks[start] = b.declare_block();
        }
    }
    return blocks;
}

// The body of a function that runs the program on register 0, and returns that register.
static void translate(const Builder &b, const guest::Program &program) {
    b.structurize_on_finish();
    const std::map<uint32_t, Block> blocks = declare_blocks(b, program);
    std::array<Variable, guest::registers> r;
    for (Variable &own : r) {
        own = b.declare(b.parameter(0).type());
        b.set(own, 0);
    }
    b.set(r[0], b.parameter(0));

    for (uint32_t address = 0; address < program.size(); ++address) {
        if (const auto start = blocks.find(address); start != blocks.end()) {
            if (!b.is_terminated()) b.branch(start->second);
            b.label(start->second);
        }
        b.line("guest", address);
        const guest::Instruction &own = program[address];
        const Variable target = r.at(own.target);
        const Arg source =
            own.source.is_register ? Arg(b.get(r.at(own.source.value))) : Arg(own.source.value);
        switch (own.code) {
        case guest::Move: b.set(target, source); break;
        case guest::Add: b.set(target, b.add(b.get(target), source)); break;
        case guest::Multiply: b.set(target, b.mul(b.get(target), source)); break;
        case guest::And: b.set(target, b.and_(b.get(target), source)); break;
        case guest::ShiftRight: b.set(target, b.shift_right(b.get(target), b.and_(source, 31u))); break;
        case guest::Jump: b.branch(blocks.at(own.address)); break;
        case guest::JumpIfBelow:
            b.branch_conditional(b.less_than(b.get(target), source), blocks.at(own.address),
                                 blocks.at(address + 1));
            break;
        case guest::Halt: b.return_value(b.get(r[0])); break;
        }
    }
}

// Writes a shader that replaces each number at binding 0 with what the program makes of it.
static Result<> recompile(const guest::Program &program, const std::string &output) {
    Module module("vulkan1.1");
    const Type word = module.type_of<uint32_t>();
    const Inst memory = module.storage_buffer("memory", module.type_of<uint32_t[]>(), {0, 0});
    const Function run = module.function("guest", word, {word}, [&](Builder &b) { translate(b, program); });
    module.compute("main", {64, 1, 1}, [&](Builder &b) {
        const Inst index = b.load_at(b.builtin(BuiltIn::GlobalInvocationId), 0);
        b.if_then(b.less_than(index, b.array_length(memory, 0)), [&] {
            const Inst slot = b.access(memory, 0, index);
            b.store(slot, b.call(run, b.load(slot)));
        });
    });
    // Any error above comes out here.
    if (Result<> finalized = module.finalize(); !finalized) return finalized;
    if (Result<> optimized = module.optimize(); !optimized) return optimized;
    return write_module(module, output);
}

int main(int argc, char **argv) {
    if (argc != 3 || std::string(argv[1]) != "-o") {
        std::cerr << "usage: recompiler -o OUT\n";
        return 2;
    }
    return exit_status(recompile(guest::collatz, argv[2]));
}
