// Literals, lists, generated methods, lambdas and kept errors.

#include "check.hpp"

using namespace spvgen;

// As Khronos' spirv.h declares them.
enum { SpvOpFSub = 131, SpvScopeWorkgroup = 2 };

static void types_come_from_cpp() {
    Module module("vulkan1.2");
    const Type real = module.type_of<float>();
    CHECK(module.type_of<Vec3>() == module.vector_type(real, 3) && module.type_of<bool>().is(Op::TypeBool));
    CHECK(module.type_of<Matrix<float, 2, 3>>().member(0) == module.type_of<Vec3>());
    CHECK(module.type_of<int16_t[5]>().describe().count == 5 &&
          module.type_of<int16_t>().describe().is_signed);
    CHECK(module.with_layout(module.type_of<float[4]>(), SPVGEN_LAYOUT_STD140).size() == 64);
    CHECK(module.constant(int64_t{-5}).equals_int(-5) &&
          module.constant(uint8_t{200}).type().describe().width == 8);
    CHECK(module.constant(0.1).equals_float(0.1) && module.constant(true).is(Op::ConstantTrue));
    CHECK(module.constant(uint64_t{1} << 40).constant().bits == uint64_t{1} << 40);
    CHECK(module.constant_of(module.type_of<Vec2>(), std::vector{1, 1}) ==
          module.constant_from_bits(module.type_of<Vec2>(), 0x3F800000));
    CHECK(module.constant_null(real).is(Op::ConstantNull) && module.undef(real).is(Op::Undef));
    CHECK(module.spec_builder().mul(module.spec_constant(0, 8u), 2).is(Op::SpecConstantOp));

    const Type node = module.declare_struct(),
               link = module.pointer_type(StorageClass::PhysicalStorageBuffer, node);
    module.define_struct(node, "Node", {{"weight", real}, {"next", link}}, SPVGEN_LAYOUT_STD430);
    CHECK(link.pointee().name(1) == "next" && node.decoration_value(Decoration::Offset, 1) == 8u);
    CHECK(module.status());
}

static void operands_are_literals_lists_and_enumerants() {
    Module module("vulkan1.2");
    const Type real = module.type_of<float>(), light = module.struct_type("Light", {{"power", real}});
    const Inst uv = module.input("uv", module.type_of<Vec2>(), 0),
               color = module.output("color", module.type_of<Vec4>(), 0);
    const Inst textures = module.resource("textures", module.sampled_image_type(real, Dim::Dim2D), {0, 0, 4});
    const Inst lit = module.uniform_buffer("lit", light, {0, 1}),
               pushed = module.push_constants("pushed", real);
    module.resource("sampler", module.sampler_type(), {0, 2});
    module.fragment("main", [&](Builder &b) {
        const Inst at = b.load(uv), power = b.composite_extract(b.copy_logical(light, b.load(lit)), 0);
        const Inst texture = b.load_at(textures, b.non_uniform(b.convert(module.type_of<int>(), power)));
        const Inst texel =
            b.image_sample_implicit_lod(texture, at, ImageOperands::Bias | ImageOperands::MinLod, 0.5, 1);
        const std::vector<Inst> parts = {b.swizzle(texel, {1, 0}),
                                         b.emit(SpvOpFSub, b.load_at(pushed, 0), 1)};
        b.store(color, b.add(b.vector(parts, 1.0f), b.splat(b.glsl().sqrt(power), 4)));
        b.store(b.local("scratch", real, 2), b.max_(power, 0));
        b.ext_inst("NonSemantic.DebugPrintf", 1, std::string("%f"), power);
        CHECK(b.typed(module.type_of<uint64_t>()).convert_f_to_u(power).type().describe().width == 64);
    });
    CHECK(is_valid(module));
    CHECK(mentions(module, "Bias|MinLod %float_0_5 %float_1") == 1 && mentions(module, "OpFSub") == 1);
    CHECK(mentions(module, "OpString \"%f\"") == 1 && mentions(module, "OriginUpperLeft") == 1);

    Module kernel("opencl2.0");
    kernel.kernel("root", {kernel.type_of<float>()}, [](Builder &b) {
        b.opencl().sqrt(b.parameter(0));
        b.control_barrier(SpvScopeWorkgroup, Scope::Workgroup, MemorySemantics::None);
    });
    CHECK(is_valid(kernel) && mentions(kernel, "sqrt") == 1 &&
          mentions(kernel, "Barrier %uint_2 %uint_2 %uint_0") == 1);
}

static void each_operation_has_its_opcode() {
    Module module("vulkan1.2");
    module.vertex("main", [&](Builder &b) {
        const Inst x = b.load(module.builtin_input(BuiltIn::VertexIndex, module.type_of<int>()));
        const std::pair<Inst, Op> cases[] = {
            {b.add(x, 1), Op::IAdd},
            {b.sub(x, 1), Op::ISub},
            {b.mul(x, 1), Op::IMul},
            {b.div(x, 1), Op::SDiv},
            {b.rem(x, 1), Op::SRem},
            {b.modulo(x, 1), Op::SMod},
            {b.negate(x), Op::SNegate},
            {b.invert(x), Op::Not},
            {b.and_(x, 1), Op::BitwiseAnd},
            {b.or_(x, 1), Op::BitwiseOr},
            {b.xor_(x, 1), Op::BitwiseXor},
            {b.shift_left(x, 1), Op::ShiftLeftLogical},
            {b.shift_right(x, 1), Op::ShiftRightArithmetic},
            {b.equal(x, 1), Op::IEqual},
            {b.not_equal(x, 1), Op::INotEqual},
            {b.less_than(x, 1), Op::SLessThan},
            {b.less_than_equal(x, 1), Op::SLessThanEqual},
            {b.greater_than(x, 1), Op::SGreaterThan},
            {b.greater_than_equal(x, 1), Op::SGreaterThanEqual},
            {b.not_(x), Op::Not},
            {b.emit_words({1u << 16}), Op::Nop},
        };
        for (const auto &[inst, op] : cases) CHECK(inst.is(op));
        CHECK(b.min_(x, 1).glsl_op() == GlslOp::SMin && b.max_(x, 1).glsl_op() == GlslOp::SMax);
        CHECK(b.clamp(x, 1, 2).glsl_op() == GlslOp::SClamp && !x.glsl_op());
        b.store(module.builtin_output(BuiltIn::PointSize, module.type_of<float>()), 1);
    });
    CHECK(is_valid(module));
}

