// Building types, constants and variables.

#include "harness.h"

#define MEMBERS(...) LIST(spvgen_members, spvgen_member, __VA_ARGS__)
#define BINDING(binding, count, layout) ((spvgen_binding_point){0, binding, count, E(layout)})

static void types(void) {
    const spvgen_inst real = float_type();
    spvgen_inst type = NONE, again = NONE, vector = NONE, node = NONE, link = NONE;
    uint64_t size = 0;
    SWEEP(spvgen_type_bool(M, P(&type)));
    SWEEP(spvgen_type_int(M, 16, true, P(&type)));
    SWEEP(spvgen_type_float(M, 32, P(&again)));
    CHECK(spvgen_same(again, real) && mentions("OpTypeBool") == 1 && mentions("OpTypeInt 16 1") == 1);
    SWEEP(spvgen_type_vector(M, S(real), 3, P(&vector)));
    SWEEP(spvgen_type_matrix(M, S(vector), 2, P(&type)));
    SWEEP(spvgen_type_runtime_array(M, S(type), P(&type)));
    CHECK(mentions("OpTypeRuntimeArray %mat2v3float") == 1);
    SWEEP(spvgen_type_array(M, S(real), U(4), P(&type)));
    SWEEP(spvgen_type_with_layout(M, S(type), E(SPVGEN_LAYOUT_STD140), P(&type)));
    OK(spvgen_type_size(module, type, &size));
    CHECK(size == 64);

    SWEEP(spvgen_declare_struct(M, P(&node)));
    SWEEP(spvgen_type_pointer(M, PhysicalStorageBuffer, S(node), P(&link)));
    SWEEP(spvgen_define_struct(M, S(node), T("Node"), MEMBERS({T("weight"), S(real)}, {"next", link}),
                               E(SPVGEN_LAYOUT_STD430)));
    CHECK(mentions("%Node 1 Offset 8") == 1);

    SWEEP(spvgen_type_image(M, S(real), Dim2D, Rgba32f, E(SPVGEN_IMAGE_STORAGE | SPVGEN_IMAGE_MULTISAMPLED),
                            P(&type)));
    OK(spvgen_type_image(module, real, Dim2D, 0,
                         SPVGEN_IMAGE_COMBINED | SPVGEN_IMAGE_DEPTH | SPVGEN_IMAGE_ARRAYED, &type));
    CHECK(mentions("2D 0 0 1 2 Rgba32f") == 1 && mentions("2D 1 1 0 1 Unknown") == 1 &&
          mentions("OpTypeSampledImage") == 1);
    FAILS(SPVGEN_ERROR_ARGUMENT, spvgen_type_image(module, real, Dim2D, Rgba32f, 0, &type));
    SWEEP(spvgen_type_other(M, E(OpTypeVector), ARGS(V(real), U(3)), P(&again)));
    CHECK(spvgen_same(again, vector));
    FAILS(SPVGEN_ERROR_ARGUMENT, spvgen_type_other(module, OpIAdd, SPVGEN_NO_ARGS, &type));
}

static void constants(void) {
    const spvgen_inst real = float_type(), word = uint_type();
    spvgen_inst vector = NONE, value = NONE, again = NONE, size = NONE;
    spvgen_builder *b = NULL;
    spvgen_arg arg;
    OK(spvgen_type_vector(module, real, 2, &vector));
    SWEEP(spvgen_constant(M, S(vector), ARGS(A(spvgen_f32(1.5f)), A(spvgen_f64(1.5))), P(&value)));
    SWEEP(spvgen_constant_from_bits(M, S(vector), 0x3FC00000, P(&again)));
    CHECK(spvgen_same(value, again));
    OK(spvgen_constant(module, real, SPVGEN_ARGS(spvgen_i64(-3)), &value));
    OK(spvgen_inst_constant(module, value, &arg));
    CHECK(arg.kind == SPVGEN_ARG_F64 && spvgen_as_f64(arg) == -3.0);
    FAILS(SPVGEN_ERROR_TYPE, spvgen_constant(module, word, SPVGEN_ARGS(spvgen_u64(1ull << 40)), &value));
    SWEEP(spvgen_constant_null(M, S(vector), P(&value)));
    SWEEP(spvgen_undef(M, S(vector), P(&value)));
    CHECK(op_of(value) == OpUndef && mentions("OpConstantNull %v2float") == 1);

    SWEEP(spvgen_spec_constant(M, 3, S(word), U(8), P(&size)));
    OK(spvgen_builder_new(module, SPVGEN_AMONG_GLOBALS, NONE, &b));
    OK(spvgen_build_operation(b, SPVGEN_MUL, SPVGEN_ARGS(spvgen_value(size), spvgen_u32(2)), &value));
    CHECK(op_of(value) == OpSpecConstantOp && mentions("SpecId 3") == 1);
    spvgen_free(b);
}

static void variables(void) {
    const spvgen_inst real = float_type(), word = uint_type();
    spvgen_inst light = NONE, sampler = NONE, made = NONE;
    spvgen_reflection *all = NULL;
    SWEEP(spvgen_type_struct(M, T("Light"), MEMBERS({T("power"), S(real)}, {"kind", word}), P(&light)));
    OK(spvgen_type_other(module, OpTypeSampler, SPVGEN_NO_ARGS, &sampler));
    SWEEP(spvgen_uniform_buffer(M, T("light"), S(light), BINDING(0, 0, SPVGEN_LAYOUT_DEFAULT), P(&made)));
    SWEEP(spvgen_storage_buffer(M, T("lights"), S(light), BINDING(1, 3, SPVGEN_LAYOUT_SCALAR), P(&made)));
    SWEEP(spvgen_resource(M, T("samplers"), S(sampler), BINDING(2, SPVGEN_UNBOUNDED, 0), P(&made)));
    SWEEP(spvgen_push_constants(M, T("pushed"), S(light), P(&made)));
    SWEEP(spvgen_global_variable(M, T("level"), Private, S(real), ARGS(U(2)), P(&made)));
    SWEEP(spvgen_input(M, T("in"), S(real), 4, P(&made)));
    SWEEP(spvgen_output(M, T("out"), S(real), 5, P(&made)));
    SWEEP(spvgen_builtin(M, VertexIndex, P(&made)));
    SWEEP(spvgen_builtin_input(M, InstanceIndex, S(word), P(&made)));
    SWEEP(spvgen_builtin_output(M, PointSize, S(real), P(&made)));
    CHECK(mentions("Private %float_2") == 1 && mentions("%in Location 4") == 1 &&
          mentions("%out Location 5") == 1);
    CHECK(mentions("BuiltIn") == 3);

    OK(spvgen_reflect(module, &all));
    CHECK(all->bindings.count == 3 && all->push_constants.count == 1 &&
          all->push_constants.data[0].size == 8);
    CHECK(all->bindings.data[0].count == 1 && all->bindings.data[1].count == 3 &&
          all->bindings.data[2].count == 0);
    spvgen_free(all);
}

void test_globals(void) {
    void (*const tests[])(void) = {types, constants, variables};
    for (size_t index = 0; index < sizeof tests / sizeof *tests; ++index) {
        use_empty("vulkan1.2");
        tests[index]();
    }
}
