// The C++ side of `cargo bench --bench build_cpp`, and the twin of benches/support/guest.rs.
//
// For each number of rounds on standard input, it prints the best time in nanoseconds. At the end
// it writes the module, which must be the same as Rust's.

#include <spvgen.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

using namespace spvgen;

enum class Work : uint32_t { Arithmetic, Scale, Extended, Mask, Choose, Load, Store, Sample };

struct Step {
    Work work;
    uint32_t detail, target, x, y;
};

static float as_float(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static std::vector<uint32_t> translate(const std::vector<Step> &program) {
    Module module("vulkan1.1");
    module.require_capability(Capability::Shader);
    module.set_memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    const Type real = module.type_of<float>(), word = module.type_of<uint32_t>();
    const Type pair = module.type_of<Vec2>(), reals = module.type_of<float[]>();
    const Inst data = module.storage_buffer("", reals, {0, 0});
    const Inst texture = module.resource("", module.sampled_image_type(real, Dim::Dim2D), {0, 1});
    std::array<Inst, 16> registers;
    registers.fill(module.constant(1.0f));
    module.fragment("main", [&](Builder &b) {
        for (const Step &step : program) {
            const Inst x = registers[step.x], y = registers[step.y];
            Inst &target = registers[step.target];
            switch (step.work) {
            case Work::Arithmetic: target = b.emit(step.detail, x, y); break;
            case Work::Scale: target = b.f_mul(x, as_float(step.detail)); break;
            case Work::Extended:
                switch (static_cast<GlslOp>(step.detail)) {
                case GlslOp::FMin: target = b.glsl().f_min(x, y); break;
                case GlslOp::FMax: target = b.glsl().f_max(x, y); break;
                default: target = b.glsl().pow(x, y); break;
                }
                break;
            case Work::Mask: target = b.bitcast(real, b.bitwise_and(b.bitcast(word, x), step.detail)); break;
            case Work::Choose: target = b.select(b.f_ord_less_than(x, y), x, y); break;
            case Work::Load: target = b.load(b.access_chain(data, 0u, step.detail)); break;
            case Work::Store:
                b.store(b.access_chain(data, 0u, step.detail), x);
                target = x;
                break;
            case Work::Sample: {
                const Inst uv = b.composite_construct(pair, x, y);
                target = b.composite_extract(b.image_sample_implicit_lod(b.load(texture), uv), step.detail);
                break;
            }
            }
        }
    });
    return module.to_words().value();
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    std::ifstream input(argv[1], std::ios::binary);
    std::vector<Step> program;
    for (Step step; input.read(reinterpret_cast<char *>(&step), sizeof step);) program.push_back(step);

    using Clock = std::chrono::steady_clock;
    for (int rounds; std::cin >> rounds;) {
        Clock::duration best = Clock::duration::max();
        for (int round = 0; round < rounds; ++round) {
            const Clock::time_point start = Clock::now();
            translate(program);
            best = std::min(best, Clock::now() - start);
        }
        std::cout << std::chrono::duration_cast<std::chrono::nanoseconds>(best).count() << std::endl;
    }

    const std::vector<uint32_t> words = translate(program);
    std::ofstream output(argv[2], std::ios::binary);
    output.write(reinterpret_cast<const char *>(words.data()),
                 static_cast<std::streamsize>(4 * words.size()));
    return output.flush() ? 0 : 1;
}