// What a function of one number gives for a constant, once the optimiser has folded it.
template <class Body> static bool computes(int argument, int expected, Body body) {
    Module module("vulkan1.2");
    const Type integer = module.type_of<int>();
    const Inst result = module.storage_buffer("result", integer, {0, 0});
    const Function function =
        module.function("", integer, {integer}, [&](Builder &b) { b.return_value(body(b, b.parameter(0))); });
    module.compute("main", {1, 1, 1},
                   [&](Builder &b) { b.store_at(result, {0}, b.call(function, argument)); });
    if (!is_valid(module) || !module.optimize()) return false;
    for (Inst inst : module.insts()) {
        if (inst.is(Op::Store)) return inst.arg(1).equals_int(expected);
    }
    return false;
}

static void lambdas_give_control_flow() {
    const auto magnitude = [](Builder &b, Inst x) {
        return b.if_else(b.less_than(x, 0), [&] { return b.negate(x); }, [&] { return b.add(x, 100); });
    };
    CHECK(computes(-4, 4, magnitude) && computes(4, 104, magnitude));

    const auto early = [](Builder &b, Inst x) {
        return b.if_else(b.equal(x, 0), [&] { return b.return_value(7), x; }, [&] { return b.add(x, 1); });
    };
    CHECK(computes(0, 7, early) && computes(1, 2, early));

    const auto classify = [](Builder &b, Inst x) {
        const Variable kind = b.declare(x.type());
        b.switch_on(x, [&](Construct cases) {
            b.case_(cases, {1, 2}, [&] {
                b.set(kind, 10);
                b.if_then(b.equal(x, 1), [&] { b.break_(cases); });
                b.set(kind, 20);
            });
            b.default_case(cases, [&] {
                b.if_else(b.less_than(x, 0), [&] { b.set(kind, 30); }, [&] { b.set(kind, 40); });
            });
        });
        return b.get(kind);
    };
    CHECK(computes(1, 10, classify) && computes(2, 20, classify) && computes(-1, 30, classify) &&
          computes(3, 40, classify));

    CHECK(computes(4, 0 + 1 + 3, [](Builder &b, Inst x) {
        const Variable sum = b.declare(x.type());
        b.set(sum, 0);
        b.for_range(0, x, [&](Inst i, Construct loop) {
            b.set_loop_control(loop, LoopControl::Unroll);
            b.continue_if(loop, b.equal(i, 2));
            b.set(sum, b.add(b.get(sum), i));
        });
        return b.get(sum);
    }));
    CHECK(computes(3, 9, [](Builder &b, Inst x) {
        const Variable n = b.declare(x.type());
        b.set(n, 0);
        b.while_loop([&] { return b.less_than(b.get(n), 7); },
                     [&](Construct loop) {
                         b.set_loop_control(loop, LoopControl::Unroll);
                         b.set(n, b.add(b.get(n), x));
                     });
        b.repeat([&](Construct loop) { b.break_if(loop, true); });
        return b.get(n);
    }));
}

static void the_first_error_is_kept() {
    Module module("vulkan1.2");
    module.compute("main", {1, 1, 1}, [&](Builder &b) {
        const Inst wrong = b.f_add(module.constant(1), 2);
        CHECK(!wrong && !wrong.type().scalar() && wrong.users().size() == 0 && wrong.name().empty());
        b.if_then(b.less_than(wrong, 1), [&] { b.kill(); });
    });
    CHECK(fails(module.finalize(), SPVGEN_ERROR_TYPE, "OpFAdd") &&
          fails(module.to_words(), SPVGEN_ERROR_TYPE, "OpFAdd"));
    CHECK(fails(link({{"wrong", module}}), SPVGEN_ERROR_TYPE, "OpFAdd"));
    module.clear();
    module.compute("main", {1, 1, 1}, [](Builder &) {});
    CHECK(is_valid(module));

    Module lost("vulkan9");
    lost.compute("main", {1, 1, 1}, [](Builder &b) { b.for_range(0, 4, [&](Inst i) { b.add(i, 1); }); });
    CHECK(fails(lost.finalize(), SPVGEN_ERROR_UNSUPPORTED, "vulkan9") && !Inst().arg(0).is(Op::Nop));
#if SPVGEN_HAS_EXCEPTIONS
    try {
        lost.to_words().value();
        CHECK(false);
    } catch (const Error &error) {
        CHECK(error.status() == SPVGEN_ERROR_UNSUPPORTED);
    }
#endif
}

void test_building() {
    types_come_from_cpp();
    operands_are_literals_lists_and_enumerants();
    each_operation_has_its_opcode();
    lambdas_give_control_flow();
    the_first_error_is_kept();
}
